;; Known procedures without loops, whose variables outlive calls. They use registers for nothing.
(import (scheme base) (scheme read) (scheme write))

;; The last takes a rest list, which keeps the call from being inlined.
(define steps (vector (lambda (x) (+ x 1)) (lambda (x) (- x 1)) (lambda all 0)))
(define step (vector-ref steps (read)))

(define (walk low high)
  (let* ((a (step low))
         (a (step (if (< a high) a low)))
         (a (step (if (< a high) a low)))
         (a (step (if (< a high) a low)))
         (a (step (if (< a high) a low))))
    (if (< a high) a low)))

(define (sum count)
  (cond ((= count 0) 0)
        ((odd? count) (+ (walk 0 count) (sum (- count 1))))
        (else (+ (walk count 9) (sum (- count 1))))))

(define count (read))
(write (do ((i 0 (+ i 1)) (total 0 (+ total (sum 100)))) ((= i count) total)))
