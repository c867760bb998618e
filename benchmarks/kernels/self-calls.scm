;; Folds lists from the right, by a recursion that is very deep.
(import (scheme base) (scheme read) (scheme write))

(define (weigh items)
  (if (null? items)
      0
      (let ((rest (weigh (cdr items))))
        (modulo (+ (car items) (* 2 rest)) 1024))))

(define (run turns items)
  (do ((turn 0 (+ turn 1))
       (total 0 (+ total (weigh (cons turn items)))))
      ((= turn turns) total)))

(let* ((turns (read)) (count (read)))
  (write (run turns (make-list count 7)))
  (newline))
