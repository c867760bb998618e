;; The procedures on characters, strings and symbols that call others or take any number of
;; arguments.
(define-library (schemeopt internal strings)
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments)
          (schemeopt internal spans))
  (export $char=? $char<? $char>? $char<=? $char>=?
          $char-ci=? $char-ci<? $char-ci>? $char-ci<=? $char-ci>=?
          $string=? $string<? $string>? $string<=? $string>=?
          $string-ci=? $string-ci<? $string-ci>? $string-ci<=? $string-ci>=?
          $symbol=? $string $string-append $string-map $string-for-each)
  (begin
    ;; Goes on after a false answer, so that every argument is checked.
    (define (holds-pairwise? holds? first rest)
      (holds? first first)
      (let loop ((previous first) (rest rest) (answer #t))
        (if (null? rest)
            answer
            (loop (car rest) (cdr rest) (and (holds? previous (car rest)) answer)))))

    (define-syntax define-comparisons
      (syntax-rules ()
        ((_ (name holds?) ...)
         (begin
           (define name
             (case-lambda
               ((a b) (holds? a b))
               ((first . rest) (holds-pairwise? (lambda (a b) (holds? a b)) first rest))))
           ...))))

    (define-comparisons
      ($char=? char=?) ($char<? char<?) ($char>? char>?)
      ($char<=? char<=?) ($char>=? char>=?)
      ($char-ci=? char-ci=?) ($char-ci<? char-ci<?) ($char-ci>? char-ci>?)
      ($char-ci<=? char-ci<=?) ($char-ci>=? char-ci>=?)
      ($string=? string=?) ($string<? string<?) ($string>? string>?)
      ($string<=? string<=?) ($string>=? string>=?)
      ($string-ci=? string-ci=?) ($string-ci<? string-ci<?) ($string-ci>? string-ci>?)
      ($string-ci<=? string-ci<=?) ($string-ci>=? string-ci>=?)
      ($symbol=? symbol=?))

    (define ($string . chars)
      (for-each (lambda (c) (unless (char? c) (%fail-type 'string "a character" c))) chars)
      (list->string chars))

    (define $string-append
      (case-lambda
        ((a b) (string-append a b))
        (strings (%string-concatenate strings))))

    ;; Calls `procedure` across the strings, as far as the shortest, and folds in its results.
    (define (fold-across who procedure strings combine)
      (check-procedures who procedure)
      (let ((count (apply min (map (lambda (string) (checked-length who string)) strings))))
        (do ((i 0 (+ i 1))
             (results '()
                      (let ((chars (map (lambda (string) (string-ref string i)) strings)))
                        (combine (apply procedure chars) results))))
            ((>= i count) results))))

    (define (cons-char result results)
      (cons (checked-char 'string-map result) results))

    ;; Are the arguments after the first string SRFI 13's start and end, and not R7RS's strings?
    (define (bounds? arguments)
      (and (number? (car arguments)) (<= (length arguments) 2)))

    (define (end-in who string bounds)
      (if (null? (cdr bounds)) (checked-length who string) (cadr bounds)))

    ;; The results wait in a list, which a re-entered continuation cannot disturb.
    (define (map-span procedure string start end)
      (check-procedures 'string-map procedure)
      (do ((i start (+ i 1))
           (results '() (cons-char (procedure (string-ref string i)) results)))
          ((>= i end) (%reversed-list->string results))))

    (define $string-map
      (case-lambda
        ((procedure string) (map-span procedure string 0 (checked-length 'string-map string)))
        ((procedure string . more)
         (if (bounds? more)
             (let ((start (car more)) (end (end-in 'string-map string more)))
               (check-span 'string-map string start end)
               (map-span procedure string start end))
             (%reversed-list->string
              (fold-across 'string-map procedure (cons string more) cons-char))))))

    (define (for-each-in-span procedure string start end)
      (check-procedures 'string-for-each procedure)
      (do ((i start (+ i 1)))
          ((>= i end))
        (procedure (string-ref string i))))

    (define $string-for-each
      (case-lambda
        ((procedure string)
         (for-each-in-span procedure string 0 (checked-length 'string-for-each string)))
        ((procedure string . more)
         (if (bounds? more)
             (let ((start (car more)) (end (end-in 'string-for-each string more)))
               (check-span 'string-for-each string start end)
               (for-each-in-span procedure string start end))
             (fold-across 'string-for-each procedure (cons string more)
                          (lambda (result none) none)))
         (%void))))))
