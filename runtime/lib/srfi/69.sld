;; SRFI 69: hash tables.
(define-library (srfi 69)
  (include-library-declarations "../schemeopt/internal/tables/shared-exports.scm")
  (export hash-table-merge!)
  (import (schemeopt syntax) (schemeopt internal tables))
  (begin
    ;; The second table's values win. In SRFI 125, the first table's do.
    (define (hash-table-merge! table other)
      (check-table 'hash-table-merge! table)
      (fold-entries 'hash-table-merge! other
                    (lambda (key value table) (put! table key value) table)
                    table))))
