;; Takeuchi's function, with a continuation for every return.
(import (scheme base) (scheme write) (scheme read))

(define (tak return x y z)
  (if (< y x)
      (call/cc (lambda (k) (tak k (ctak (- x 1) y z) (ctak (- y 1) z x) (ctak (- z 1) x y))))
      (return z)))
(define (ctak x y z) (call/cc (lambda (k) (tak k x y z))))
(display (ctak (read) 16 8))
(newline)
