(define (total f items)
  (if (null? items)
      0
      (+ (f (car items)) (total f (cdr items)))))

(write (total (lambda (x) (* x x)) (read)))
