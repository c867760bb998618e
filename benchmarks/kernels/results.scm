;; A recursion that returns two values. They travel with no object to hold them.
(import (scheme base) (scheme read) (scheme write))

(define (alternate-sums items)
  (if (null? items)
      (values 0 0)
      (let-values (((first second) (alternate-sums (cdr items))))
        (values (+ second (car items)) first))))

(define items (make-list 8 1))
(define count (read))
(write
 (do ((i 0 (+ i 1))
      (total 0 (let-values (((first second) (alternate-sums items))) (+ total first second))))
     ((= i count) total)))
