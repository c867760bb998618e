(define-library (scheme fixnum)
  (re-export (srfi 143)))
