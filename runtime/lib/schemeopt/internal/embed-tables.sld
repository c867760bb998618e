;; What Python needs of hash tables. It is loaded along with a module's own libraries, and not by
;; the linker, so that its tables are of the same record type as the program's.
(define-library (schemeopt internal embed-tables)
  (export empty-table fill-table! inspect-table)
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal tables))
  (begin
    ;; The host copies this record for each mapping. The copies can share its vectors, since the
    ;; first entry replaces them.
    (define empty-table (make-hash-table))

    ;; In `entries`, keys and values take turns.
    (define (fill-table! table entries)
      (do ((i 0 (+ i 2))) ((>= i (vector-length entries)))
        (put! table (vector-ref entries i) (vector-ref entries (+ i 1)))))

    (define (entries-of table)
      (let ((entries (make-vector (* 2 (hash-table-size table)) #f)))
        (fold-entries 'hash-table-fold table
                      (lambda (key value i)
                        (vector-set! entries i key)
                        (vector-set! entries (+ i 1) value)
                        (+ i 2))
                      0)
        entries))

    ;; The questions are numbered as in schemeopt/embed/handles.py.
    (define (inspect-table question table key)
      (case question
        ((0) (hash-table-size table))
        ((1) (list->vector (hash-table-keys table)))
        ((2) (entries-of table))
        ((3) (hash-table-exists? table key))
        (else (hash-table-ref table key (lambda () '#()) vector))))))
