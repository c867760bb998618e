;; SRFI 2: an `and` whose tests may name their values.
(define-library (srfi 2)
  (export and-let*)
  (import (schemeopt syntax))
  (begin
    (define-syntax and-let*
      (syntax-rules ()
        ((_ ()) #t)
        ((_ () body ...) (let () body ...))
        ;; With no body, the last test gives the value, and is in tail position.
        ((_ ((name test))) (let ((name test)) name))
        ((_ ((test))) test)
        ((_ ((name test) claw ...) body ...)
         (let ((name test)) (and name (and-let* (claw ...) body ...))))
        ((_ ((test) claw ...) body ...) (and test (and-let* (claw ...) body ...)))
        ((_ ((part ...) claw ...) body ...)
         (syntax-error "and-let* needs (name test), (test) or a variable, not" (part ...)))
        ((_ (name claw ...) body ...) (and-let* ((name) claw ...) body ...))))))
