;;; The procedures of (scheme eval), (scheme load) and (scheme r5rs).

;; The position of the user's call, which evaluated data have in place of their own.
(define (calling-position)
  (let ((position (%current-position)))
    (and position (cons (string->symbol (car position)) (cdr position)))))

;; What a program holds of an environment. The procedure keeps `write` from printing its tables.
(define-record-type environment
  (make-specifier private:kind scope)
  specifier?
  (private:kind specifier-kind)
  (scope specifier-scope))

(define (specifier-of environment)
  (make-specifier (environment-kind environment) (lambda () environment)))

(define (specified who specifier)
  (if (specifier? specifier)
      ((specifier-scope specifier))
      (%fail-type who "an environment" specifier)))

(define interaction-specifier (make-specifier 'interaction interaction-scope))
(define ($interaction-environment) interaction-specifier)

(define $eval
  (case-lambda
    ((form) ($eval form interaction-specifier))
    ((form specifier)
     (let ((context (top-context (specified 'eval specifier) (calling-position) #f)))
       (evaluate-top (list (cons form context)) run)))))

(define $load
  (case-lambda
    ((path) ($load path interaction-specifier))
    ((path specifier)
     (unless (string? path) (%fail-type 'load "a string" path))
     (let* ((environment (specified 'load specifier))
            (position (calling-position))
            (places (make-table))
            (found (or (first-file path (beside-position position path)) path)))
       (evaluate-all (read-file found #f places) (top-context environment position places))))))

(define ($environment . sets)
  (let ((context (top-context (make-environment 'user) (calling-position) #f)))
    (import-table! (context-scope context) (declarations))
    (for-each (lambda (set) (import! set context)) sets)
    (specifier-of (context-scope context))))

(define (check-version who version)
  (unless (eqv? version 5) (%fail who "the only version is 5" version)))

(define report-environment #f)

;; There is one, so that programs which define names in it find them again.
(define ($scheme-report-environment version)
  (check-version 'scheme-report-environment version)
  (unless report-environment (set! report-environment ($environment '(scheme r5rs))))
  report-environment)

(define ($null-environment version)
  (check-version 'null-environment version)
  (let ((environment (make-environment 'user)))
    (for-each (lambda (name) (bind! environment name (system-keyword name)))
              '(... => _ and begin case cond define define-syntax delay do else if lambda let let*
                let-syntax letrec letrec-syntax or quasiquote quote set! syntax-rules unquote
                unquote-splicing))
    (specifier-of environment)))

;;; A name that compiled code uses, and that only evaluated code defines.

(define ($%late-value name)
  (let ((binding (own-binding (interaction-scope) name)))
    (if (and (global? binding) (%cell-bound? (global-cell binding)))
        (car (global-cell binding))
        ($eval name))))

(define ($%set-late-value! name value)
  (run (assignment name (constant value)
                   (top-context (interaction-scope) (calling-position) #f))))
