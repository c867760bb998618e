;; Choosing characters by a *criterion*: a character, a char-set or a predicate.

(define (check-criterion who criterion)
  (unless (or (char? criterion) (procedure? criterion) (char-set? criterion))
    (%fail-type who "a character, a char-set or a predicate" criterion)))

;; A macro, so that each loop has the test in line, and loses the cases that it never meets.
(define-syntax meets?
  (syntax-rules ()
    ((_ criterion s i)
     (let ((c (string-ref s i)))
       (cond ((char? criterion) (char=? criterion c))
             ((procedure? criterion) (criterion c))
             (else (set-has? criterion c)))))))

(define-on-spans (string-every criterion s) ((s start end))
  (check-criterion 'string-every criterion)
  (or (= start end)
      (let next ((i start))
        (if (= (+ i 1) end)
            (meets? criterion s i)
            (and (meets? criterion s i) (next (+ i 1)))))))

(define-on-spans (string-any criterion s) ((s start end))
  (check-criterion 'string-any criterion)
  (and (< start end)
       (let next ((i start))
         (if (= (+ i 1) end)
             (meets? criterion s i)
             (or (meets? criterion s i) (next (+ i 1)))))))

;; Where the run of characters that begins at `start`, and that all meet the criterion, ends.
(define (skip-over criterion s start end)
  (do ((i start (+ i 1)))
      ((or (>= i end) (not (meets? criterion s i))) i)))

;; Where such a run that ends at `end` begins.
(define (skip-back-over criterion s start end)
  (do ((i end (- i 1)))
      ((or (<= i start) (not (meets? criterion s (- i 1)))) i)))

(define-on-spans (string-index s criterion) ((s start end))
  (check-criterion 'string-index criterion)
  (if (char? criterion)
      (%string-find-char s criterion start end)
      (let next ((i start))
        (and (< i end) (if (meets? criterion s i) i (next (+ i 1)))))))

(define-on-spans (string-index-right s criterion) ((s start end))
  (check-criterion 'string-index-right criterion)
  (let next ((i (- end 1)))
    (and (>= i start) (if (meets? criterion s i) i (next (- i 1))))))

(define-on-spans (string-skip s criterion) ((s start end))
  (check-criterion 'string-skip criterion)
  (let ((i (skip-over criterion s start end)))
    (and (< i end) i)))

(define-on-spans (string-skip-right s criterion) ((s start end))
  (check-criterion 'string-skip-right criterion)
  (let ((i (skip-back-over criterion s start end)))
    (and (> i start) (- i 1))))

(define-on-spans (string-count s criterion) ((s start end))
  (check-criterion 'string-count criterion)
  (do ((i start (+ i 1))
       (count 0 (if (meets? criterion s i) (+ count 1) count)))
      ((>= i end) count)))

(define-on-spans (string-trim s) ((criterion char-whitespace?) (s start end))
  (check-criterion 'string-trim criterion)
  (substring s (skip-over criterion s start end) end))

(define-on-spans (string-trim-right s) ((criterion char-whitespace?) (s start end))
  (check-criterion 'string-trim-right criterion)
  (substring s start (skip-back-over criterion s start end)))

(define-on-spans (string-trim-both s) ((criterion char-whitespace?) (s start end))
  (check-criterion 'string-trim-both criterion)
  (let ((start (skip-over criterion s start end)))
    (substring s start (skip-back-over criterion s start end))))

(define-on-spans (string-tokenize s) ((criterion char-set:graphic) (s start end))
  (check-criterion 'string-tokenize criterion)
  (let next ((end end) (tokens '()))
    (if (<= end start)
        tokens
        (let ((first (skip-back-over criterion s start end)))
          (next (- first 1) (if (< first end) (cons (substring s first end) tokens) tokens))))))

;; The characters that meet the criterion if `wanted?` is #t, and the others if it is #f.
(define (select who wanted? criterion s start end)
  (check-span who s start end)
  (check-criterion who criterion)
  (let ((kept (make-string (- end start))))
    (let next ((i start) (count 0))
      (cond ((>= i end) (substring kept 0 count))
            ((eq? wanted? (not (meets? criterion s i))) (next (+ i 1) count))
            (else (string-set! kept count (string-ref s i))
                  (next (+ i 1) (+ count 1)))))))

;; The SRFI's drafts put the string first, and so do many programs.
(define-syntax define-selection
  (syntax-rules ()
    ((_ name wanted?)
     (define-optional (name a b) ((start 0) (end (checked-length 'name (if (string? a) a b))))
       (if (string? a)
           (select 'name wanted? b a start end)
           (select 'name wanted? a b start end))))))

(define-selection string-filter #t)
(define-selection string-delete #f)
