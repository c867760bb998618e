;; The hash tables that SRFIs 69 and 125 share. Where both have a name, its procedure here takes the
;; arguments of either.
(define-library (schemeopt internal tables)
  (include-library-declarations "tables/shared-exports.scm")
  (export new-table check-table put! fold-entries find-entry list-entries
          hash-table-intern! hash-table-pop! hash-table-clear! hash-table-empty-copy
          weakened hash-table-weak? hash-table-clean!)
  (import (schemeopt primitives) (schemeopt syntax)
          (schemeopt internal arguments) (schemeopt internal hashes)
          (only (srfi 128) comparator? comparator-hashable?
                comparator-equality-predicate comparator-hash-function))
  (include "tables/entries.scm" "tables/making.scm" "tables/operations.scm"))
