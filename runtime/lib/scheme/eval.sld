(define-library (scheme eval)
  (export environment eval)
  (import (schemeopt primitives)))
