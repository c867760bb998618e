(define-library (scheme write)
  (export display write write-shared write-simple)
  (import (schemeopt primitives)))
