(define-library (scheme bitwise)
  (re-export (srfi 151)))
