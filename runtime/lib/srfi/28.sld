;; SRFI 28: basic format strings. It shares its `format` with SRFI 48, which extends it.
(define-library (srfi 28)
  (export format)
  (import (schemeopt internal format)))
