;; SRFI 23: reporting errors, which R7RS took over.
(define-library (srfi 23)
  (export error)
  (import (scheme base)))
