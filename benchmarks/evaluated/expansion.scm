;; Many small forms, each of which is expanded and run once.
(define (form n)
  `(let loop ((i 0) (sum ,n))
     (cond ((= i 3) sum)
           ((and (even? i) (> sum 0)) (loop (+ i 1) (+ sum i)))
           (else (loop (+ i 1) sum)))))
(write (do ((n 0 (+ n 1)) (total 0 (+ total (eval (form n) (interaction-environment)))))
           ((= n 10000) total)))
