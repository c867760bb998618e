;; Vectors that start as exact zeros. A loop replaces those unseen, so the vectors can be raw.
(import (scheme base) (scheme read) (scheme write))

(define (tabulate n f)
  (let ((v (make-vector n)))
    (do ((i 0 (+ i 1))) ((= i n) v)
      (vector-set! v i (f i)))))

(define (add-scaled! y a x)
  (do ((i 0 (+ i 1))) ((= i (vector-length y)))
    (vector-set! y i (+ (vector-ref y i) (* a (vector-ref x i))))))

(define x (tabulate 2000 (lambda (i) (/ 1.0 (+ i 1)))))
(define y (tabulate 2000 inexact))
(define count (read))
(do ((turn 0 (+ turn 1))) ((= turn count))
  (add-scaled! y 0.001 x)
  (add-scaled! x -0.001 y))
(write (exact (round (vector-ref y 1000))))
