;; Parsing a template into a list of strings and directives.

;; In "~5,'0:d" the letter is d, the parameters are (5 #\0), and there is a colon.
(define-record-type directive
  (make-directive who template start end letter parameters colon? at? clauses)
  directive?
  (who directive-who)
  (template directive-template)
  (start directive-start)
  (end directive-end)
  (letter directive-letter)
  ;; Each is an integer, a character, `argument` for v, `remaining` for #, or #f if it is left out.
  (parameters directive-parameters set-directive-parameters!)
  (colon? colon?)
  (at? at?)
  ;; For a bracket: each part between it and its closer, as (items . the directive that ends them).
  (clauses directive-clauses set-directive-clauses!))

(define (fail-directive directive cause)
  (let ((template (directive-template directive)) (start (directive-start directive)))
    (%fail (directive-who directive)
           (%string-concatenate (list (substring template start (directive-end directive))
                                      " at index " (number->string start) " " cause))
           template)))

(define (parse-directive who template start)
  (define (char-at i)
    (if (< i (string-length template))
        (string-ref template i)
        (%fail who "the template ends inside a directive" template)))

  (define (parse-parameter i parameters)
    (case (char-at i)
      ((#\') (after-parameter (+ i 2) (char-at (+ i 1)) parameters))
      ((#\v #\V) (after-parameter (+ i 1) 'argument parameters))
      ((#\#) (after-parameter (+ i 1) 'remaining parameters))
      (else (let digits ((i i) (value #f))
              (let ((digit (- (char->integer (char-at i)) (char->integer #\0))))
                (if (<= 0 digit 9)
                    (digits (+ i 1) (+ (* 10 (or value 0)) digit))
                    (after-parameter i value parameters)))))))

  (define (after-parameter i value parameters)
    (if (char=? (char-at i) #\,)
        (parse-parameter (+ i 1) (cons value parameters))
        (let modifiers ((i i) (colon? #f) (at? #f))
          (case (char-at i)
            ((#\:) (modifiers (+ i 1) #t at?))
            ((#\@) (modifiers (+ i 1) colon? #t))
            (else (make-directive who template start (+ i 1) (char-downcase (char-at i))
                                  (reverse (if value (cons value parameters) parameters))
                                  colon? at? '()))))))

  (parse-parameter (+ start 1) '()))

(define (closer-of letter)
  (case letter ((#\{) #\}) ((#\[) #\]) ((#\() #\)) (else #f)))

(define (parse-template who template)
  (define size (checked-length who template))

  ;; The items from `start`, paired with the closer or ~; that ends them, or with #f at the end.
  (define (parse-clause start items)
    (let* ((tilde (or (%string-find-char template #\~ start size) size))
           (items (if (< start tilde) (cons (substring template start tilde) items) items))
           (directive (and (< tilde size) (parse-directive who template tilde)))
           (letter (and directive (directive-letter directive))))
      (case letter
        ((#f #\} #\] #\) #\;) (cons (reverse items) directive))
        (else (parse-clause (case letter
                              ((#\{ #\[ #\() (parse-bracket directive directive '()))
                              ((#\newline #\return) (skip-blanks (directive-end directive)))
                              (else (directive-end directive)))
                            (cons directive items))))))

  (define (skip-blanks i)
    (cond ((= i size) i)
          ((or (memv (string-ref template i) '(#\space #\tab))
               (char=? (string-ref template (- i 1)) #\return))
           (skip-blanks (+ i 1)))
          (else i)))

  ;; Gives the bracket its clauses, and returns the index after its closer.
  (define (parse-bracket bracket previous clauses)
    (let* ((clause (parse-clause (directive-end previous) '()))
           (clauses (cons clause clauses))
           (ender (or (cdr clause) (fail-directive bracket "is not closed"))))
      (cond ((eqv? (directive-letter ender) (closer-of (directive-letter bracket)))
             (set-directive-clauses! bracket (reverse clauses))
             (directive-end ender))
            ((and (char=? (directive-letter ender) #\;) (char=? (directive-letter bracket) #\[))
             (parse-bracket bracket ender clauses))
            (else (fail-directive ender "is out of place")))))

  (let ((whole (parse-clause 0 '())))
    (if (cdr whole) (fail-directive (cdr whole) "is out of place") (car whole))))
