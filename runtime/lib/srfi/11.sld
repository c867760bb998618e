;; SRFI 11: binding multiple values, which R7RS took over.
(define-library (srfi 11)
  (export let-values let*-values)
  (import (scheme base)))
