;; A curried walk over a tree. It gets both arguments at once, so no closure is made.
(import (scheme base) (scheme read) (scheme write))

(define (walk weight)
  (lambda (tree)
    (if (pair? tree)
        (+ ((walk (+ weight 1)) (car tree)) ((walk (+ weight 2)) (cdr tree)))
        weight)))

(define (make-tree depth)
  (if (= depth 0)
      '()
      (let ((half (make-tree (- depth 1))))
        (cons half half))))

(write ((walk 0) (make-tree (read))))
