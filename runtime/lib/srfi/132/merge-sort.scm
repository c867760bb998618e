;; A stable merge sort that starts from the runs which the items already have. Sorted or reversed
;; items take one pass, and items in r runs take O(n log r) time.

;; Of two equal items, the left one goes first.
(define (merge-runs! less? target at left from left-end right index right-end)
  (cond ((= from left-end) (vector-copy! target at right index right-end))
        ((= index right-end) (vector-copy! target at left from left-end))
        (else
         (let merge ((at at)
                     (from from) (a (vector-ref left from))
                     (index index) (b (vector-ref right index)))
           (if (less? b a)
               (let ((index (+ index 1)))
                 (vector-set! target at b)
                 (if (< index right-end)
                     (merge (+ at 1) from a index (vector-ref right index))
                     (vector-copy! target (+ at 1) left from left-end)))
               (let ((from (+ from 1)))
                 (vector-set! target at a)
                 (if (< from left-end)
                     (merge (+ at 1) from (vector-ref left from) index b)
                     (vector-copy! target (+ at 1) right index right-end))))))))

(define shortest-run 6)

;; Sorts from `start` to `end`, where the items before `sorted` are already in order.
(define (insertion-sort! less? items start sorted end)
  (do ((next sorted (+ next 1)))
      ((>= next end))
    (let ((item (vector-ref items next)))
      (let shift ((hole next))
        (cond ((and (> hole start) (less? item (vector-ref items (- hole 1))))
               (vector-set! items hole (vector-ref items (- hole 1)))
               (shift (- hole 1)))
              (else (vector-set! items hole item)))))))

;; The end of the run at `start`, which has two items or more. A falling run is reversed. It must
;; fall strictly, or equal items would change places.
(define (natural-run! less? items start)
  (let ((falling? (less? (vector-ref items (+ start 1)) (vector-ref items start))))
    (let extend ((end (+ start 2)))
      (if (and (< end (vector-length items))
               (if (less? (vector-ref items end) (vector-ref items (- end 1)))
                   falling?
                   (not falling?)))
          (extend (+ end 1))
          (begin
            (when falling? (vector-reverse! items start end))
            end)))))

;; Arranges the items in rising runs. The result holds each run's start, and then the last one's end.
(define (make-runs! less? items)
  (let ((size (vector-length items)))
    (let next ((start 0) (starts '()))
      (if (= start size)
          (list->vector (reverse (cons size starts)))
          (let* ((sorted (if (= (+ start 1) size) size (natural-run! less? items start)))
                 (end (max sorted (min size (+ start shortest-run)))))
            (insertion-sort! less? items start sorted end)
            (next end (cons start starts)))))))

;; The index of the bound between `low` and `high` that is nearest to the middle item, as in Munro
;; and Wild's peeksort. So a long run takes part in few merges.
(define (middle-bound bounds low high)
  (let ((twice-middle (+ (vector-ref bounds low) (vector-ref bounds high))))
    (do ((index (+ low 1) (+ index 1)))
        ((or (= (+ index 1) high)
             (>= (+ (vector-ref bounds index) (vector-ref bounds (+ index 1))) twice-middle))
         index))))

;; Merges the runs between two bounds into `target`. It and `spare` start with the same items, and
;; swap roles at each level.
(define (merge-all! less? target spare bounds low high)
  (when (> (- high low) 1)
    (let* ((split (middle-bound bounds low high))
           (start (vector-ref bounds low))
           (middle (vector-ref bounds split)))
      (merge-all! less? spare target bounds low split)
      (merge-all! less? spare target bounds split high)
      (merge-runs! less? target start spare start middle spare middle (vector-ref bounds high)))))

(define (sort-fresh! less? items)
  (if (<= (vector-length items) shortest-run)
      (insertion-sort! less? items 0 1 (vector-length items))
      (let* ((bounds (make-runs! less? items))
             (runs (- (vector-length bounds) 1)))
        (when (> runs 1) (merge-all! less? items (vector-copy items) bounds 0 runs))))
  items)
