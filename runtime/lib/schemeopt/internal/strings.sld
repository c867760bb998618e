;; The procedures on characters, strings and symbols that call others or take any number of
;; arguments.
(define-library (schemeopt internal strings)
  (import (schemeopt primitives) (schemeopt syntax))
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

    (define (checked-length who string)
      (if (string? string)
          (string-length string)
          (%fail-type who "a string" string)))

    (define (check-procedure who procedure)
      (unless (procedure? procedure)
        (%fail-type who "a procedure" procedure)))

    ;; Calls `procedure` across the strings, as far as the shortest, and folds in its results.
    (define (fold-across who procedure strings combine)
      (check-procedure who procedure)
      (let ((count (apply min (map (lambda (string) (checked-length who string)) strings))))
        (do ((i 0 (+ i 1))
             (results '()
                      (let ((chars (map (lambda (string) (string-ref string i)) strings)))
                        (combine (apply procedure chars) results))))
            ((>= i count) results))))

    (define (cons-char result results)
      (if (char? result)
          (cons result results)
          (%fail-type 'string-map "a character" result)))

    ;; The results wait in a list, which a re-entered continuation cannot disturb.
    (define $string-map
      (case-lambda
        ((procedure string)
         (check-procedure 'string-map procedure)
         (let ((count (checked-length 'string-map string)))
           (do ((i 0 (+ i 1))
                (results '() (cons-char (procedure (string-ref string i)) results)))
               ((>= i count) (%reversed-list->string results)))))
        ((procedure string . strings)
         (%reversed-list->string
          (fold-across 'string-map procedure (cons string strings) cons-char)))))

    (define $string-for-each
      (case-lambda
        ((procedure string)
         (check-procedure 'string-for-each procedure)
         (let ((count (checked-length 'string-for-each string)))
           (do ((i 0 (+ i 1)))
               ((>= i count))
             (procedure (string-ref string i)))))
        ((procedure string . strings)
         (fold-across 'string-for-each procedure (cons string strings) (lambda (result none) none))
         (%void))))))
