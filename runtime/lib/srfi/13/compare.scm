;; Two spans at once: prefixes, suffixes, order and search.

(define (string-null? s) (= (checked-length 'string-null? s) 0))

;; Defines a procedure on two spans and its `-ci` twin. The body compares characters by `key`.
(define-syntax define-with-ci
  (syntax-rules ()
    ((_ (name name-ci) (who key formal ...) spans body ...)
     (begin
       (define-on-spans (name formal ...) spans
         (let ((who 'name) (key (lambda (c) c))) body ...))
       (define-on-spans (name-ci formal ...) spans
         (let ((who 'name-ci) (key (lambda (c) (char-foldcase c)))) body ...))))))

;; How many characters agree, up to `limit`, going by `step` from a[i] and b[j].
(define-syntax agreement
  (syntax-rules ()
    ((_ key a a-first b b-first step limit)
     (let ((most limit))
       (do ((i a-first (+ i step))
            (j b-first (+ j step))
            (count 0 (+ count 1)))
           ((or (>= count most) (not (char=? (key (string-ref a i)) (key (string-ref b j)))))
            count))))))

(define-syntax define-affix
  (syntax-rules ()
    ((_ lengths tests first-index step)
     (begin
       (define-with-ci lengths (who key a b) ((a a-start a-end) (b b-start b-end))
         (agreement key a (first-index a-start a-end) b (first-index b-start b-end) step
                    (min (- a-end a-start) (- b-end b-start))))
       (define-with-ci tests (who key a b) ((a a-start a-end) (b b-start b-end))
         (let ((size (- a-end a-start)))
           (and (<= size (- b-end b-start))
                (= size (agreement key a (first-index a-start a-end) b (first-index b-start b-end)
                                   step size)))))))))

(define-affix (string-prefix-length string-prefix-length-ci) (string-prefix? string-prefix-ci?)
  (lambda (start end) start) 1)

(define-affix (string-suffix-length string-suffix-length-ci) (string-suffix? string-suffix-ci?)
  (lambda (start end) (- end 1)) -1)

;; Two values: the first index in `a` at which the spans differ, and a number that is negative, zero
;; or positive as `a` is less, equal or greater.
(define (mismatch key a a-start a-end b b-start b-end)
  (let* ((shorter (min (- a-end a-start) (- b-end b-start)))
         (count (agreement key a a-start b b-start 1 shorter))
         (code-at (lambda (s start) (char->integer (key (string-ref s (+ start count)))))))
    (values (+ a-start count)
            (if (= count shorter)
                (- (- a-end a-start) (- b-end b-start))
                (- (code-at a a-start) (code-at b b-start))))))

(define-with-ci (string-compare string-compare-ci) (who key a b if-less if-equal if-greater)
  ((a a-start a-end) (b b-start b-end))
  (check-procedures who if-less if-equal if-greater)
  (let-values (((index order) (mismatch key a a-start a-end b b-start b-end)))
    ((cond ((< order 0) if-less) ((= order 0) if-equal) (else if-greater)) index)))

(define-syntax define-orderings
  (syntax-rules ()
    ((_ (names holds?) ...)
     (begin
       (define-with-ci names (who key a b) ((a a-start a-end) (b b-start b-end))
         (let-values (((index order) (mismatch key a a-start a-end b b-start b-end)))
           (holds? order 0)))
       ...))))

(define-orderings
  ((string= string-ci=) =) ((string<> string-ci<>) (lambda (a b) (not (= a b))))
  ((string< string-ci<) <) ((string<= string-ci<=) <=)
  ((string> string-ci>) >) ((string>= string-ci>=) >=))

(define-on-spans (string-hash-ci s) ((bound 0) (s start end))
  (unless (and (exact-integer? bound) (>= bound 0))
    (%fail-type 'string-hash-ci "a non-negative exact integer" bound))
  (string-hash (string-foldcase (substring s start end)) bound))

(define (part-of s start end)
  (if (= (- end start) (string-length s)) s (substring s start end)))

(define-on-spans (string-contains text pattern) ((text start end) (pattern from to))
  (search-string text start end (part-of pattern from to)))

(define-on-spans (string-contains-ci text pattern) ((text start end) (pattern from to))
  (search-by-restarts text start end (part-of pattern from to) (lambda (a b) (char-ci=? a b))))
