;; The hash tables of MIT Scheme, and weak tables. They are those of SRFIs 69 and 125.
(define-library (schemeopt internal extras mit-tables)
  (export make-equal-hash-table make-eqv-hash-table make-eq-hash-table make-string-hash-table
          (rename make-eqv-hash-table make-strong-eqv-hash-table)
          (rename make-eq-hash-table make-strong-eq-hash-table)
          make-key-weak-eqv-hash-table
          (rename make-key-weak-eqv-hash-table make-weak-eqv-hash-table)
          make-key-weak-eq-hash-table (rename make-key-weak-eq-hash-table make-weak-eq-hashtable)
          make-weak-key-hash-table hash-table-weak? hash-table-clean! gc-flip (rename gc-flip gc)
          hash-table-contains? hash-table-empty? hash-table-count hash-table-clear!
          hash-table-intern! hash-table-prune! hash-table-for-each
          (rename hash-table-intern! hash-table-ref!)
          (rename hash-table-ref/default hash-table/get) (rename hash-table-set! hash-table/put!)
          (rename hash-table-delete! hash-table/remove!) (rename hash-table-size hash-table/count)
          (rename hash-table-clear! hash-table/clear!) (rename hash-table-clean! hash-table/clean!)
          (rename hash-table-for-each hash-table/for-each)
          (rename hash-table-keys hash-table/key-list)
          (rename hash-table-values hash-table/datum-list))
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments) (srfi 125)
          (only (schemeopt internal tables) weakened hash-table-weak? hash-table-clean!))
  (begin
    (define-syntax define-constructors
      (syntax-rules ()
        ((_ (name table) ...)
         (begin
           (define-optional (name) ((capacity #f))
             (when capacity (check-count 'name capacity))
             table)
           ...))))

    (define-constructors
      (make-equal-hash-table (make-hash-table))
      (make-eqv-hash-table (make-hash-table eqv?))
      (make-eq-hash-table (make-hash-table eq?))
      (make-string-hash-table (make-hash-table string=?))
      (make-key-weak-eqv-hash-table (weakened (make-hash-table eqv?)))
      (make-key-weak-eq-hash-table (weakened (make-hash-table eq?)))
      (make-weak-key-hash-table (weakened (make-hash-table))))

    (define (gc-flip)
      (%collect)
      (if #f #f))))
