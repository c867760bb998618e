;; Draws remarks from the passes that follow the specializer.

(define (fib n)
  (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))

(define (halves items)
  (if (null? items) '() (cons (* 0.5 (car items)) (halves (cdr items)))))

(define (count-to-stop v)
  (call/cc
   (lambda (stop)
     (let ((count 0))
       (do ((i 0 (+ i 1))) ((= i (vector-length v)) count)
         (when (eq? (vector-ref v i) 'stop) (stop count))
         (set! count (+ count 2)))))))

(define (power n)
  (lambda (x) (if (= n 0) 1 (* x ((power (- n 1)) x)))))

(define (adder n) (lambda (m) (+ n m)))

(define (digit-name d) (vector-ref (vector 'zero 'one 'two) d))

(write (fib (read)))
(write (halves (read)))
(write (count-to-stop (read)))
(write ((power (read)) 2))
(write ((list-ref (cons (lambda (m) m) (map adder (read))) (read)) 1))
(write (digit-name (read)))
