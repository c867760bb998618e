;; `format` and the pretty printer, under the names that other systems give them.
(define-library (schemeopt internal extras formatting)
  (export format printf fprintf (rename format sprintf) (rename format simple-format)
          pp (rename pp pretty-print))
  (import (schemeopt internal format) (schemeopt internal pretty)))
