;; The bitwise operations that take any number of arguments, for use as values.
(define-library (schemeopt internal bitwise)
  (export $bitwise-and $bitwise-ior $bitwise-xor)
  (import (schemeopt primitives) (schemeopt syntax))
  (begin
    (define-syntax accumulating
      (syntax-rules ()
        ((_ operator identity)
         (case-lambda
           ((a b) (operator a b))
           (integers
            (do ((result identity (operator result (car integers)))
                 (integers integers (cdr integers)))
                ((null? integers) result)))))))

    (define $bitwise-and (accumulating bitwise-and -1))
    (define $bitwise-ior (accumulating bitwise-ior 0))
    (define $bitwise-xor (accumulating bitwise-xor 0))))
