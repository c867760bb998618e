;; Generators from generators. None calls its source until it is called itself.

;; Evaluates `body` with the source's next item. At the end, gives `ended` or an end of file.
(define-syntax with-next
  (syntax-rules ()
    ((_ (item source) body) (with-next (item source) body (eof-object)))
    ((_ (item source) body ended) (let ((item (source))) (if (eof-object? item) ended body)))))

(define (check-generators who sources)
  (for-each (lambda (source) (check-procedures who source)) sources))

;; A generator of lists, with an item from each source.
(define (zip who sources)
  (check-generators who sources)
  (lambda ()
    (let gather ((rest sources) (items '()))
      (if (null? rest)
          (reverse items)
          (with-next (item (car rest)) (gather (cdr rest) (cons item items)))))))

(define (gcons* first . others)
  (let ((rest (cons first others)))
    (check-procedures 'gcons* (list-ref rest (length others)))
    (lambda ()
      (let ((item (car rest)))
        (if (null? (cdr rest)) (item) (begin (set! rest (cdr rest)) item))))))

(define (gappend . sources)
  (check-generators 'gappend sources)
  (lambda ()
    (let next ()
      (if (null? sources)
          (eof-object)
          (with-next (item (car sources)) item (begin (set! sources (cdr sources)) (next)))))))

(define (gflatten source)
  (check-procedures 'gflatten source)
  (let ((items '()))
    (lambda ()
      (let next ()
        (if (more? 'gflatten items)
            (let ((item (car items)))
              (set! items (cdr items))
              item)
            (with-next (more source) (begin (set! items more) (next))))))))

;; `fill` completes a last group that is short, which it is given backwards.
(define (groups source size fill)
  (check-procedures 'ggroup source)
  (unless (and (%fixnum? size) (> size 0)) (%fail-type 'ggroup "a positive exact integer" size))
  (lambda ()
    (let gather ((items '()) (missing size))
      (if (= missing 0)
          (reverse items)
          (with-next (item source)
            (gather (cons item items) (- missing 1))
            (if (null? items) (eof-object) (reverse (fill items missing))))))))

(define ggroup
  (case-lambda
    ((source size) (groups source size (lambda (items missing) items)))
    ((source size padding)
     (groups source size (lambda (items missing) (append (make-list missing padding) items))))))

(define (merge-two less? left right)
  (let ((a #f) (b #f) (has-a? #f) (has-b? #f))
    (lambda ()
      (unless has-a? (set! a (left)) (set! has-a? #t))
      (unless has-b? (set! b (right)) (set! has-b? #t))
      (cond ((and (not (eof-object? b)) (or (eof-object? a) (less? b a))) (set! has-b? #f) b)
            (else (set! has-a? (eof-object? a)) a)))))

;; A balanced tree of merges takes about log n comparisons for each item.
(define (gmerge less? first . others)
  (check-generators 'gmerge (cons less? (cons first others)))
  (let merge ((sources (cons first others)) (count (+ (length others) 1)))
    (if (= count 1)
        (car sources)
        (let ((half (quotient count 2)))
          (merge-two less? (merge sources half) (merge (list-tail sources half) (- count half)))))))

(define (map-one transform source) (lambda () (with-next (item source) (transform item))))

(define gmap
  (case-lambda
    ((transform source)
     (check-procedures 'gmap transform source)
     (map-one transform source))
    ((transform source . others)
     (check-procedures 'gmap transform)
     (map-one (lambda (items) (apply transform items)) (zip 'gmap (cons source others))))))

(define (gcombine combine seed source . others)
  (check-procedures 'gcombine combine)
  (map-one (lambda (items)
             (let-values (((item next-seed) (apply combine (append items (list seed)))))
               (set! seed next-seed)
               item))
           (zip 'gcombine (cons source others))))

(define (keeping keep? source)
  (lambda () (let next () (with-next (item source) (if (keep? item) item (next))))))

(define (gfilter keep? source)
  (check-procedures 'gfilter keep? source)
  (keeping keep? source))

(define (gremove drop? source)
  (check-procedures 'gremove drop? source)
  (keeping (lambda (item) (not (drop? item))) source))

(define (gstate-filter judge state source)
  (check-procedures 'gstate-filter judge source)
  (keeping (lambda (item)
             (let-values (((keep? next-state) (judge item state)))
               (set! state next-state)
               keep?))
           source))

(define-optional (gdelete unwanted source) ((same? equal?))
  (check-procedures 'gdelete source same?)
  (keeping (lambda (item) (not (same? unwanted item))) source))

(define-optional (gdelete-neighbor-dups source) ((same? equal?))
  (check-procedures 'gdelete-neighbor-dups source same?)
  (let ((previous (eof-object)))
    (keeping (lambda (item)
               (and (or (eof-object? previous) (not (same? previous item)))
                    (begin (set! previous item) #t)))
             source)))

(define (gdrop source count)
  (check-procedures 'gdrop source)
  (check-count 'gdrop count)
  (keeping (lambda (item) (or (= count 0) (begin (set! count (- count 1)) #f))) source))

(define (gdrop-while drop? source)
  (check-procedures 'gdrop-while drop? source)
  (let ((dropping? #t))
    (keeping (lambda (item)
               (when dropping? (set! dropping? (drop? item)))
               (not dropping?))
             source)))

(define-optional (gtake source count) ((padding (eof-object)))
  (check-procedures 'gtake source)
  (check-count 'gtake count)
  (lambda ()
    (if (> count 0)
        (begin (set! count (- count 1)) (with-next (item source) item padding))
        (eof-object))))

(define (gtake-while keep? source)
  (check-procedures 'gtake-while keep? source)
  (let ((done? #f))
    (lambda ()
      (if done?
          (eof-object)
          (with-next (item source) (if (keep? item) item (begin (set! done? #t) (eof-object))))))))

(define (gindex source indexes)
  (check-procedures 'gindex source indexes)
  (let ((position 0))
    (lambda ()
      (with-next (index indexes)
        (begin
          (check-count 'gindex index)
          (when (< index position) (%fail 'gindex "the indexes do not increase" index))
          (let next ()
            (set! position (+ position 1))
            (with-next (item source) (if (> position index) item (next)))))))))

(define (gselect source choices)
  (check-procedures 'gselect source choices)
  (lambda ()
    (let next () (with-next (item source) (with-next (chosen? choices) (if chosen? item (next)))))))
