;; `random`, which draws from the default source of SRFI 27.
(define-library (schemeopt internal extras random)
  (export random)
  (import (schemeopt primitives) (schemeopt syntax) (srfi 27))
  (begin
    (define random
      (case-lambda
        (() (random-real))
        ((bound)
         (cond ((and (exact-integer? bound) (positive? bound)) (random-integer bound))
               ((and (%flonum? bound) (< 0.0 bound +inf.0)) (* bound (random-real)))
               (else (%fail-type 'random "a positive exact integer or inexact real" bound))))))))
