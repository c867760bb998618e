(define-library (scheme comparator)
  (re-export (srfi 128)))
