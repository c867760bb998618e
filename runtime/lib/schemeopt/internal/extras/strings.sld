;; The procedures on strings, characters and symbols that SRFI 13 lacks, or spells otherwise.
(define-library (schemeopt internal extras strings)
  (export string-split string-head string-tail string-search-forward string-search-backward
          string-search-all char->digit digit->char char-ascii?
          symbol-append symbol<? (rename %gensym gensym)
          (rename %gensym generate-uninterned-symbol))
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments)
          (schemeopt internal char-sets) (schemeopt internal string-search))
  (begin
    (define (check-index who text index)
      (check-type who string? "a string" text)
      (unless (and (%fixnum? index) (<= 0 index (string-length text)))
        (%fail who "index out of range" text index)))

    (define (string-head text end)
      (check-index 'string-head text end)
      (substring text 0 end))

    (define (string-tail text start)
      (check-index 'string-tail text start)
      (substring text start (string-length text)))

    ;;; Splitting

    ;; (find start) gives the index of the next separator, which has `size` characters, or #f.
    (define (fields text size find)
      (let split ((start 0))
        (let ((end (find start)))
          (if end
              (cons (substring text start end) (split (+ end size)))
              (list (substring text start (string-length text)))))))

    (define (index-where wanted? text start)
      (let scan ((at start))
        (and (< at (string-length text)) (if (wanted? (string-ref text at)) at (scan (+ at 1))))))

    (define (fields-between separator? text)
      (fields text 1 (lambda (start) (index-where separator? text start))))

    (define (words text)
      (let split ((from 0))
        (let ((start (index-where (lambda (c) (not (char-whitespace? c))) text from)))
          (if start
              (let ((end (or (index-where char-whitespace? text start) (string-length text))))
                (cons (substring text start end) (split end)))
              '()))))

    (define string-split
      (case-lambda
        ((text)
         (check-type 'string-split string? "a string" text)
         (words text))
        ((text separator)
         (check-type 'string-split string? "a string" text)
         (cond ((char? separator) (fields-between (lambda (c) (char=? c separator)) text))
               ((and (string? separator) (> (string-length separator) 0))
                (fields text
                        (string-length separator)
                        (lambda (start) (search-from text start separator))))
               ((procedure? separator) (fields-between separator text))
               ((char-set? separator) (fields-between (lambda (c) (set-has? separator c)) text))
               (else (%fail-type 'string-split
                                 "a character, a non-empty string, a predicate or a char-set"
                                 separator))))))

    ;;; Searching

    (define (search-from text start pattern)
      (search-string text start (string-length text) pattern))

    (define-optional (string-search-forward pattern text) ((start 0))
      (check-type 'string-search-forward string? "a string" pattern)
      (check-index 'string-search-forward text start)
      (search-from text start pattern))

    ;; Gives the index at which the last match ends.
    (define (string-search-backward pattern text end)
      (define (reversed text) (%reversed-list->string (string->list text)))
      (check-type 'string-search-backward string? "a string" pattern)
      (check-index 'string-search-backward text end)
      (let ((distance (search-from (reversed (substring text 0 end)) 0 (reversed pattern))))
        (and distance (- end distance))))

    (define (string-search-all pattern text)
      (check-type 'string-search-all string? "a string" pattern text)
      (let search ((start 0))
        (let ((at (and (<= start (string-length text)) (search-from text start pattern))))
          (if at (cons at (search (+ at 1))) '()))))

    ;;; Characters

    (define (check-radix who radix)
      (unless (and (%fixnum? radix) (<= 2 radix 36))
        (%fail-type who "a radix from 2 to 36" radix)))

    (define-optional (char->digit c) ((radix 10))
      (check-type 'char->digit char? "a character" c)
      (check-radix 'char->digit radix)
      (let ((digit (cond ((char<=? #\a c #\z) (+ 10 (- (char->integer c) (char->integer #\a))))
                         ((char<=? #\A c #\Z) (+ 10 (- (char->integer c) (char->integer #\A))))
                         (else (digit-value c)))))
        (and digit (< digit radix) digit)))

    (define-optional (digit->char digit) ((radix 10))
      (check-type 'digit->char exact-integer? "an exact integer" digit)
      (check-radix 'digit->char radix)
      (and (< -1 digit radix) (string-ref "0123456789abcdefghijklmnopqrstuvwxyz" digit)))

    (define (char-ascii? c)
      (check-type 'char-ascii? char? "a character" c)
      (< (char->integer c) 128))

    ;;; Symbols

    (define (name-of who symbol)
      (check-type who symbol? "a symbol" symbol)
      (symbol->string symbol))

    (define (symbol-append . symbols)
      (string->symbol
       (apply string-append (map (lambda (symbol) (name-of 'symbol-append symbol)) symbols))))

    (define (symbol<? one other) (string<? (name-of 'symbol<? one) (name-of 'symbol<? other)))))
