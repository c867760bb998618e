;; It uses each service that a built module asks of the installed package.
(define-library (ledger)
  (export same deposit! balance total-of double-all! make-account account-owner greet first-over)
  (import (scheme base) (scheme write) (srfi 4))
  (begin
    (define (same value) value)

    (define balance 0)
    (define (deposit! amount)
      (when (negative? amount)
        (error "cannot deposit" amount))
      (set! balance (+ balance amount)))

    (define (total-of f items) (apply + (map f items)))

    (define (double-all! numbers)
      (do ((i 0 (+ i 1))) ((= i (f64vector-length numbers)))
        (f64vector-set! numbers i (* 2 (f64vector-ref numbers i)))))

    (define-record-type account (make-account owner) account? (owner account-owner))

    (define (greet name)
      (display "héllo, ")
      (display name)
      (newline))

    ;; The escape passes through the frames of `each`, which is Python's.
    (define (first-over limit each)
      (call/cc
       (lambda (return)
         (each (lambda (item) (when (> item limit) (return item))))
         #f)))))
