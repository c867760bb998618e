;; SRFI 6: string ports, which R7RS took over.
(define-library (srfi 6)
  (export open-input-string open-output-string get-output-string)
  (import (scheme base)))
