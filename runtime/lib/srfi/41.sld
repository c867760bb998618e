;; SRFI 41: streams, to Philip Bewig's specification.
(define-library (srfi 41)
  (include-library-declarations "41/exports.scm")
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments))
  (include "41/primitive.scm" "41/derived.scm"))
