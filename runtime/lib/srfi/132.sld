;; SRFI 132: sorting, to John Cowan's and Olin Shivers's specification.
;; Every sort works on a copy, so an ordering that raises or escapes leaves the caller's data as it
;; was.
(define-library (srfi 132)
  (include-library-declarations "132/exports.scm")
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments)
          (only (srfi 133) vector-reverse! vector-swap!))
  (include "132/merge-sort.scm" "132/sorting.scm" "132/selection.scm"))
