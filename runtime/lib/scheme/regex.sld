(define-library (scheme regex)
  (re-export (srfi 115)))
