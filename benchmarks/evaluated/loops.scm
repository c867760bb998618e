;; Nested loops over vectors, which use the variables of the procedures around them.
(define (count-primes limit)
  (let ((prime (make-vector limit #t)))
    (do ((i 2 (+ i 1)) (count 0 (if (vector-ref prime i) (+ count 1) count))) ((= i limit) count)
      (when (vector-ref prime i)
        (do ((j (* i i) (+ j i))) ((>= j limit))
          (vector-set! prime j #f))))))
(write (do ((round 0 (+ round 1)) (total 0 (+ total (count-primes 100000)))) ((= round 30) total)))
