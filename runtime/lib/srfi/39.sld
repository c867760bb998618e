;; SRFI 39: parameter objects, as R7RS has them.
(define-library (srfi 39)
  (export make-parameter parameterize)
  (import (scheme base)))
