(define-library (scheme read)
  (export read)
  (import (schemeopt primitives)))
