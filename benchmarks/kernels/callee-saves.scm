;; A loop that calls an unknown procedure. Its variables stay in registers across the call.
(import (scheme base) (scheme read) (scheme write))

;; The last takes a rest list, which keeps the call from being inlined.
(define steps (vector (lambda (x) (+ x 1)) (lambda (x) (- x 1)) (lambda all 0)))

(define (sum step count)
  (let loop ((i 0) (total 0))
    (if (= i count)
        total
        (loop (+ i 1) (+ total (step (remainder i 8)))))))

(define choice (read))
(define count (read))
(write (sum (vector-ref steps choice) count))
