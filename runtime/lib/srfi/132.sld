;; The sorting and merging of SRFI 132, to John Cowan's and Olin Shivers's specification.
;; Every sort is one stable merge sort. It works on copies, so an ordering that raises or escapes
;; leaves the caller's data as it was.
(define-library (srfi 132)
  (export list-sorted? list-sort list-stable-sort list-sort! list-stable-sort!
          list-merge list-merge!
          vector-sorted? vector-sort vector-stable-sort vector-sort! vector-stable-sort!
          vector-merge vector-merge!)
  (import (schemeopt primitives) (schemeopt syntax))
  (begin
    (define (check-ordering who less?)
      (unless (procedure? less?) (%fail-type who "a procedure" less?)))

    (define (check-list who items)
      (cond ((list? items))
            ((%circular-list? items) (%fail who "the list is circular" items))
            (else (%fail-type who "a list" items))))

    (define (size-of who items)
      (if (vector? items) (vector-length items) (%fail-type who "a vector" items)))

    (define (check-range who items start end)
      (let ((size (size-of who items)))
        (unless (and (%fixnum? start) (%fixnum? end) (<= 0 start end size))
          (%fail who "not a range of the vector" items start end))))

    ;;; The algorithms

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

    (define (insertion-sort! less? items start end)
      (do ((next (+ start 1) (+ next 1)))
          ((>= next end))
        (let ((item (vector-ref items next)))
          (let shift ((hole next))
            (cond ((and (> hole start) (less? item (vector-ref items (- hole 1))))
                   (vector-set! items hole (vector-ref items (- hole 1)))
                   (shift (- hole 1)))
                  (else (vector-set! items hole item)))))))

    (define longest-insertion-sort 6)

    ;; `target` and `spare` start with the same items, and swap roles at each level.
    (define (merge-sort! less? target spare start end)
      (if (<= (- end start) longest-insertion-sort)
          (insertion-sort! less? target start end)
          (let ((middle (quotient (+ start end) 2)))
            (merge-sort! less? spare target start middle)
            (merge-sort! less? spare target middle end)
            (merge-runs! less? target start spare start middle spare middle end))))

    (define (sort-fresh! less? items)
      (merge-sort! less? items (vector-copy items) 0 (vector-length items))
      items)

    ;;; Lists

    (define (list-sorted? less? items)
      (check-ordering 'list-sorted? less?)
      (check-list 'list-sorted? items)
      (or (null? items)
          (let walk ((previous (car items)) (rest (cdr items)))
            (or (null? rest)
                (and (not (less? (car rest) previous)) (walk (car rest) (cdr rest)))))))

    (define-syntax define-list-sorts
      (syntax-rules ()
        ((_ name ...)
         (begin
           (define (name less? items)
             (check-ordering 'name less?)
             (check-list 'name items)
             (vector->list (sort-fresh! less? (list->vector items))))
           ...))))

    (define-list-sorts list-sort list-stable-sort list-sort! list-stable-sort!)

    (define (check-merge who less? left right)
      (check-ordering who less?)
      (check-list who left)
      (check-list who right))

    (define (list-merge less? left right)
      (check-merge 'list-merge less? left right)
      (let merge ((left left) (right right))
        (cond ((null? left) right)
              ((null? right) left)
              ((less? (car right) (car left)) (cons (car right) (merge left (cdr right))))
              (else (cons (car left) (merge (cdr left) right))))))

    ;; Unlike the sorts, this is specified to reuse its arguments' pairs.
    (define (list-merge! less? left right)
      (check-merge 'list-merge! less? left right)
      (let ((head (cons #f '())))
        (let merge ((end head) (left left) (right right))
          (cond ((null? left) (set-cdr! end right))
                ((null? right) (set-cdr! end left))
                ((less? (car right) (car left))
                 (set-cdr! end right)
                 (merge right left (cdr right)))
                (else
                 (set-cdr! end left)
                 (merge left (cdr left) right))))
        (cdr head)))

    ;;; Vectors

    ;; The range may be left out, or just its end.
    (define-syntax define-on-range
      (syntax-rules ()
        ((_ (name less? items start end) body ...)
         (define name
           (case-lambda
             ((less? items) (name less? items 0 (size-of 'name items)))
             ((less? items start) (name less? items start (size-of 'name items)))
             ((less? items start end)
              (check-ordering 'name less?)
              (check-range 'name items start end)
              body ...))))))

    (define-on-range (vector-sorted? less? items start end)
      (let walk ((index (+ start 1)))
        (or (>= index end)
            (and (not (less? (vector-ref items index) (vector-ref items (- index 1))))
                 (walk (+ index 1))))))

    (define-on-range (vector-sort less? items start end)
      (sort-fresh! less? (vector-copy items start end)))

    (define-on-range (vector-stable-sort less? items start end)
      (sort-fresh! less? (vector-copy items start end)))

    (define-on-range (vector-sort! less? items start end)
      (vector-copy! items start (sort-fresh! less? (vector-copy items start end))))

    (define-on-range (vector-stable-sort! less? items start end)
      (vector-copy! items start (sort-fresh! less? (vector-copy items start end))))

    ;; Calls `merge` on the bounds of both vectors, with defaults for those not in `bounds`.
    (define (with-bounds who left right bounds merge)
      (define (bound index default)
        (if (< index (length bounds)) (list-ref bounds index) default))
      (when (> (length bounds) 4) (%fail who "too many bounds" bounds))
      (let ((left-start (bound 0 0))
            (left-end (bound 1 (size-of who left)))
            (right-start (bound 2 0))
            (right-end (bound 3 (size-of who right))))
        (check-range who left left-start left-end)
        (check-range who right right-start right-end)
        (merge (+ (- left-end left-start) (- right-end right-start))
               left-start left-end right-start right-end)))

    (define (vector-merge less? left right . bounds)
      (check-ordering 'vector-merge less?)
      (with-bounds 'vector-merge left right bounds
        (lambda (size left-start left-end right-start right-end)
          (let ((target (make-vector size)))
            (merge-runs! less? target 0 left left-start left-end right right-start right-end)
            target))))

    (define vector-merge!
      (case-lambda
        ((less? target left right) (vector-merge! less? target left right 0))
        ((less? target left right at . bounds)
         (check-ordering 'vector-merge! less?)
         (with-bounds 'vector-merge! left right bounds
           (lambda (size left-start left-end right-start right-end)
             (unless (%fixnum? at) (%fail-type 'vector-merge! "an index" at))
             (check-range 'vector-merge! target at (+ at size))
             (merge-runs! less? target at left left-start left-end
                          right right-start right-end))))))))
