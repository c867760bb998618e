;; `eval` and `load`: a small expander in front of the evaluator. It follows the compiler's expander
;; in its method and in the choices that R7RS leaves open. See docs/internals/evaluation.md.
(define-library (schemeopt internal eval)
  (export $eval $load $environment $interaction-environment $scheme-report-environment
          $null-environment $%link-environments! $%link-values! $%late-value $%set-late-value!)
  (import (schemeopt primitives) (schemeopt syntax) (srfi 69))
  (include "eval/scopes.scm" "eval/contexts.scm" "eval/expressions.scm" "eval/bodies.scm"
           "eval/forms.scm" "eval/quasiquote.scm" "eval/records.scm" "eval/patterns.scm"
           "eval/macros.scm" "eval/syntax-case.scm" "eval/derived.scm" "eval/files.scm"
           "eval/libraries.scm" "eval/linked.scm" "eval/entries.scm"))
