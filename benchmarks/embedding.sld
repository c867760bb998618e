(define-library (embedding)
  (export same call-times fibonacci)
  (import (scheme base))
  (begin
    (define (same x) x)
    (define (call-times count f)
      (do ((i 0 (+ i 1))) ((= i count)) (f i)))
    (define (fibonacci n)
      (if (< n 2) n (+ (fibonacci (- n 1)) (fibonacci (- n 2)))))))
