;; A recursion under cons. It becomes a loop that builds the list from its front.
(import (scheme base) (scheme read) (scheme write))

(define (increment-all items)
  (if (null? items)
      '()
      (cons (+ 1 (car items)) (increment-all (cdr items)))))

(define count (read))
(write
 (length
  (do ((i 0 (+ i 1))
       (items (make-list 1000 0) (increment-all items)))
      ((= i count) items))))
