;; The Scheme side of a Python module; runtime/host/python/calls.c is the other.
;;
;; Scheme never calls Python from within. It saves its continuation and leaves with a request, and
;; the host enters again to resume it. So no C frame is ever in the way of a continuation.
(define-library (schemeopt internal embed)
  (import (schemeopt primitives) (schemeopt syntax))
  (export $%embed)
  (begin
    ;; Each entry ends with (outcome . subject), numbered as in calls.c.
    (define returned 0)
    (define aborted 1)
    (define calling-back 2)
    (define escaping 3)

    ;; A call from Python that has not returned.
    (define-record-type call
      (make-call depth way-out finished? callback escape)
      call?
      (depth call-depth)
      (way-out call-way-out)
      (finished? call-finished? set-call-finished!)
      ;; Raw continuations, which wait for Python to answer or to unwind, and take a thunk.
      (callback call-callback set-call-callback!)
      (escape call-escape set-call-escape!))

    (define innermost #f)

    (define (fail-reentry)
      (error "a continuation re-entered a call from Python that has already returned"))

    (define (enter procedure arguments depth)
      (let* ((outer innermost)
             (outcome
              (call/cc
               (lambda (way-out)
                 (let ((this (make-call depth way-out #f #f #f)))
                   (define (run)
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

    ;; Runs the call's pending `after` thunks. An interrupt can come before the call is on record.
    (define (abort depth)
      (when (and innermost (= (call-depth innermost) depth))
        (set-call-finished! innermost #t)
        ((call-way-out innermost) (cons aborted #f)))
      (cons aborted #f))

    (define (call-back callable arguments)
      ((%call/cc
        (lambda (raw)
          (set-call-callback! innermost raw)
          (%leave (cons calling-back (cons callable (list->vector arguments))))))))

    (define (resume thunk)
      (let ((raw (or (call-escape innermost) (call-callback innermost))))
        (set-call-callback! innermost #f)
        (set-call-escape! innermost #f)
        (%throw raw thunk)))

    ;; A callback that caught an escape has cancelled it.
    (define (answer result)
      (set-call-escape! innermost #f)
      (resume (lambda () result)))

    (define (answer-raising condition)
      (set-call-escape! innermost #f)
      (resume (lambda () (raise condition))))

    (define (continue-escape)
      (resume (if (call-escape innermost) (lambda () #f) fail-reentry)))

    ;; (name assigned? . thunk) gives #(name #t procedure) if that can never change, and
    ;; otherwise #(name #f thunk).
    (define (describe-export export)
      (let* ((read (cddr export))
             (fixed? (and (not (cadr export)) (procedure? (read)))))
        (vector (symbol->string (car export)) fixed? (if fixed? (read) read))))

    (define ($%embed exports)
      (vector enter abort call-back answer answer-raising continue-escape
              (map describe-export exports)))))
