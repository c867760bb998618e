;; Recursion two million deep, through an unknown procedure.
(import (scheme base) (scheme write))

(define (foldr combine end items)
  (if (null? items) end (combine (car items) (foldr combine end (cdr items)))))
(define items (make-list 2000000 3))
(define operations (vector + max (lambda (a b) (- a b))))
(do ((k 0 (+ k 1)) (sum 0 (+ sum (foldr (vector-ref operations (modulo k 3)) 0 items))))
    ((= k 30) (display sum)))
(newline)
