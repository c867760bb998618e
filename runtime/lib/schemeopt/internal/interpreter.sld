;; The module in which the compiler runs code: transformers, the REPL's input and `run --interpret`.
;; schemeopt/interpreter/machine.py calls it.
(define-library (schemeopt internal interpreter)
  (import (schemeopt primitives) (schemeopt syntax) (srfi 69))
  (export run-input run-as-program run-aside read-input-line
          serve-evaluation transformer-kind transform)
  (include "interpreter/running.scm" "interpreter/transformers.scm" "interpreter/evaluation.scm"))
