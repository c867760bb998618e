;; In C, the variable must not hide the function of `walk`.
(define (walk n) (if (< n 1) 0 (+ 1 (walk (- n 1)))))
(let ((proc-walk (length (command-line))))
  (write (list (walk proc-walk) proc-walk)))
