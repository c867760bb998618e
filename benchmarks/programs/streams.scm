;; Works with lazy streams: Hamming numbers, a sieve of primes, and a power series in rationals.
(import (scheme base) (scheme lazy) (scheme read) (scheme write))

(define-syntax kons
  (syntax-rules () ((_ head tail) (cons head (delay tail)))))

(define (rest stream) (force (cdr stream)))

(define (stream-ref stream n)
  (if (zero? n) (car stream) (stream-ref (rest stream) (- n 1))))

(define (from n) (kons n (from (+ n 1))))

(define (stream-map f stream) (kons (f (car stream)) (stream-map f (rest stream))))

(define (stream-zip f a b) (kons (f (car a) (car b)) (stream-zip f (rest a) (rest b))))

(define (stream-filter keep? stream)
  (if (keep? (car stream))
      (kons (car stream) (stream-filter keep? (rest stream)))
      (stream-filter keep? (rest stream))))

(define (union a b)
  (cond ((< (car a) (car b)) (kons (car a) (union (rest a) b)))
        ((> (car a) (car b)) (kons (car b) (union a (rest b))))
        (else (kons (car a) (union (rest a) (rest b))))))

(define (scaled k stream) (stream-map (lambda (x) (* k x)) stream))

(define (hamming)
  (letrec ((all (kons 1 (union (scaled 2 all) (union (scaled 3 all) (scaled 5 all))))))
    all))

(define (sieve stream)
  (let ((prime (car stream)))
    (kons prime
          (sieve (stream-filter (lambda (n) (not (zero? (remainder n prime)))) (rest stream))))))

(define (series-product a b)
  (kons (* (car a) (car b))
        (stream-zip + (scaled (car a) (rest b)) (series-product (rest a) b))))

;; The tangent is the integral of one plus its own square.
(define (tangent)
  (letrec ((series (kons 0 (kons 1 (stream-zip / (rest (series-product series series)) (from 2))))))
    series))

(define (main)
  (let* ((smooth (stream-ref (hamming) (read)))
         (prime (stream-ref (sieve (from 2)) (read)))
         (coefficient (stream-ref (tangent) (read))))
    (write (list smooth prime (modulo (numerator coefficient) 1000003)))
    (newline)))

(main)
