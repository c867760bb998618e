;; Two loops call a procedure that is too large for cp0 to inline.
(import (scheme base) (scheme read) (scheme write))

(define (smoothed v i)
  (quotient (+ (vector-ref v (- i 2)) (* 4 (vector-ref v (- i 1))) (* 6 (vector-ref v i))
               (* 4 (vector-ref v (+ i 1))) (vector-ref v (+ i 2)))
            16))

(define size 1000)
(define here (make-vector size 4096))
(define there (make-vector size 0))
(define count (read))
(do ((step 0 (+ step 1))) ((= step count))
  (do ((i 2 (+ i 1))) ((= i (- size 2))) (vector-set! there i (smoothed here i)))
  (do ((i 2 (+ i 1))) ((= i (- size 2))) (vector-set! here i (smoothed there i))))
(write (vector-ref here 2))
