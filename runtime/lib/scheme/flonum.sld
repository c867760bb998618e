(define-library (scheme flonum)
  (re-export (srfi 144)))
