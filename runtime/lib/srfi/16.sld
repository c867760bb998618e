;; SRFI 16: procedures of variable arity, which R7RS took over.
(define-library (srfi 16)
  (export case-lambda)
  (import (scheme case-lambda)))
