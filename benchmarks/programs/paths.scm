;; Finds shortest paths in a random road network with Dijkstra's algorithm and a binary heap.
(import (scheme base) (scheme read) (scheme write))

(define seed 1)

(define (random n)
  (set! seed (modulo (* seed 48271) 2147483647))
  (modulo seed n))

(define-record-type heap
  (raw-heap keys items size)
  heap?
  (keys heap-keys)
  (items heap-items)
  (size heap-size set-heap-size!))

(define (make-heap capacity)
  (raw-heap (make-vector capacity 0) (make-vector capacity 0) 0))

(define (place! h i key item)
  (vector-set! (heap-keys h) i key)
  (vector-set! (heap-items h) i item))

(define (move! h from to)
  (place! h to (vector-ref (heap-keys h) from) (vector-ref (heap-items h) from)))

(define (heap-insert! h key item)
  (let rise ((i (heap-size h)))
    (let ((parent (quotient (- i 1) 2)))
      (cond ((and (> i 0) (< key (vector-ref (heap-keys h) parent)))
             (move! h parent i)
             (rise parent))
            (else (place! h i key item)))))
  (set-heap-size! h (+ (heap-size h) 1)))

(define (heap-pop! h)
  (let* ((keys (heap-keys h))
         (least (vector-ref keys 0))
         (first (vector-ref (heap-items h) 0))
         (size (- (heap-size h) 1))
         (key (vector-ref keys size)))
    (set-heap-size! h size)
    (let sink ((i 0))
      (let* ((left (+ (* 2 i) 1))
             (child (if (and (< (+ left 1) size)
                             (< (vector-ref keys (+ left 1)) (vector-ref keys left)))
                        (+ left 1)
                        left)))
        (cond ((and (< child size) (< (vector-ref keys child) key))
               (move! h child i)
               (sink child))
              (else (move! h size i)))))
    (values least first)))

;; Each town has a list of (neighbour . distance).
(define (make-network towns roads)
  (let ((network (make-vector towns '())))
    (do ((from 0 (+ from 1)))
        ((= from towns) network)
      (do ((n 0 (+ n 1)))
          ((= n roads))
        (let* ((to (modulo (+ from (random 200)) towns))
               (road (cons to (+ 1 (random 1000)))))
          (vector-set! network from (cons road (vector-ref network from))))))))

(define (farthest network start capacity)
  (let ((best (make-vector (vector-length network) #f))
        (frontier (make-heap capacity)))
    (heap-insert! frontier 0 start)
    (let visit ((longest 0))
      (if (zero? (heap-size frontier))
          longest
          (let-values (((distance town) (heap-pop! frontier)))
            (cond ((vector-ref best town) (visit longest))
                  (else
                   (vector-set! best town distance)
                   (for-each (lambda (road)
                               (unless (vector-ref best (car road))
                                 (heap-insert! frontier (+ distance (cdr road)) (car road))))
                             (vector-ref network town))
                   (visit distance))))))))

(define (main)
  (let* ((towns (read))
         (starts (read))
         (network (make-network towns 6)))
    (do ((start 0 (+ start 1))
         (total 0 (+ total (farthest network start (* 6 towns)))))
        ((= start starts) (write total) (newline)))))

(main)
