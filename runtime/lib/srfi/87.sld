;; SRFI 87: => in the clauses of case, which R7RS took over.
(define-library (srfi 87)
  (export case else =>)
  (import (scheme base)))
