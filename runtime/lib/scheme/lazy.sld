(define-library (scheme lazy)
  (export delay delay-force force make-promise promise?)
  (import (schemeopt primitives) (schemeopt syntax)))
