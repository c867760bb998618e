;; Reading the characters of JSON text, and its strings, numbers and words.

(define (limit-parameter who)
  (make-parameter +inf.0 (lambda (limit) (check-type who real? "a real number" limit) limit)))

(define json-nesting-depth-limit (limit-parameter 'json-nesting-depth-limit))
(define json-number-of-character-limit (limit-parameter 'json-number-of-character-limit))

(define-record-type reader
  (make-reader who source port pending count allowed most-characters deepest buffer give-up)
  reader?
  (who reader-who)
  ;; A port or a generator; and the port again if it can be read without counting, or else #f.
  (source reader-source)
  (port reader-port)
  ;; What a generator has given that is not consumed yet, or #f.
  (pending reader-pending set-reader-pending!)
  ;; The characters consumed, and how high that count may go in this value.
  (count reader-count set-reader-count!)
  (allowed reader-allowed set-reader-allowed!)
  (most-characters reader-most-characters)
  (deepest reader-deepest)
  ;; Holds the string or number that is being read.
  (buffer reader-buffer set-reader-buffer!)
  ;; A continuation to call in place of raising a syntax error, or #f.
  (give-up reader-give-up set-reader-give-up!))

(define (new-reader who source)
  (unless (or (procedure? source) (and (input-port? source) (textual-port? source)))
    (%fail-type who "a textual input port or a generator" source))
  (let ((most (json-number-of-character-limit)) (deepest (json-nesting-depth-limit)))
    (make-reader who source (and (port? source) (eqv? most +inf.0) source) #f 0 most most
                 (and (not (eqv? deepest +inf.0)) deepest) (make-string 32) #f)))

(define (fail-here reader cause)
  (let ((source (reader-source reader)))
    (fail-json (reader-who reader)
               (string-append cause " at "
                              (if (port? source)
                                  (%port-place source)
                                  (string-append "character "
                                                 (number->string (+ (reader-count reader) 1))))))))

(define (fail-syntax reader cause)
  (if (reader-give-up reader) ((reader-give-up reader)) (fail-here reader cause)))

(define (fail-expecting reader expected)
  (let ((c (peek reader)) (found (open-output-string)))
    (cond ((eof-object? c) (write-string "the end of the text" found))
          ((char<=? #\! c #\~) (write-string (string #\` c #\`) found))
          (else (write c found)))
    (fail-syntax reader (string-append "expected " expected ", found " (get-output-string found)))))

;; Macros, so that a port's characters pass without a call.
(define-syntax peek
  (syntax-rules ()
    ((_ reader) (let ((port (reader-port reader)))
                  (if port (peek-char port) (peek-slowly reader))))))

(define-syntax consume!
  (syntax-rules ()
    ((_ reader) (let ((port (reader-port reader)))
                  (if port (read-char port) (consume-slowly! reader))))))

(define (peek-slowly reader)
  (let ((source (reader-source reader)))
    (cond ((port? source) (peek-char source))
          ((reader-pending reader))
          (else (let ((c (source)))
                  (unless (or (char? c) (eof-object? c))
                    (%fail-type (reader-who reader) "a character from the generator" c))
                  (set-reader-pending! reader c)
                  c)))))

(define (consume-slowly! reader)
  (when (> (+ (reader-count reader) 1) (reader-allowed reader))
    (fail-here reader "the text exceeds json-number-of-character-limit"))
  (set-reader-count! reader (+ (reader-count reader) 1))
  (set-reader-pending! reader #f)
  (when (port? (reader-source reader)) (read-char (reader-source reader))))

(define (blank? c) (case c ((#\space #\newline #\return #\tab) #t) (else #f)))

;; The next character that is not blank, which it does not consume.
(define-syntax peek-token
  (syntax-rules ()
    ((_ reader) (let ((c (peek reader)))
                  (if (and (char? c) (char>? c #\space)) c (skip-blanks reader))))))

(define (skip-blanks reader)
  (let ((c (peek reader)))
    (cond ((blank? c) (consume! reader) (skip-blanks reader))
          (else c))))

(define (accept? reader c)
  (and (eqv? (peek reader) c) (begin (consume! reader) #t)))

(define (enlarge-buffer! reader)
  (let ((buffer (string-append (reader-buffer reader) (reader-buffer reader))))
    (set-reader-buffer! reader buffer)
    buffer))

;; Stores a character in the buffer, and gives the next index.
(define-syntax store!
  (syntax-rules ()
    ((_ reader index c)
     (let ((buffer (reader-buffer reader)))
       (if (< index (string-length buffer))
           (string-set! buffer index c)
           (string-set! (enlarge-buffer! reader) index c))
       (+ index 1)))))

;; Strings.

(define (read-quoted reader)
  (consume! reader)
  (let next ((size (store-plain-run! reader 0)))
    (let ((c (peek reader)))
      (cond ((not (and (char? c) (char>=? c #\space))) (fail-expecting reader "`\"`"))
            (else (consume! reader)
                  (case c
                    ((#\") (substring (reader-buffer reader) 0 size))
                    ((#\\) (let ((size (store-escape! reader size (read-escape reader))))
                             (next (store-plain-run! reader size))))
                    (else (next (store-plain-run! reader (store! reader size c))))))))))

;; Stores the ASCII characters that stand for themselves, as many as a port has ready and as fit.
(define (store-plain-run! reader size)
  (if (reader-port reader) (%read-unescaped (reader-port reader) (reader-buffer reader) size) size))

;; The UTF-16 code unit that the text after a backslash stands for.
(define (read-escape reader)
  (if (accept? reader #\u)
      (do ((i 0 (+ i 1)) (unit 0 (+ (* unit 16) (read-hex-digit reader))))
          ((= i 4) unit))
      (let ((c (case (peek reader)
                 ((#\" #\\ #\/) => values)
                 ((#\b) #\backspace)
                 ((#\f) #\xc)
                 ((#\n) #\newline)
                 ((#\r) #\return)
                 ((#\t) #\tab)
                 (else (fail-expecting reader "an escape")))))
        (consume! reader)
        (char->integer c))))

(define (read-hex-digit reader)
  (let* ((c (peek reader))
         (value (cond ((digit? c) (digit->integer c))
                      ((and (char? c) (char<=? #\a c #\f)) (- (char->integer c) 87))
                      ((and (char? c) (char<=? #\A c #\F)) (- (char->integer c) 55))
                      (else (fail-expecting reader "a hexadecimal digit")))))
    (consume! reader)
    value))

;; Two surrogates make one character. One alone makes none, and becomes U+FFFD.
(define (store-escape! reader size unit)
  (define (store-code! code)
    (let ((c (if (<= #xd800 code #xdfff) #\xfffd (integer->char code))))
      (store! reader size c)))
  (if (and (<= #xd800 unit #xdbff) (accept? reader #\\))
      (let ((low (read-escape reader)))
        (if (<= #xdc00 low #xdfff)
            (store-code! (+ #x10000 (* (- unit #xd800) #x400) (- low #xdc00)))
            (store-escape! reader (store-code! unit) low)))
      (store-code! unit)))

;; Numbers.

(define (digit? c) (and (char? c) (char<=? #\0 c #\9)))
(define (digit->integer c) (- (char->integer c) (char->integer #\0)))

;; So many digits make an integer that a flonum holds exactly, as it does these powers. Their
;; quotient is then rightly rounded (Clinger, "How to Read Floating Point Numbers Accurately").
(define exact-digits 15)
(define powers-of-ten '#(1. 1e1 1e2 1e3 1e4 1e5 1e6 1e7 1e8 1e9 1e10 1e11 1e12 1e13 1e14 1e15))

;; Stores one or more digits. Gives the next index, and `value` with the digits after it, which is
;; right only while they are few.
(define (read-digits reader size value)
  (unless (digit? (peek reader)) (fail-expecting reader "a digit"))
  (let next ((size size) (value value))
    (let ((c (peek reader)))
      (cond ((digit? c)
             (consume! reader)
             (next (store! reader size c)
                   (if (<= size exact-digits) (+ (* value 10) (digit->integer c)) value)))
            (else (values size value))))))

(define (read-magnitude reader)
  (define (keep! size c) (consume! reader) (store! reader size c))
  (define (parsed size)
    (let ((number (string->number (substring (reader-buffer reader) 0 size))))
      (if (eqv? number +inf.0) (fail-syntax reader "too large a number ends") number)))
  (let*-values (((point whole) (read-digits reader 0 0))
                ((size digits) (if (eqv? (peek reader) #\.)
                                   (read-digits reader (keep! point #\.) whole)
                                   (values point whole))))
    (cond ((and (> point 1) (char=? (string-ref (reader-buffer reader) 0) #\0))
           (fail-syntax reader "a number with a leading zero ends"))
          ((memv (peek reader) '(#\e #\E))
           (let* ((size (keep! size #\e))
                  (sign (peek reader))
                  (size (if (memv sign '(#\+ #\-)) (keep! size sign) size)))
             (let-values (((size ignored) (read-digits reader size 0)))
               (parsed size))))
          ((> size exact-digits) (parsed size))
          ((= size point) digits)
          (else (/ (inexact digits) (vector-ref powers-of-ten (- size point 1)))))))

;; Without its sign. What follows a whole text is left unread, but 12px is not the number 12.
(define (read-number reader)
  (let* ((magnitude (read-magnitude reader)) (c (peek reader)))
    (case c
      ((#\, #\] #\} #\[ #\{ #\" #\x1e) magnitude)
      (else (if (or (blank? c) (eof-object? c))
                magnitude
                (fail-expecting reader "the end of the number"))))))

(define (read-word reader word value)
  (do ((i 0 (+ i 1)))
      ((= i (string-length word)) value)
    (unless (accept? reader (string-ref word i))
      (fail-expecting reader (string-append "the rest of `" word "`")))))

;; Any value but an array or an object. `c` is its first character.
(define (read-scalar reader c)
  (case c
    ((#\") (read-quoted reader))
    ((#\t) (read-word reader "true" #t))
    ((#\f) (read-word reader "false" #f))
    ((#\n) (read-word reader "null" 'null))
    ((#\-) (consume! reader) (- (read-number reader)))
    (else (if (digit? c) (read-number reader) (fail-expecting reader "a value")))))
