;; Many small eq? tables, each with new objects as its keys.
(import (scheme base) (scheme write) (srfi 69))

(define (distinct n)
  (let ((table (make-hash-table eq?)))
    (do ((i 0 (+ i 1)) (keys '() (cons i keys))) ((= i n) (hash-table-size table))
      (hash-table-set! table keys i)
      (hash-table-update!/default table keys - 0))))
(display (do ((k 0 (+ k 1)) (sum 0 (+ sum (distinct (modulo k 20))))) ((= k 500000) sum)))
(newline)
