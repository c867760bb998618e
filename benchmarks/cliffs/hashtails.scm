;; The tails of a long list, as keys of an equal? table.
(import (scheme base) (scheme write) (srfi 69))

(define squares (do ((i 0 (+ i 1)) (all '() (cons (* i i) all))) ((= i 3000) all)))
(define (count-tails)
  (let ((table (make-hash-table equal?)))
    (do ((tail squares (cdr tail))) ((null? tail) (hash-table-size table))
      (hash-table-set! table tail (car tail)))))
(display (do ((k 0 (+ k 1)) (sum 0 (+ sum (count-tails)))) ((= k 200) sum)))
(newline)
