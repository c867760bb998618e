;; A loop that calls small closures, kept in a vector. Once they are inlined it makes no call.
(import (scheme base) (scheme read) (scheme write))

(define (adder n) (lambda (x) (+ x n)))
(define (limiter most) (lambda (x) (if (> x most) (- x most) x)))
(define (halve x) (quotient x 2))

(define stages (vector (adder 700) (limiter 1000) (adder 45) halve (limiter 300) (adder 1)))
(define (run x)
  (do ((i 0 (+ i 1))
       (x x ((vector-ref stages i) x)))
      ((= i (vector-length stages)) x)))

(define count (read))
(write (do ((i 0 (+ i 1)) (sum 0 (+ sum (run (modulo i 16))))) ((= i count) sum)))
