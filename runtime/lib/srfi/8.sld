;; SRFI 8: binding the multiple values of one expression.
(define-library (srfi 8)
  (export receive)
  (import (schemeopt syntax))
  (begin
    (define-syntax receive
      (syntax-rules ()
        ((_ formals expression first-form form ...)
         (let-values ((formals expression)) first-form form ...))))))
