;; Objects that were once keys of an eq? table, and then ordinary work with big buffers.
(import (scheme base) (scheme write) (srfi 69))

(define count 1000000)
(define objects (make-vector count #f))
(define size
  (let ((table (make-hash-table eq?)))
    (do ((i 0 (+ i 1))) ((= i count) (hash-table-size table))
      (vector-set! objects i (list i))
      (hash-table-set! table (vector-ref objects i) i))))
(do ((k 0 (+ k 1))
     (sum 0 (+ sum (bytevector-length (bytevector-copy (make-bytevector 200000 (modulo k 256)))))))
    ((= k 5000) (display (+ sum size (car (vector-ref objects 5))))))
(newline)
