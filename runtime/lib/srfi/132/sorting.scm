;;; Lists

(define (list-sorted? less? items)
  (check-procedures 'list-sorted? less?)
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
         (check-procedures 'name less?)
         (check-list 'name items)
         (vector->list (sort-fresh! less? (list->vector items))))
       ...))))

(define-list-sorts list-sort list-stable-sort list-sort! list-stable-sort!)

(define (check-merge who less? left right)
  (check-procedures who less?)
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
    ((_ (name related? items argument ...) (start end) body ...)
     (define-optional (name related? items argument ...) ((start 0) (end (vector-size 'name items)))
       (check-procedures 'name related?)
       (check-range 'name items start end)
       body ...))))

(define-on-range (vector-sorted? less? items) (start end)
  (let walk ((index (+ start 1)))
    (or (>= index end)
        (and (not (less? (vector-ref items index) (vector-ref items (- index 1))))
             (walk (+ index 1))))))

(define-on-range (vector-sort less? items) (start end)
  (sort-fresh! less? (vector-copy items start end)))

(define-on-range (vector-stable-sort less? items) (start end)
  (sort-fresh! less? (vector-copy items start end)))

(define-on-range (vector-sort! less? items) (start end)
  (vector-copy! items start (sort-fresh! less? (vector-copy items start end))))

(define-on-range (vector-stable-sort! less? items) (start end)
  (vector-copy! items start (sort-fresh! less? (vector-copy items start end))))

;; Calls `merge` on the bounds of both vectors, with defaults for those not in `bounds`.
(define (with-bounds who left right bounds merge)
  (define (bound index default)
    (if (< index (length bounds)) (list-ref bounds index) default))
  (when (> (length bounds) 4) (%fail who "too many bounds" bounds))
  (let ((left-start (bound 0 0))
        (left-end (bound 1 (vector-size who left)))
        (right-start (bound 2 0))
        (right-end (bound 3 (vector-size who right))))
    (check-range who left left-start left-end)
    (check-range who right right-start right-end)
    (merge (+ (- left-end left-start) (- right-end right-start))
           left-start left-end right-start right-end)))

(define (vector-merge less? left right . bounds)
  (check-procedures 'vector-merge less?)
  (with-bounds 'vector-merge left right bounds
    (lambda (size left-start left-end right-start right-end)
      (let ((target (make-vector size)))
        (merge-runs! less? target 0 left left-start left-end right right-start right-end)
        target))))

(define vector-merge!
  (case-lambda
    ((less? target left right) (vector-merge! less? target left right 0))
    ((less? target left right at . bounds)
     (check-procedures 'vector-merge! less?)
     (with-bounds 'vector-merge! left right bounds
       (lambda (size left-start left-end right-start right-end)
         (unless (%fixnum? at) (%fail-type 'vector-merge! "an index" at))
         (check-range 'vector-merge! target at (+ at size))
         (merge-runs! less? target at left left-start left-end
                      right right-start right-end))))))
