;; Simulates a bank with message-passing objects, parameters, and early exits through call/cc.
(import (scheme base) (scheme read) (scheme write))

(define seed 1)

(define (random n)
  (set! seed (modulo (* seed 48271) 2147483647))
  (modulo seed n))

(define fee (make-parameter 0))

(define (make-account balance)
  (let ((history '()) (count 0))
    (define (record! amount)
      (set! balance (+ balance amount))
      (set! count (+ count 1))
      (set! history (if (zero? (remainder count 32)) (list amount) (cons amount history))))
    (lambda (message . arguments)
      (case message
        ((balance) balance)
        ((history) history)
        ((deposit) (apply record! arguments))
        ((withdraw)
         (let ((amount (+ (car arguments) (fee))))
           (and (<= amount balance) (begin (record! (- amount)) #t))))
        (else (error "unknown message" message))))))

;; Adds a bonus to each deposit, and leaves the rest to its parent.
(define (make-savings balance)
  (let ((parent (make-account balance)))
    (lambda (message . arguments)
      (if (eq? message 'deposit)
          (parent 'deposit (+ (car arguments) 1))
          (apply parent message arguments)))))

(define (first-such test? items)
  (call/cc (lambda (return)
             (for-each (lambda (item) (when (test? item) (return item))) items)
             #f)))

(define (transfer! from to amount)
  (when (from 'withdraw amount)
    (to 'deposit amount)))

(define (main)
  (let* ((accounts (make-vector (read) #f))
         (size (vector-length accounts))
         (days (read))
         (flagged 0))
    (do ((i 0 (+ i 1)))
        ((= i size))
      (vector-set! accounts i (if (even? i) (make-account 1000) (make-savings 1000))))
    (do ((day 0 (+ day 1)))
        ((= day days))
      (parameterize ((fee (remainder day 2)))
        (for-each
         (lambda (from)
           (let* ((to (vector-ref accounts (random size)))
                  (amount (random 500)))
             (transfer! from to amount)
             (when (first-such (lambda (change) (> change 480)) (from 'history))
               (set! flagged (+ flagged 1)))))
         (vector->list accounts))))
    (write (list 'flagged flagged
                 'total (apply + (map (lambda (a) (a 'balance)) (vector->list accounts)))))
    (newline)))

(main)
