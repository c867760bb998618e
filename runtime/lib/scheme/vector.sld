(define-library (scheme vector)
  (re-export (srfi 133)))
