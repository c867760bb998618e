(define-library (scheme load)
  (export load)
  (import (schemeopt primitives)))
