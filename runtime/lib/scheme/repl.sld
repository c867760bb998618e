(define-library (scheme repl)
  (export interaction-environment)
  (import (schemeopt primitives)))
