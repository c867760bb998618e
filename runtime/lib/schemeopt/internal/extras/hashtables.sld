;; The hash tables of R6RS and Chez Scheme, which here are SRFI 69's under other names.
(define-library (schemeopt internal extras hashtables)
  (export make-eq-hashtable make-eqv-hashtable make-hashtable (rename hash equal-hash) symbol-hash
          hashtable-keys hashtable-values hashtable-entries hashtable-update! 2d-put! 2d-get
          (rename hash-table? hashtable?) (rename hash-table-size hashtable-size)
          (rename hash-table-ref/default hashtable-ref) (rename hash-table-set! hashtable-set!)
          (rename hash-table-delete! hashtable-delete!) (rename hash-table-copy hashtable-copy)
          (rename hash-table-exists? hashtable-contains?)
          (rename hash-table-clear! hashtable-clear!))
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments)
          (schemeopt internal tables) (only (schemeopt internal hashes) symbol-hash))
  (begin
    (define-optional (make-eq-hashtable) ((capacity 0)) (make-hash-table eq?))
    (define-optional (make-eqv-hashtable) ((capacity 0)) (make-hash-table eqv?))

    (define-optional (make-hashtable hash-of same?) ((capacity 0))
      (check-procedures 'make-hashtable hash-of same?)
      (make-hash-table same? hash-of))

    (define (hashtable-update! table key change default)
      (check-table 'hashtable-update! table)
      (hash-table-update!/default table key change default))

    (define (hashtable-keys table)
      (check-table 'hashtable-keys table)
      (list->vector (hash-table-keys table)))

    (define (hashtable-values table)
      (check-table 'hashtable-values table)
      (list->vector (hash-table-values table)))

    (define (hashtable-entries table)
      (check-table 'hashtable-entries table)
      (values (hashtable-keys table) (hashtable-values table)))

    ;; MIT Scheme's one table with two keys. Each first key leads to a table of the second ones.
    (define rows (make-hash-table eq?))

    (define (2d-put! row column value)
      (unless (hash-table-exists? rows row) (hash-table-set! rows row (make-hash-table eq?)))
      (hash-table-set! (hash-table-ref rows row) column value))

    (define (2d-get row column)
      (let ((columns (hash-table-ref/default rows row #f)))
        (and columns (hash-table-ref/default columns column #f))))))
