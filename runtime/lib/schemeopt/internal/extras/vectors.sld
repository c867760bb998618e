;; MIT Scheme's procedures on vectors.
(define-library (schemeopt internal extras vectors)
  (export make-initialized-vector build-vector subvector vector-head vector-tail vector-grow)
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments))
  (begin
    (define (tabulate who size item-at)
      (check-count who size)
      (check-procedures who item-at)
      (do ((items (make-vector size)) (index 0 (+ index 1)))
          ((= index size) items)
        (vector-set! items index (item-at index))))

    (define (make-initialized-vector size item-at) (tabulate 'make-initialized-vector size item-at))
    (define (build-vector size item-at) (tabulate 'build-vector size item-at))

    (define (copy-range who items start end)
      (check-range who items start end)
      (vector-copy items start end))

    (define (subvector items start end) (copy-range 'subvector items start end))
    (define (vector-head items end) (copy-range 'vector-head items 0 end))

    (define (vector-tail items start)
      (copy-range 'vector-tail items start (vector-size 'vector-tail items)))

    (define (vector-grow items size)
      (check-count 'vector-grow size)
      (when (< size (vector-size 'vector-grow items))
        (%fail 'vector-grow "the new size is smaller than the old" items size))
      (let ((grown (make-vector size)))
        (vector-copy! grown 0 items)
        grown))))
