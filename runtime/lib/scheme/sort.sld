(define-library (scheme sort)
  (re-export (srfi 132)))
