;; Prints the primes up to the number on the command line, and their product.
(import (scheme base) (scheme process-context) (scheme write))

(define (primes-up-to limit)
  (let ((composite? (make-vector (+ limit 1) #f)))
    (let sieve ((n 2) (primes '()))
      (cond ((> n limit) (reverse primes))
            ((vector-ref composite? n) (sieve (+ n 1) primes))
            (else
             (do ((multiple (* n n) (+ multiple n))) ((> multiple limit))
               (vector-set! composite? multiple #t))
             (sieve (+ n 1) (cons n primes)))))))

(let* ((arguments (cdr (command-line)))
       (primes (primes-up-to (if (null? arguments) 30 (string->number (car arguments))))))
  (write primes)
  (newline)
  (write (apply * primes))
  (newline))
