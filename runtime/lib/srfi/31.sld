;; SRFI 31: an expression that can refer to its own value.
(define-library (srfi 31)
  (export rec)
  (import (schemeopt syntax))
  (begin
    (define-syntax rec
      (syntax-rules ()
        ((_ (name . formals) first-form form ...) (rec name (lambda formals first-form form ...)))
        ((_ name expression) (letrec ((name expression)) name))))))
