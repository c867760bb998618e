;; The backtracker. It walks the graph depth first, and notes what it saves in a *trail*: a list
;; of (slot . place), latest first.
;;
;; What a split leads to at a place does not depend on how it was reached, unless the pattern refers
;; back. So once the walk has done more work than the length of the text explains, it keeps a *memo*
;; of those outcomes, and from then on tries each split only once at each place. The memo serves
;; all the searches of one fold.

;; The state of the searches for one regexp in one span of text.
(define-record-type searcher
  (make-searcher regexp text start end origin work memo by-dfa? resume best)
  searcher?
  (regexp searcher-regexp)
  (text searcher-text)
  (start searcher-start)
  (end searcher-end)
  ;; Where the searches began, and the steps that they have taken that may have been in vain.
  (origin searcher-origin)
  (work searcher-work set-searcher-work!)
  (memo searcher-memo set-searcher-memo!)
  (by-dfa? searcher-by-dfa? set-searcher-by-dfa!)
  ;; The end of the last match that the backtracker found.
  (resume searcher-resume set-searcher-resume!)
  ;; The trail of the longest match so far.
  (best searcher-best set-searcher-best!))

(define (new-searcher re text start end origin)
  (make-searcher re text start end origin 0 #f (and (regexp-whole re) #t) origin #f))

;; Counts the steps, and tells whether they are still in proportion to the text before `at`.
(define (affordable? searcher steps at)
  (let ((work (+ (as-fixnum (searcher-work searcher)) (as-fixnum steps))))
    (set-searcher-work! searcher work)
    (< work (+ 256 (* 16 (- (as-fixnum at) (as-fixnum (searcher-origin searcher))))))))

;; The memo. Each place has a row of two bits for each mark, and rows come in pages, made on demand.
;; Pages before and after the origin alternate in one vector.

(define page-rows 64)
(define tried 1)
(define succeeded 2)

(define (row-size searcher) (quotient (+ (regexp-marks (searcher-regexp searcher)) 3) 4))

(define (row-start searcher at)
  (* (row-size searcher) (modulo (- at (searcher-origin searcher)) page-rows)))

(define (memo-page searcher at)
  (let* ((distance (floor-quotient (- at (searcher-origin searcher)) page-rows))
         (index (if (< distance 0) (- -1 (* 2 distance)) (* 2 distance)))
         (pages (searcher-memo searcher)))
    (cond ((>= index (vector-length pages))
           (set-searcher-memo! searcher (doubled pages #f))
           (memo-page searcher at))
          ((vector-ref pages index))
          (else (vector-set! pages index (make-bytevector (* page-rows (row-size searcher)) 0))
                (vector-ref pages index)))))

;; Adds `outcome` to the bits of a mark at a place, and gives what they were.
(define (remember! searcher mark at outcome)
  (let* ((page (memo-page searcher at))
         (index (+ (row-start searcher at) (quotient mark 4)))
         (shift (* 2 (remainder mark 4)))
         (byte (bytevector-u8-ref page index)))
    (bytevector-u8-set! page index (bitwise-ior byte (arithmetic-shift outcome shift)))
    (bitwise-and (arithmetic-shift byte (- shift)) 3)))

(define (forget-place! searcher at)
  (let ((page (memo-page searcher at)) (start (row-start searcher at)))
    (do ((i 0 (+ i 1)))
        ((>= i (row-size searcher)))
      (bytevector-u8-set! page (+ start i) 0))))

;; A split's *choices* say, for each class of the coming character, which of its ways could go on.
;; Most often one alone can, and then there is nothing to come back to.

(define by-next 1)
(define by-other 2)
(define by-both 3)
(define by-neither 4)
;; Only `next` can, and it consumes the character and returns to this split.
(define by-looping 5)

(define (choice alphabet split c)
  (let* ((choices (node-datum split))
         (known (if (bytevector? choices) (bytevector-u8-ref choices (class-of alphabet c)) 0)))
    (if (= known 0) (learn-choice! alphabet split c) known)))

(define (learn-choice! alphabet split c)
  (let* ((next (node-next split))
         (other? (could-go-on? alphabet (node-other split) c))
         (way (cond ((not (could-go-on? alphabet next c)) (if other? by-other by-neither))
                    (other? by-both)
                    ((and (eq? (node-kind next) 'take) (eq? (node-next next) split)
                          (not (eq? (node-side split) 'behind)))
                     by-looping)
                    (else by-next))))
    (unless (node-datum split) (set-node-datum! split (make-bytevector (alphabet-size alphabet) 0)))
    (bytevector-u8-set! (node-datum split) (class-of alphabet c) way)
    way))

(define (could-go-on? alphabet node c)
  (case (node-kind node)
    ((take) (takes? node c))
    ((split) (not (= (choice alphabet node c) by-neither)))
    ((accept backref) #t)
    (else (could-go-on? alphabet (node-next node) c))))

;; The span that the first of the groups to have matched last matched, as a pair, or #f.
(define (span-in-trail groups trail)
  (and (pair? groups)
       (let find ((rest trail))
         (cond ((null? rest) (span-in-trail (cdr groups) trail))
               ((eqv? (caar rest) (+ (* 2 (car groups)) 1))
                (let ((opened (cdr (assv (* 2 (car groups)) rest))))
                  (cons (min opened (cdar rest)) (max opened (cdar rest)))))
               (else (find (cdr rest)))))))

;; Walks from `entry` at `from`, and gives the trail of a match, or #f. Its first item is slot 1,
;; the match's end. That must be `goal`, unless that is #f.
(define (backtrack searcher entry from goal)
  (define re (searcher-regexp searcher))
  (define text (checked-string 'regexp (searcher-text searcher)))
  (define start (as-fixnum (searcher-start searcher)))
  (define end (as-fixnum (searcher-end searcher)))
  (define alphabet (regexp-alphabet re))
  (define limit (as-fixnum (or goal end)))

  (define (char-before at) (and (> at start) (string-ref text (- at 1))))
  (define (char-after at) (and (< at end) (string-ref text at)))
  (define (backward? node) (eq? (node-side node) 'behind))

  (define (walk node at trail)
    (assume-fixnums at)
    (case (node-kind node)
      ((take) (if (backward? node)
                  (and (takes? node (char-before at)) (walk (node-next node) (- at 1) trail))
                  (and (takes? node (char-after at)) (walk (node-next node) (+ at 1) trail))))
      ((split) (cond ((and (> at limit) (not (node-side node))) #f)
                     ((not (node-mark node)) (branch node at trail))
                     ((searcher-memo searcher) (branch-once node at trail))
                     (else (let ((later (skip-loop node at)))
                             (unless (or (affordable? searcher (+ (- later at) 1) later)
                                         (regexp-refers-back? re))
                               (set-searcher-memo! searcher (vector #f)))
                             (branch node later trail)))))
      ((save) (walk (node-next node) at (cons (cons (node-datum node) at) trail)))
      ((assert) (and (assertion-holds? node (char-before at) (char-after at))
                     (walk (node-next node) at trail)))
      ((look) (look node at trail))
      ((backref) (refer-back node at trail))
      (else (if (node-side node) trail (accept at (cons (cons 1 at) trail))))))

  (define (skip-loop split at)
    (let ((choices (node-datum split)))
      (if (and (bytevector? choices) (eq? (node-next (node-next split)) split))
          (skip-classes alphabet choices by-looping text at (if (node-side split) end limit))
          at)))

  (define (branch split at trail)
    (let ((way (choice alphabet split (if (backward? split) (char-before at) (char-after at)))))
      (cond ((= way by-other) (walk-chosen (node-other split) at trail))
            ((= way by-both)
             (or (walk (node-next split) at trail) (walk (node-other split) at trail)))
            ((= way by-neither) #f)
            (else (walk-chosen (node-next split) at trail)))))

  ;; If the node takes a character, the choice has shown that it takes this one.
  (define (walk-chosen node at trail)
    (if (eq? (node-kind node) 'take)
        (walk (node-next node) (if (backward? node) (- at 1) (+ at 1)) trail)
        (walk node at trail)))

  ;; A look is asked at many places, so its successes must be remembered as well as its failures.
  (define (branch-once split at trail)
    (let ((known (remember! searcher (node-mark split) at tried)))
      (cond ((> known 0) (and (> known tried) trail))
            ((not (node-side split)) (branch split at trail))
            (else (let ((found (branch split at trail)))
                    (when found (remember! searcher (node-mark split) at succeeded))
                    found)))))

  ;; A remembered success has no trail. So the trail gets the look itself, for `fill-slots!`.
  (define (look node at trail)
    (let* ((datum (node-datum node)) (found (walk (cadr datum) at trail)))
      (cond ((not (car datum)) (and (not found) (walk (node-next node) at trail)))
            ((not found) #f)
            ((regexp-refers-back? re) (walk (node-next node) at found))
            ((list-ref datum 2) (walk (node-next node) at (cons (cons (cadr datum) at) trail)))
            (else (walk (node-next node) at trail)))))

  (define (refer-back node at trail)
    (define datum (node-datum node))
    (define (folded c)
      (if (and (cadr datum) (or (char<? c #\x80) (not (list-ref datum 2)))) (char-foldcase c) c))
    (let ((span (span-in-trail (car datum) trail)))
      (and span
           (let* ((size (- (cdr span) (car span)))
                  (low (if (backward? node) (- at size) at)))
             (and (<= start low (- end size))
                  (let compare ((i 0))
                    (or (= i size)
                        (and (char=? (folded (string-ref text (+ (car span) i)))
                                     (folded (string-ref text (+ low i))))
                             (compare (+ i 1)))))
                  (walk (if (= size 0) (node-other node) (node-next node))
                        (if (backward? node) low (+ at size))
                        trail))))))

  ;; To find the longest match, it notes each and then fails.
  (define (accept at trail)
    (cond ((= at limit) trail)
          (goal #f)
          ((not (regexp-longest? re)) trail)
          (else (let ((best (searcher-best searcher)))
                  (unless (and best (>= (cdar best) at)) (set-searcher-best! searcher trail))
                  #f))))

  (set-searcher-best! searcher #f)
  (or (walk entry from '()) (searcher-best searcher)))

;; Gives each empty slot its latest place in the trail. A look's groups come from its last use.
(define (fill-slots! slots trail re text start end)
  (let next ((trail trail) (looks '()))
    (when (pair? trail)
      (let ((key (caar trail)) (at (cdar trail)))
        (cond ((%fixnum? key)
               (unless (vector-ref slots key) (vector-set! slots key at))
               (next (cdr trail) looks))
              ((memq key looks) (next (cdr trail) looks))
              (else (let ((inner (backtrack (new-searcher re text start end at) key at #f)))
                      (fill-slots! slots (or inner '()) re text start end)
                      (next (cdr trail) (cons key looks)))))))))
