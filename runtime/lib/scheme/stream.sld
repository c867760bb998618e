(define-library (scheme stream)
  (re-export (srfi 41)))
