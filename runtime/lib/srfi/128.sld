;; SRFI 128: comparators, to John Cowan's specification.
(define-library (srfi 128)
  (include-library-declarations "128/exports.scm")
  (import (schemeopt primitives) (schemeopt syntax)
          (schemeopt internal arguments) (schemeopt internal hashes))
  (include "128/comparators.scm" "128/default.scm" "128/ready-made.scm"))
