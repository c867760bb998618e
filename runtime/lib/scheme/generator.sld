(define-library (scheme generator)
  (re-export (srfi 158)))
