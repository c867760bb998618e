;; Making strings: from procedures, from lists, and from parts of other strings.

(define (string-tabulate index->char size)
  (check-procedures 'string-tabulate index->char)
  (check-count 'string-tabulate size)
  (let ((result (make-string size)))
    (do ((i 0 (+ i 1)))
        ((>= i size) result)
      (string-set! result i (checked-char 'string-tabulate (index->char i))))))

;; Calls (assemble base chars final), where `chars` has the last character first.
(define (unfold who stop? seed->char next seed base make-final assemble)
  (check-procedures who stop? seed->char next make-final)
  (checked-string who base)
  (let loop ((seed seed) (chars '()))
    (if (stop? seed)
        (assemble base chars (checked-string who (make-final seed)))
        (let ((c (checked-char who (seed->char seed))))
          (loop (next seed) (cons c chars))))))

(define (no-final seed) "")

(define-optional (string-unfold stop? seed->char next seed) ((base "") (make-final no-final))
  (unfold 'string-unfold stop? seed->char next seed base make-final
          (lambda (base chars final) (string-append base (%reversed-list->string chars) final))))

(define-optional (string-unfold-right stop? seed->char next seed)
  ((base "") (make-final no-final))
  (unfold 'string-unfold-right stop? seed->char next seed base make-final
          (lambda (base chars final) (string-append final (list->string chars) base))))

(define (reverse-list->string chars)
  (check-list 'reverse-list->string chars)
  (for-each (lambda (c) (checked-char 'reverse-list->string c)) chars)
  (%reversed-list->string chars))

;; Joining.

(define (checked-strings who strings)
  (check-list who strings)
  (for-each (lambda (s) (checked-string who s)) strings)
  strings)

(define (string-concatenate strings)
  (%string-concatenate (checked-strings 'string-concatenate strings)))

(define (string-concatenate/shared strings)
  (%string-concatenate (checked-strings 'string-concatenate/shared strings)))

(define (string-append/shared . strings)
  (%string-concatenate (checked-strings 'string-append/shared strings)))

(define-syntax define-reverse-concatenation
  (syntax-rules ()
    ((_ name)
     (define-optional (name strings) ((final "") (end (checked-length 'name final)))
       (check-span 'name final 0 end)
       (%string-concatenate
        (reverse (cons (substring final 0 end) (checked-strings 'name strings))))))))

(define-reverse-concatenation string-concatenate-reverse)
(define-reverse-concatenation string-concatenate-reverse/shared)

(define-optional (string-join strings) ((delimiter " ") (grammar 'infix))
  (checked-string 'string-join delimiter)
  (let ((prefixed (do ((rest (reverse (checked-strings 'string-join strings)) (cdr rest))
                       (parts '() (cons delimiter (cons (car rest) parts))))
                      ((null? rest) parts))))
    (%string-concatenate
     (case grammar
       ((infix) (if (null? strings) '() (cdr prefixed)))
       ((strict-infix)
        (if (null? strings) (%fail-type 'string-join "a non-empty list" strings) (cdr prefixed)))
       ((prefix) prefixed)
       ((suffix) (if (null? strings) '() (append (cdr prefixed) (list delimiter))))
       (else (%fail-type 'string-join "infix, strict-infix, prefix or suffix" grammar))))))

;; Parts.

(define-on-spans (substring/shared s) ((s start end))
  (substring s start end))

;; The length of `s`, which must have `count` characters at least.
(define (length-covering who s count)
  (let ((size (checked-length who s)))
    (check-count who count)
    (if (<= count size) size (%fail who "the string is too short" s count))))

(define (string-take s count)
  (length-covering 'string-take s count)
  (substring s 0 count))

(define (string-drop s count)
  (substring s count (length-covering 'string-drop s count)))

(define (string-take-right s count)
  (let ((size (length-covering 'string-take-right s count)))
    (substring s (- size count) size)))

(define (string-drop-right s count)
  (substring s 0 (- (length-covering 'string-drop-right s count) count)))

(define (padding who size fill)
  (check-count who size)
  (make-string size (checked-char who fill)))

(define-on-spans (string-pad s size) ((fill #\space) (s start end))
  (let* ((result (padding 'string-pad size fill))
         (kept (min size (- end start))))
    (string-copy! result (- size kept) s (- end kept) end)
    result))

(define-on-spans (string-pad-right s size) ((fill #\space) (s start end))
  (let ((result (padding 'string-pad-right size fill)))
    (string-copy! result 0 s start (min end (+ start size)))
    result))

(define-on-spans (string-replace s insert from to) ((insert start end))
  (check-span 'string-replace s from to)
  (string-append (substring s 0 from) (substring insert start end) (string-copy s to)))

;; The part between `from` and `to` of the span, repeated without end in both directions.
;; If `to` is #f, that is one whole turn.
(define (replicate who s from to start end)
  (unless (exact-integer? from) (%fail-type who "an exact integer" from))
  (let* ((period (- end start))
         (to (or to (+ from period))))
    (unless (exact-integer? to) (%fail-type who "an exact integer" to))
    (unless (<= from to) (%fail who "the range ends before it begins" from to))
    (when (and (= period 0) (< from to)) (%fail who "cannot repeat an empty string"))
    (check-count who (- to from))
    (let ((result (make-string (- to from))))
      (let copy ((at 0))
        (if (= at (string-length result))
            result
            (let* ((first (+ start (modulo (+ from at) period)))
                   (count (min (- end first) (- (string-length result) at))))
              (string-copy! result at s first (+ first count))
              (copy (+ at count))))))))

(define-on-spans (xsubstring s from) ((to #f) (s start end))
  (replicate 'xsubstring s from to start end))

(define-on-spans (string-xcopy! target at s from) ((to #f) (s start end))
  (let ((part (replicate 'string-xcopy! s from to start end)))
    (check-count 'string-xcopy! at)
    (length-covering 'string-xcopy! target (+ at (string-length part)))
    (string-copy! target at part)))
