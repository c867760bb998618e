;; The Scheme side of a Python module; runtime/host/python/calls.c is the other.
;;
;; Scheme never calls Python from within. It saves its continuation and leaves with a request, and
;; the host enters again to resume it. So no C frame is ever in the way of a continuation.
(define-library (schemeopt internal embed)
  (import (schemeopt primitives) (schemeopt syntax))
  (export $%embed $%in-module? $%call-python)
  (begin
    ;; Each entry ends with (outcome . subject), numbered as in calls.c.
    (define returned 0)
    (define aborted 1)
    (define calling-back 2)
    (define escaping 3)
    (define forgotten 4)

    ;; A call from Python that has not returned.
    (define-record-type call
      (make-call number outer extent way-out finished? callback escape)
      call?
      (number call-number)
      (outer call-outer)
      (extent call-extent) ; the dynamic environment in which it was made
      (way-out call-way-out)
      (finished? call-finished? set-call-finished!)
      ;; Raw continuations, which wait for Python to answer or to unwind, and take a thunk.
      (callback call-callback set-call-callback!)
      (escape call-escape set-call-escape!))

    (define innermost #f)

    ;; An interrupt can come before a call is on record, and the host may have had to forget it.
    (define (innermost? number) (and innermost (eq? (call-number innermost) number)))

    ;; The host makes an empty table for each mapping, and lists them as (table . entries).
    (define fill-table! #f)

    (define (fill-tables! tables)
      (do ((rest tables (cdr rest))) ((null? rest))
        (fill-table! (caar rest) (cdar rest))))

    (define (fail-reentry)
      (error "a continuation re-entered a call from Python that has already returned"))

    (define (enter number procedure arguments tables)
      (let* ((outer innermost)
             (outcome
              (call/cc
               (lambda (way-out)
                 (let ((this (make-call number outer (%current-extent) way-out #f #f #f)))
                   (define (run)
                     (fill-tables! tables)
                     (let ((result (apply procedure (vector->list arguments))))
                       (unless (eq? innermost this) (fail-reentry))
                       (cons returned result)))
                   (set! innermost this)
                   (if outer (fence outer this run) (%without-handlers run)))))))
        (set! innermost outer)
        outcome))

    ;; Python frames lie between two calls, so a continuation may cross only outwards, and only
    ;; once they have unwound. The outermost call needs no fence: a generator may go back into
    ;; one that is over, as long as it does not try to return from it.
    (define (fence outer this run)
      (dynamic-wind
       (lambda () (when (call-finished? this) (fail-reentry)))
       (lambda ()
         (let ((outcome (%without-handlers run)))
           (set-call-finished! this #t)
           outcome))
       (lambda ()
         (unless (call-finished? this)
           (set-call-finished! this #t)
           (set! innermost outer)
           ((%call/cc
             (lambda (raw)
               (set-call-escape! outer raw)
               (%leave (cons escaping #f)))))))))

    ;; Runs the call's pending `after` thunks.
    (define (abort number)
      (when (innermost? number)
        (set-call-finished! innermost #t)
        ((call-way-out innermost) (cons aborted #f)))
      (cons aborted #f))

    ;; Ends the call without them.
    (define (abandon number)
      (when (innermost? number)
        (set-call-finished! innermost #t)
        (%shift-extent (call-extent innermost))
        (set! innermost (call-outer innermost))))

    ;; Sets the calls under way aside, and takes up others. Each set is (innermost . extent), or #f.
    (define (switch calls)
      (let ((former (and innermost (cons innermost (%current-extent)))))
        (%shift-extent (and calls (cdr calls)))
        (set! innermost (and calls (car calls)))
        former))

    (define (call-back callable arguments)
      ((%call/cc
        (lambda (raw)
          (set-call-callback! innermost raw)
          (%leave (cons calling-back (cons callable (list->vector arguments))))))))

    (define ($%in-module?) (and innermost #t))

    (define ($%call-python who service arguments)
      (unless innermost (%fail who "it works only during a call from Python"))
      (call-back service arguments))

    (define (resume thunk)
      (let ((raw (or (call-escape innermost) (call-callback innermost))))
        (set-call-callback! innermost #f)
        (set-call-escape! innermost #f)
        (%throw raw thunk)))

    ;; A callback that caught an escape has cancelled it.
    (define (answer-with number thunk)
      (cond ((innermost? number)
             (set-call-escape! innermost #f)
             (resume thunk))
            (else (cons forgotten #f))))

    (define (answer number result tables)
      (answer-with number (lambda () (fill-tables! tables) result)))

    (define (answer-raising number condition)
      (answer-with number (lambda () (raise condition))))

    (define (continue-escape number)
      (if (and (innermost? number) (call-escape innermost))
          (resume (lambda () #f))
          (answer-with number fail-reentry)))

    ;; (name assigned? . thunk) gives #(name #t procedure) if that can never change, and
    ;; otherwise #(name #f thunk).
    (define (describe-export export)
      (let* ((read (cddr export))
             (fixed? (and (not (cadr export)) (procedure? (read)))))
        (vector (symbol->string (car export)) fixed? (if fixed? (read) read))))

    (define ($%embed exports empty-table fill! inspect-table)
      (set! fill-table! fill!)
      (vector enter abort abandon switch call-back answer answer-raising continue-escape
              empty-table inspect-table (map describe-export exports)))))
