;; SRFI 128: comparators, to John Cowan's specification.
(define-library (srfi 128)
  (export comparator? comparator-ordered? comparator-hashable?
          make-comparator make-pair-comparator make-list-comparator make-vector-comparator
          make-eq-comparator make-eqv-comparator make-equal-comparator
          boolean-hash char-hash char-ci-hash string-hash string-ci-hash symbol-hash number-hash
          hash-bound hash-salt
          make-default-comparator default-hash comparator-register-default!
          comparator-type-test-predicate comparator-equality-predicate
          comparator-ordering-predicate comparator-hash-function
          comparator-test-type comparator-check-type comparator-hash
          =? <? >? <=? >=? comparator-if<=>)
  (export comparator-max comparator-min comparator-max-in-list comparator-min-in-list
          default-comparator boolean-comparator real-comparator char-comparator char-ci-comparator
          string-comparator string-ci-comparator pair-comparator list-comparator vector-comparator
          eq-comparator eqv-comparator equal-comparator)
  (import (schemeopt primitives) (schemeopt syntax)
          (schemeopt internal arguments) (schemeopt internal hashes))
  (include "128/comparators.scm" "128/default.scm" "128/ready-made.scm"))
