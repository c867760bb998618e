(define-library (scheme hash-table)
  (re-export (srfi 125)))
