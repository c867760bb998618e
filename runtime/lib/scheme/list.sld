(define-library (scheme list)
  (re-export (srfi 1)))
