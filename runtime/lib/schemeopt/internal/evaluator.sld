;; The evaluator turns core forms into closures, after Feeley and Lapalme, "Using Closures for Code
;; Generation". docs/internals/evaluation.md has the grammar of the forms.
(define-library (schemeopt internal evaluator)
  (export (rename evaluate $%evaluate) (rename make-cell $%make-cell)
          (rename cell-bound? $%cell-bound?) (rename make-record-type $%make-record-type)
          (rename record-primitives $%record-primitives))
  (import (schemeopt primitives) (schemeopt syntax))
  (include "evaluator/nodes.scm" "evaluator/calls.scm" "evaluator/procedures.scm"
           "evaluator/forms.scm" "evaluator/records.scm"))
