;; Counts the turns that the points of a grid take to leave the Mandelbrot set, in complex numbers.
(import (scheme base) (scheme complex) (scheme read) (scheme write))

(define (norm z)
  (+ (square (real-part z)) (square (imag-part z))))

(define (turns c)
  (let loop ((z 0) (count 0))
    (if (or (= count 200) (> (norm z) 4.0))
        count
        (loop (+ (* z z) c) (+ count 1)))))

(define (total side)
  (do ((i 0 (+ i 1))
       (sum 0 (+ sum (turns (make-rectangular (- (/ (* 3.0 (remainder i side)) side) 2.0)
                                              (- (/ (* 2.0 (quotient i side)) side) 1.0))))))
      ((= i (* side side)) sum)))

(write (total (read)))
(newline)
