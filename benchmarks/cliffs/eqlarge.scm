;; One large eq? table, filled and then searched.
(import (scheme base) (scheme write) (srfi 69))

(define keys (do ((i 0 (+ i 1)) (keys '() (cons (vector i) keys))) ((= i 1000000) keys)))
(define table (make-hash-table eq?))
(define (total)
  (do ((rest keys (cdr rest)) (sum 0 (+ sum (hash-table-ref/default table (car rest) 0))))
      ((null? rest) sum)))
(for-each (lambda (key) (hash-table-set! table key (vector-ref key 0))) keys)
(display (do ((k 0 (+ k 1)) (sum 0 (+ sum (total)))) ((= k 10) sum)))
(newline)
