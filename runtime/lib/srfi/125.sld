;; SRFI 125: hash tables, to John Cowan's and Will Clinger's specification.
;; These are the procedures that SRFI 69 lacks.
(define-library (srfi 125)
  (include-library-declarations "../schemeopt/internal/tables/shared-exports.scm")
  (export hash-table hash-table-unfold hash-table-contains? hash-table-empty? hash-table=?
          hash-table-mutable? hash-table-intern! hash-table-pop! hash-table-clear!
          hash-table-entries hash-table-find hash-table-count
          hash-table-map hash-table-for-each hash-table-map! hash-table-map->list hash-table-prune!
          hash-table-empty-copy hash-table-union! hash-table-merge! hash-table-intersection!
          hash-table-difference! hash-table-xor!)
  (import (schemeopt primitives) (schemeopt syntax)
          (schemeopt internal arguments) (schemeopt internal tables)
          (only (srfi 128) comparator? comparator-equality-predicate))
  (begin
    ;; Runs `body` for each entry, and then gives `result`.
    (define-syntax for-entries
      (syntax-rules ()
        ((_ who (key value table) result body ...)
         (fold-entries who table (lambda (key value kept) body ... kept) result))))

    ;;; Constructors

    (define (hash-table comparator . keys-and-values)
      (let ((table (new-table 'hash-table comparator '())))
        (when (odd? (length keys-and-values))
          (%fail 'hash-table "the last key has no value" keys-and-values))
        (apply hash-table-set! table keys-and-values)
        table))

    (define (hash-table-unfold stop? entry-for successor seed comparator . options)
      (check-procedures 'hash-table-unfold stop? entry-for successor)
      (let ((table (new-table 'hash-table-unfold comparator options)))
        (do ((seed seed (successor seed))) ((stop? seed) table)
          (let-values (((key value) (entry-for seed)))
            (put! table key value)))))

    ;;; Questions

    (define (hash-table-contains? table key)
      (check-table 'hash-table-contains? table)
      (hash-table-exists? table key))

    (define (hash-table-empty? table)
      (check-table 'hash-table-empty? table)
      (= (hash-table-size table) 0))

    (define (hash-table-mutable? table)
      (check-table 'hash-table-mutable? table)
      #t)

    (define (hash-table=? comparator left right)
      (check-type 'hash-table=? comparator? "a comparator" comparator)
      (check-table 'hash-table=? left)
      (check-table 'hash-table=? right)
      (let ((same? (comparator-equality-predicate comparator)))
        (define (differs? key value)
          (hash-table-ref right key (lambda () #t) (lambda (other) (not (same? value other)))))
        (and (= (hash-table-size left) (hash-table-size right))
             (not (find-entry 'hash-table=? left differs?)))))

    (define (hash-table-find match table fail)
      (check-procedures 'hash-table-find match fail)
      (or (find-entry 'hash-table-find table match) (fail)))

    ;; Given only a table, it counts every entry, as in MIT Scheme.
    (define hash-table-count
      (case-lambda
        ((table)
         (check-table 'hash-table-count table)
         (hash-table-size table))
        ((holds? table)
         (check-procedures 'hash-table-count holds?)
         (fold-entries 'hash-table-count table
                       (lambda (key value count) (if (holds? key value) (+ count 1) count))
                       0))))

    ;; Both lists come from one walk, since a weak table may lose entries between two.
    (define (hash-table-entries table)
      (let ((entries (list-entries 'hash-table-entries table cons)))
        (values (map car entries) (map cdr entries))))

    ;;; Mapping

    (define (map-into! result transform table)
      (check-procedures 'hash-table-map transform)
      (for-entries 'hash-table-map (key value table) result
        (put! result key (transform value))))

    (define hash-table-map
      (case-lambda
        ((transform table)
         (check-table 'hash-table-map table)
         (map-into! (hash-table-empty-copy table) transform table))
        ((transform comparator table)
         (map-into! (new-table 'hash-table-map comparator '()) transform table))))

    ;; Other systems take the table first.
    (define (hash-table-for-each first second)
      (define (walk visit table)
        (check-procedures 'hash-table-for-each visit)
        (for-entries 'hash-table-for-each (key value table) (if #f #f)
          (visit key value)))
      (if (hash-table? first) (walk second first) (walk first second)))

    (define (hash-table-map! transform table)
      (check-procedures 'hash-table-map! transform)
      (for-entries 'hash-table-map! (key value table) (if #f #f)
        (put! table key (transform key value))))

    (define (hash-table-map->list transform table)
      (check-procedures 'hash-table-map->list transform)
      (list-entries 'hash-table-map->list table transform))

    (define (hash-table-prune! doomed? table)
      (check-procedures 'hash-table-prune! doomed?)
      (for-entries 'hash-table-prune! (key value table) (if #f #f)
        (when (doomed? key value) (hash-table-delete! table key))))

    ;;; Tables as sets

    (define (add-missing! who table other)
      (check-table who table)
      (for-entries who (key value other) table
        (unless (hash-table-exists? table key) (put! table key value))))

    (define (hash-table-union! table other) (add-missing! 'hash-table-union! table other))

    (define (hash-table-merge! table other) (add-missing! 'hash-table-merge! table other))

    (define (hash-table-intersection! table other)
      (check-table 'hash-table-intersection! other)
      (for-entries 'hash-table-intersection! (key value table) table
        (unless (hash-table-exists? other key) (hash-table-delete! table key))))

    (define (hash-table-difference! table other)
      (check-table 'hash-table-difference! other)
      (for-entries 'hash-table-difference! (key value table) table
        (when (hash-table-exists? other key) (hash-table-delete! table key))))

    (define (hash-table-xor! table other)
      (check-table 'hash-table-xor! table)
      (for-entries 'hash-table-xor! (key value other) table
        (when (= (hash-table-delete! table key) 0) (put! table key value))))))
