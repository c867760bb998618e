;; SRFI 133, the vector library, to John Cowan's and Taylor Campbell's specification.
(define-library (srfi 133)
  (export
   ;; These are R7RS's.
   make-vector vector vector-copy vector-append vector? vector-ref vector-length vector-map
   vector-for-each vector-set! vector-fill! vector-copy! vector->list list->vector
   vector->string string->vector

   vector-unfold vector-unfold-right vector-reverse-copy vector-concatenate vector-append-subvectors
   vector-empty? vector= vector-fold vector-fold-right vector-map! vector-count vector-cumulate
   vector-index vector-index-right vector-skip vector-skip-right vector-binary-search
   vector-any vector-every vector-partition
   vector-swap! vector-reverse! vector-reverse-copy! vector-unfold! vector-unfold-right!
   reverse-vector->list reverse-list->vector)
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments))
  (begin
    ;;; Unfolding

    ;; Sets `count` items, from index `first` in steps of `step`.
    (define (unfold! make items first step count seeds)
      (let ((stop (+ first (* step count))))
        (cond ((null? seeds)
               (do ((index first (+ index step))) ((= index stop))
                 (vector-set! items index (make index))))
              ((null? (cdr seeds))
               (let next ((index first) (seed (car seeds)))
                 (unless (= index stop)
                   (let-values (((item seed) (make index seed)))
                     (vector-set! items index item)
                     (next (+ index step) seed)))))
              (else
               (let next ((index first) (seeds seeds))
                 (unless (= index stop)
                   (let-values (((item . seeds) (apply make index seeds)))
                     (vector-set! items index item)
                     (next (+ index step) seeds))))))))

    (define (unfold-new who make size first step seeds)
      (check-procedures who make)
      (let ((items (make-vector size)))
        (unfold! make items first step size seeds)
        items))

    (define (vector-unfold make size . seeds)
      (check-count 'vector-unfold size)
      (unfold-new 'vector-unfold make size 0 1 seeds))

    (define (vector-unfold-right make size . seeds)
      (check-count 'vector-unfold-right size)
      (unfold-new 'vector-unfold-right make size (- size 1) -1 seeds))

    (define (vector-unfold! make items start end . seeds)
      (check-procedures 'vector-unfold! make)
      (check-range 'vector-unfold! items start end)
      (unfold! make items start 1 (- end start) seeds))

    (define (vector-unfold-right! make items start end . seeds)
      (check-procedures 'vector-unfold-right! make)
      (check-range 'vector-unfold-right! items start end)
      (unfold! make items (- end 1) -1 (- end start) seeds))

    ;;; Joining and reversing

    (define (vector-concatenate vectors)
      (check-list 'vector-concatenate vectors)
      (for-each (lambda (items) (vector-size 'vector-concatenate items)) vectors)
      (%concatenate-vectors vectors))

    (define (vector-append-subvectors . ranges)
      (%concatenate-vectors
       (let copy ((rest ranges))
         (cond ((null? rest) '())
               ((and (pair? (cdr rest)) (pair? (cddr rest)))
                (check-range 'vector-append-subvectors (car rest) (cadr rest) (caddr rest))
                (cons (vector-copy (car rest) (cadr rest) (caddr rest)) (copy (cdddr rest))))
               (else (%fail 'vector-append-subvectors "a vector lacks its range" (car rest)))))))

    (define (swap! items i j)
      (let ((item (vector-ref items i)))
        (vector-set! items i (vector-ref items j))
        (vector-set! items j item)))

    (define (check-index who items index)
      (unless (and (%fixnum? index) (< -1 index (vector-size who items)))
        (%fail who "index out of range" items index)))

    (define (vector-swap! items i j)
      (check-index 'vector-swap! items i)
      (check-index 'vector-swap! items j)
      (swap! items i j))

    (define (reverse-range! items start end)
      (do ((low start (+ low 1)) (high (- end 1) (- high 1)))
          ((>= low high))
        (swap! items low high)))

    (define-syntax define-on-range
      (syntax-rules ()
        ((_ (name argument ...) (items start end) body ...)
         (define-optional (name argument ... items) ((start 0) (end (vector-size 'name items)))
           (check-range 'name items start end)
           body ...))))

    (define-on-range (vector-reverse!) (items start end)
      (reverse-range! items start end))

    (define-on-range (vector-reverse-copy) (items start end)
      (let ((copy (vector-copy items start end)))
        (reverse-range! copy 0 (- end start))
        copy))

    ;; Copying first makes it right for ranges that overlap.
    (define-on-range (vector-reverse-copy! target at) (items start end)
      (check-count 'vector-reverse-copy! at)
      (let ((target-end (+ at (- end start))))
        (check-range 'vector-reverse-copy! target at target-end)
        (vector-copy! target at items start end)
        (reverse-range! target at target-end)))

    (define-on-range (reverse-vector->list) (items start end)
      (do ((index start (+ index 1))
           (result '() (cons (vector-ref items index) result)))
          ((>= index end) result)))

    (define (reverse-list->vector items)
      (check-list 'reverse-list->vector items)
      (let ((result (list->vector items)))
        (reverse-range! result 0 (vector-length result))
        result))

    ;;; Going across one vector or several

    (define (shortest who vectors)
      (let ((size (vector-size who (car vectors))))
        (if (null? (cdr vectors)) size (min size (shortest who (cdr vectors))))))

    (define (items-at index vectors)
      (map (lambda (items) (vector-ref items index)) vectors))

    ;; Defines (name procedure argument ... first other ...), with clauses of their own for one and
    ;; for two vectors. In `body`, `size` is the shortest length, and (call index state ...) calls
    ;; the procedure on the states and then on each vector's item.
    (define-syntax define-across
      (syntax-rules ()
        ((_ (name (call state ...) argument ... first) size body)
         (define name
           (case-lambda
             ((procedure argument ... first)
              (check-procedures 'name procedure)
              (let ((size (vector-size 'name first))
                    (call (lambda (index state ...)
                            (procedure state ... (vector-ref first index)))))
                body))
             ((procedure argument ... first second)
              (check-procedures 'name procedure)
              (let ((size (min (vector-size 'name first) (vector-size 'name second)))
                    (call (lambda (index state ...)
                            (procedure state ...
                                       (vector-ref first index) (vector-ref second index)))))
                body))
             ((procedure argument ... first . others)
              (check-procedures 'name procedure)
              (let ((size (shortest 'name (cons first others)))
                    (call (lambda (index state ...)
                            (apply procedure state ... (items-at index (cons first others))))))
                body)))))))

    (define-across (vector-fold (combine state) initial items) size
      (do ((index 0 (+ index 1)) (result initial (combine index result)))
          ((>= index size) result)))

    (define-across (vector-fold-right (combine state) initial items) size
      (do ((index (- size 1) (- index 1)) (result initial (combine index result)))
          ((< index 0) result)))

    (define-across (vector-map! (transform) items) size
      (do ((index 0 (+ index 1))) ((>= index size))
        (vector-set! items index (transform index))))

    (define-across (vector-count (holds?) items) size
      (do ((index 0 (+ index 1)) (count 0 (if (holds? index) (+ count 1) count)))
          ((>= index size) count)))

    (define-across (vector-index (holds?) items) size
      (let search ((index 0))
        (and (< index size) (if (holds? index) index (search (+ index 1))))))

    (define-across (vector-skip (holds?) items) size
      (let search ((index 0))
        (and (< index size) (if (holds? index) (search (+ index 1)) index))))

    (define-across (vector-index-right (holds?) items) size
      (let search ((index (- size 1)))
        (and (>= index 0) (if (holds? index) index (search (- index 1))))))

    (define-across (vector-skip-right (holds?) items) size
      (let search ((index (- size 1)))
        (and (>= index 0) (if (holds? index) (search (- index 1)) index))))

    ;; In these two, the call on the last items is a tail call.
    (define-across (vector-any (holds?) items) size
      (and (> size 0)
           (let search ((index 0))
             (if (< index (- size 1)) (or (holds? index) (search (+ index 1))) (holds? index)))))

    (define-across (vector-every (holds?) items) size
      (or (= size 0)
          (let search ((index 0))
            (if (< index (- size 1)) (and (holds? index) (search (+ index 1))) (holds? index)))))

    ;;; The rest

    (define (vector-empty? items) (= (vector-size 'vector-empty? items) 0))

    (define (vector= same? . vectors)
      (check-procedures 'vector= same?)
      (for-each (lambda (items) (vector-size 'vector= items)) vectors)
      (or (null? vectors)
          (let compare ((left (car vectors)) (rest (cdr vectors)))
            (or (null? rest)
                (and (= (vector-length left) (vector-length (car rest)))
                     (vector-every same? left (car rest))
                     (compare (car rest) (cdr rest)))))))

    (define (vector-cumulate combine initial items)
      (check-procedures 'vector-cumulate combine)
      (let ((results (make-vector (vector-size 'vector-cumulate items))))
        (let next ((index 0) (previous initial))
          (if (< index (vector-length results))
              (let ((result (combine previous (vector-ref items index))))
                (vector-set! results index result)
                (next (+ index 1) result))
              results))))

    (define (vector-binary-search items key compare)
      (check-procedures 'vector-binary-search compare)
      (let search ((start 0) (end (vector-size 'vector-binary-search items)))
        (and (< start end)
             (let* ((middle (quotient (+ start end) 2))
                    (order (compare (vector-ref items middle) key)))
               (check-type 'vector-binary-search real? "a real number from the comparison" order)
               (cond ((negative? order) (search (+ middle 1) end))
                     ((positive? order) (search start middle))
                     (else middle))))))

    ;; The items that fail are gathered from the end backwards, and then turned round.
    (define (vector-partition holds? items)
      (check-procedures 'vector-partition holds?)
      (let* ((size (vector-size 'vector-partition items))
             (result (make-vector size)))
        (let next ((index 0) (count 0))
          (if (< index size)
              (let ((item (vector-ref items index)))
                (cond ((holds? item)
                       (vector-set! result count item)
                       (next (+ index 1) (+ count 1)))
                      (else
                       (vector-set! result (- size 1 (- index count)) item)
                       (next (+ index 1) count))))
              (begin
                (reverse-range! result count size)
                (values result count))))))))
