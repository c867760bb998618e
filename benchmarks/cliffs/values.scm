;; Several values, passed between an unknown producer and an unknown consumer.
(import (scheme base) (scheme write))

(define producers
  (vector (lambda () (values 1 2 3)) (lambda () (values 4 5)) (lambda () 6)))
(define consumers
  (vector (lambda (a b c) (+ a b c)) (lambda (a b) (- a b)) (lambda (a) a)))
(do ((k 0 (+ k 1))
     (at 0 (if (= at 2) 0 (+ at 1)))
     (sum 0 (+ sum (call-with-values (vector-ref producers at) (vector-ref consumers at)))))
    ((= k 60000000) (display sum)))
(newline)
