;; What each directive does.

;; The text so far, as strings, latest first.
(define-record-type output
  (make-output pieces for-port?)
  output?
  (pieces output-pieces set-output-pieces!)
  (for-port? for-port?))

(define (put! output text) (set-output-pieces! output (cons text (output-pieces output))))
(define (output-text output) (%string-concatenate (reverse (output-pieces output))))

;; How many characters follow the last newline, or #f if there is no text at all.
(define (output-column output)
  (let next ((pieces (output-pieces output)) (column 0))
    (if (null? pieces)
        (and (> column 0) column)
        (let back ((i (string-length (car pieces))) (column column))
          (cond ((= i 0) (next (cdr pieces) column))
                ((char=? (string-ref (car pieces) (- i 1)) #\newline) column)
                (else (back (- i 1) (+ column 1))))))))

(define-record-type supply
  (make-supply all rest may-leave?)
  supply?
  (all supply-all)
  (rest supply-rest set-supply-rest!)
  ;; Has a directive chosen among the arguments, so that some may rightly go unused?
  (may-leave? may-leave? set-may-leave!))

(define (supply-of arguments) (make-supply arguments arguments #f))

(define (take! supply directive)
  (let ((rest (supply-rest supply)))
    (when (null? rest) (fail-directive directive "has no argument"))
    (set-supply-rest! supply (cdr rest))
    (car rest)))

(define (checked-argument directive valid? expected value)
  (if (valid? value)
      value
      (fail-directive directive
                      (string-append "expected " expected ", got " (printed write value)))))

(define (take-list! supply directive)
  (checked-argument directive list? "a list" (take! supply directive)))

(define (take-number! supply directive)
  (checked-argument directive number? "a number" (take! supply directive)))

(define (format-text who template arguments for-port?)
  (let ((output (make-output '() for-port?)) (supply (supply-of arguments)))
    (run-items (parse-template who template) supply output)
    (unless (or (null? (supply-rest supply)) (may-leave? supply))
      (%fail who "more arguments than the template uses" template (supply-rest supply)))
    (output-text output)))

;; Gives #f if ~^ stopped it.
(define (run-items items supply output)
  (cond ((null? items) #t)
        ((string? (car items)) (put! output (car items)) (run-items (cdr items) supply output))
        (else (and (run-directive (car items) supply output)
                   (run-items (cdr items) supply output)))))

(define (parameter-values directive supply)
  (let next ((parameters (directive-parameters directive)))
    (if (null? parameters)
        '()
        (let ((value (case (car parameters)
                       ((argument) (take! supply directive))
                       ((remaining) (length (supply-rest supply)))
                       (else (car parameters)))))
          (cons value (next (cdr parameters)))))))

;; The parameter at `index`, which must be a character if the default is, and otherwise a count.
(define (parameter directive given index default)
  (cond ((null? given) default)
        ((> index 0) (parameter directive (cdr given) (- index 1) default))
        ((not (car given)) default)
        ((char? default) (checked-argument directive char? "a character to pad with" (car given)))
        (else (checked-argument directive (lambda (count) (and (%fixnum? count) (>= count 0)))
                                "a count" (car given)))))

(define (run-directive directive supply output)
  (let ((given (parameter-values directive supply)))
    (case (directive-letter directive)
      ((#\^) (pair? (supply-rest supply)))
      ((#\[) (run-items (chosen-clause directive given supply) supply output))
      ((#\{) (iterate directive (parameter directive given 0 -1) supply output) #t)
      ((#\() (convert-case directive supply output))
      ((#\*) (move! directive (parameter directive given 0 (if (at? directive) 0 1)) supply) #t)
      ((#\? #\k)
       (let ((items (parse-template (directive-who directive) (take! supply directive))))
         (run-items items (if (at? directive) supply (supply-of (take-list! supply directive)))
                    output)
         #t))
      (else (put! output (directive-text directive given supply output))
            #t))))

(define (directive-text directive given supply output)
  (define (option index default) (parameter directive given index default))
  (define (repeated c) (make-string (option 0 1) c))
  (case (directive-letter directive)
    ((#\a) (text-field directive given (displayed (take! supply directive))))
    ((#\s) (text-field directive given (printed write (take! supply directive))))
    ((#\w) (text-field directive given (printed write-shared (take! supply directive))))
    ((#\y) (pretty-text (take! supply directive)))
    ((#\c) (let ((c (checked-argument directive char? "a character" (take! supply directive))))
             (if (at? directive) (printed write c) (string c))))
    ((#\d) (integer-field directive given 10 (take! supply directive)))
    ((#\b) (integer-field directive given 2 (take-number! supply directive)))
    ((#\o) (integer-field directive given 8 (take-number! supply directive)))
    ((#\x) (integer-field directive given 16 (take-number! supply directive)))
    ((#\r) (let ((radix (option 0 0)))
             (unless (<= 2 radix 36) (fail-directive directive "needs a radix from 2 to 36"))
             (integer-field directive (cdr given) radix (take-number! supply directive))))
    ((#\f) (fixed-field directive given (take! supply directive)))
    ((#\e) (pad-left (inexact-text (take-number! supply directive) (at? directive)
                                   (lambda (x) (scientific x (option 1 #f) "+" (option 2 1))))
                     (option 0 0) (option 5 #\space)))
    ((#\$) (let ((decimals (option 0 2)))
             (pad-left (inexact-text (take-number! supply directive) (at? directive)
                                     (lambda (x)
                                       (with-point (scaled x decimals) decimals (option 1 1))))
                       (option 2 0) (option 3 #\space))))
    ((#\p) (when (colon? directive) (move! directive 1 supply))
           (if (eqv? (take! supply directive) 1)
               (if (at? directive) "y" "")
               (if (at? directive) "ies" "s")))
    ((#\% #\n) (repeated #\newline))
    ((#\~) (repeated #\~))
    ((#\_) (repeated #\space))
    ((#\/) (repeated #\tab))
    ((#\t) (cond ((null? given) "\t")
                 ((at? directive) (repeated #\space))
                 (else (make-string (max 0 (- (option 0 0) (or (output-column output) 0)))
                                    #\space))))
    ((#\&) (let ((column (output-column output)))
             (if (if column (= column 0) (for-port? output)) "" "\n")))
    ((#\newline #\return) (if (at? directive) "\n" ""))
    ((#\h) help)
    (else (fail-directive directive "is not a directive"))))

;; ~width,step,least,fillA
(define (text-field directive given text)
  (if (null? given)
      text
      (let* ((step (max 1 (parameter directive given 1 1)))
             (least (parameter directive given 2 0))
             (lack (max 0 (- (parameter directive given 0 0) (string-length text) least)))
             (fill (make-string (+ least lack (modulo (- lack) step))
                                (parameter directive given 3 #\space))))
        (if (at? directive) (string-append fill text) (string-append text fill)))))

;; ~width,fill,separator,intervalD
(define (integer-field directive given radix value)
  (let ((width (parameter directive given 0 0)) (fill (parameter directive given 1 #\space)))
    (if (exact-integer? value)
        (let* ((sign (sign-text (< value 0) (at? directive)))
               (digits (number->string (abs value) radix))
               (digits (if (colon? directive)
                           (grouped digits (parameter directive given 2 #\,)
                                    (parameter directive given 3 3))
                           digits)))
          (pad-left (string-append sign digits) width fill))
        (pad-left (if (= radix 10) (displayed value) (number->string value radix)) width fill))))

;; ~width,decimals,scale,overflow,fillF
(define (fixed-field directive given value)
  (checked-argument directive (lambda (value) (or (number? value) (string? value)))
                    "a number or a string" value)
  (let* ((width (parameter directive given 0 #f))
         (decimals (parameter directive given 1 #f))
         (scale (parameter directive given 2 0))
         (overflow (parameter directive given 3 #\null))
         (text (cond ((string? value) value)
                     (decimals
                      (inexact-text value (at? directive) (lambda (x) (fixed x decimals scale))))
                     (else (let ((value (* value (expt 10 scale))))
                             (if (and (exact? value) (not (and (real? value) (at? directive))))
                                 (number->string (if (integer? value) value (inexact value)))
                                 (inexact-text value (at? directive) number->string)))))))
    (if (and width (> (string-length text) width) (not (char=? overflow #\null)))
        (make-string width overflow)
        (pad-left text (or width 0) (parameter directive given 4 #\space)))))

;; ~* skips arguments, ~:* goes back, and ~@* goes to one by its index.
(define (move! directive count supply)
  (let* ((all (supply-all supply))
         (index (- (length all) (length (supply-rest supply))))
         (target (cond ((at? directive) count)
                       ((colon? directive) (- index count))
                       (else (+ index count)))))
    (unless (<= 0 target (length all)) (fail-directive directive "has no argument"))
    (set-may-leave! supply #t)
    (set-supply-rest! supply (list-tail all target))))

;; ~[ chooses by an index, ~:[ by a boolean, and ~@[ runs its clause on an argument that is true.
(define (chosen-clause directive given supply)
  (let* ((before (supply-rest supply))
         (choice (if (pair? given) (car given) (take! supply directive))))
    (set-may-leave! supply #t)
    (when (and choice (at? directive)) (set-supply-rest! supply before))
    (let next ((clauses (directive-clauses directive))
               (index (cond ((at? directive) (if choice 0 -1))
                            ((colon? directive) (if choice 1 0))
                            (else (checked-argument directive exact-integer? "an index" choice)))))
      (cond ((null? clauses) '())
            ((= index 0) (caar clauses))
            ;; The clause after ~:; is the default.
            (else (next (cdr clauses) (if (colon? (cdar clauses)) 0 (- index 1))))))))

;; ~{ repeats its body on a list, and ~@{ on the arguments. With a colon, each item is a list of
;; the arguments for one round.
(define (iterate directive limit supply output)
  (let ((body (caar (directive-clauses directive)))
        (items (if (at? directive) supply (supply-of (take-list! supply directive)))))
    (set-may-leave! items #t)
    (let repeat ((limit limit))
      (let ((before (supply-rest items)))
        (unless (or (null? before) (= limit 0))
          (run-items body (if (colon? directive) (supply-of (take-list! items directive)) items)
                     output)
          (when (and (< limit 0) (eq? before (supply-rest items)))
            (fail-directive directive "uses no argument, and so would never end"))
          (repeat (- limit 1)))))))

(define (convert-case directive supply output)
  (let* ((inner (make-output '() (for-port? output)))
         (finished? (run-items (caar (directive-clauses directive)) supply inner))
         (text (output-text inner)))
    (put! output (cond ((and (colon? directive) (at? directive)) (string-upcase text))
                       ((or (colon? directive) (at? directive))
                        (capitalized text (colon? directive)))
                       (else (string-downcase text))))
    finished?))

(define help
  "(format [destination] template argument ...), where the destination is #f, #t or a port
Text is Unicode, and ports write it as UTF-8. Counts between ~ and the letter are optional.
~wA     an argument as by display, in w columns; with @, to the right
~wS     the same, as by write
~wW     the same, as by write-shared
~Y      an argument, pretty-printed
~C      a character
~w,'cD  a number in decimal, padded with c to w columns; with :, in groups
~wB     the same in binary
~wO     the same in octal
~wX     the same in hexadecimal
~r,wR   the same in radix r
~w,dF   a number with d decimals, or a string, in w columns
~w,dE   a number with d decimals and an exponent
~$      a number with two decimals
~P      s, unless the argument is 1
~%      a newline
~N      the same
~&      a newline, unless one came last
~T      a tab; with a count, spaces up to that column
~_      a space
~~      a tilde
~?      a template and a list of its arguments
~K      the same
~*      skips an argument; with :, goes back
~{ ~}   repeats on the items of a list
~^      stops if no argument is left
~[ ~]   chooses among clauses divided by ~;
~( ~)   changes case
~H      this text
")
