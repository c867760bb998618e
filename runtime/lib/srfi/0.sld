;; SRFI 0: feature-based conditional expansion, which R7RS took over.
(define-library (srfi 0)
  (export cond-expand)
  (import (scheme base)))
