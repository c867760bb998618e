;; Fibonacci numbers by counting, with a continuation for every return.
(import (scheme base) (scheme write) (scheme read))

(define (add x y return) (if (zero? y) (return x) (add (+ x 1) (- y 1) return)))
(define (fib n return)
  (if (< n 2)
      (return n)
      (add (call/cc (lambda (k) (fib (- n 1) k))) (call/cc (lambda (k) (fib (- n 2) k))) return)))
(display (fib (read) values))
(newline)
