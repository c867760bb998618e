;; Inserts into and searches persistent AVL trees, with the ordering passed as a procedure.
(import (scheme base) (scheme read) (scheme write))

(define seed 1)

(define (random n)
  (set! seed (modulo (* seed 48271) 2147483647))
  (modulo seed n))

(define-record-type node
  (raw-node key value left right height)
  node?
  (key key)
  (value value)
  (left left)
  (right right)
  (height node-height))

(define (height tree) (if tree (node-height tree) 0))

(define (join top low high)
  (raw-node (key top) (value top) low high (+ 1 (max (height low) (height high)))))

(define (rebalance top low high)
  (cond ((> (height low) (+ (height high) 1))
         (if (>= (height (left low)) (height (right low)))
             (join low (left low) (join top (right low) high))
             (let ((middle (right low)))
               (join middle (join low (left low) (left middle)) (join top (right middle) high)))))
        ((> (height high) (+ (height low) 1))
         (if (>= (height (right high)) (height (left high)))
             (join high (join top low (left high)) (right high))
             (let ((middle (left high)))
               (join middle (join top low (left middle)) (join high (right middle) (right high))))))
        (else (join top low high))))

(define (insert tree k v before?)
  (cond ((not tree) (raw-node k v #f #f 1))
        ((before? k (key tree)) (rebalance tree (insert (left tree) k v before?) (right tree)))
        ((before? (key tree) k) (rebalance tree (left tree) (insert (right tree) k v before?)))
        (else (raw-node k v (left tree) (right tree) (height tree)))))

(define (lookup tree k default before?)
  (cond ((not tree) default)
        ((before? k (key tree)) (lookup (left tree) k default before?))
        ((before? (key tree) k) (lookup (right tree) k default before?))
        (else (value tree))))

(define (fold-tree f state tree)
  (if tree
      (fold-tree f (f (key tree) (value tree) (fold-tree f state (left tree))) (right tree))
      state))

(define (tally count make-key before?)
  (do ((n 0 (+ n 1))
       (tree #f (let ((k (make-key)))
                  (insert tree k (+ 1 (lookup tree k 0 before?)) before?))))
      ((= n count) tree)))

(define (summary tree)
  (list (height tree)
        (fold-tree (lambda (k v sum) (modulo (+ (* sum 31) v) 1000003)) 0 tree)))

(define (main)
  (let* ((count (read))
         (numbers (tally count (lambda () (random 20000)) <))
         (words (tally (quotient count 4) (lambda () (number->string (random 5000))) string<?)))
    (write (list (summary numbers) (summary words)))
    (newline)))

(main)
