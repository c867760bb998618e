;;; Deleting duplicates. An item is compared with the last one that was kept.

(define (unlink-duplicates! same? items)
  (when (pair? items)
    (let walk ((kept items) (rest (cdr items)))
      (cond ((null? rest) (set-cdr! kept rest))
            ((same? (car kept) (car rest)) (walk kept (cdr rest)))
            (else
             (set-cdr! kept rest)
             (walk rest (cdr rest))))))
  items)

(define (list-delete-neighbor-dups same? items)
  (check-procedures 'list-delete-neighbor-dups same?)
  (check-list 'list-delete-neighbor-dups items)
  (unlink-duplicates! same? (list-copy items)))

(define (list-delete-neighbor-dups! same? items)
  (check-procedures 'list-delete-neighbor-dups! same?)
  (check-list 'list-delete-neighbor-dups! items)
  (unlink-duplicates! same? items))

;; Returns the end of the items that are kept.
(define (pack-distinct! same? items start end)
  (let pack ((from start) (to start))
    (cond ((= from end) to)
          ((and (> to start) (same? (vector-ref items (- to 1)) (vector-ref items from)))
           (pack (+ from 1) to))
          (else
           (vector-set! items to (vector-ref items from))
           (pack (+ from 1) (+ to 1))))))

(define-on-range (vector-delete-neighbor-dups same? items) (start end)
  (let ((copy (vector-copy items start end)))
    (vector-copy copy 0 (pack-distinct! same? copy 0 (- end start)))))

(define-on-range (vector-delete-neighbor-dups! same? items) (start end)
  (pack-distinct! same? items start end))

;;; Selection

(define (median-of-three less? a b c)
  (if (less? a b)
      (cond ((less? b c) b) ((less? a c) c) (else a))
      (cond ((less? a c) a) ((less? b c) c) (else b))))

;; Moves to `index` the item that sorting would put there, with none greater before it and none less
;; after it. This is Hoare's quickselect. If its pivots are poor for too long, the rest is sorted.
(define (select! less? items index start end)
  (let narrow ((start start) (end end) (tries (* 2 (integer-length (- end start)))))
    (if (= tries 0)
        (vector-copy! items start (sort-fresh! less? (vector-copy items start end)))
        (let* ((quarter (quotient (- end start) 4))
               (pivot (median-of-three less?
                                       (vector-ref items (+ start quarter))
                                       (vector-ref items (quotient (+ start end) 2))
                                       (vector-ref items (- end quarter 1)))))
          ;; Items before `low` are less than the pivot, and those from `high` on are greater.
          (let partition ((low start) (next start) (high end))
            (cond ((= next high)
                   (cond ((< index low) (narrow start low (- tries 1)))
                         ((>= index high) (narrow high end (- tries 1)))))
                  ((less? (vector-ref items next) pivot)
                   (vector-swap! items low next)
                   (partition (+ low 1) (+ next 1) high))
                  ((less? pivot (vector-ref items next))
                   (vector-swap! items next (- high 1))
                   (partition low next (- high 1)))
                  (else (partition low (+ next 1) high)))))))
  (vector-ref items index))

(define (check-rank who rank most)
  (check-count who rank)
  (when (> rank most) (%fail who "the range has too few elements" rank)))

(define-on-range (vector-select! less? items rank) (start end)
  (check-rank 'vector-select! rank (- end start 1))
  (select! less? items (+ start rank) start end))

(define-on-range (vector-separate! less? items count) (start end)
  (check-rank 'vector-separate! count (- end start))
  (when (< (+ start count) end) (select! less? items (+ start count) start end))
  (if #f #f))

(define (average a b) (/ (+ a b) 2))

;; (item-at rank end) is the item of that rank among those before `end`.
(define (median size item-at empty mean)
  (if (= size 0)
      empty
      (let* ((half (quotient size 2))
             (upper (item-at half size)))
        (if (odd? size) upper (mean (item-at (- half 1) half) upper)))))

(define-optional (vector-find-median less? items empty) ((mean average))
  (check-procedures 'vector-find-median less? mean)
  (let* ((size (vector-size 'vector-find-median items))
         (copy (vector-copy items)))
    (median size (lambda (rank end) (select! less? copy rank 0 end)) empty mean)))

(define-optional (vector-find-median! less? items empty) ((mean average))
  (check-procedures 'vector-find-median! less? mean)
  (let ((size (vector-size 'vector-find-median! items)))
    (vector-sort! less? items)
    (median size (lambda (rank end) (vector-ref items rank)) empty mean)))
