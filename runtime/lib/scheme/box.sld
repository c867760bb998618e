(define-library (scheme box)
  (re-export (srfi 111)))
