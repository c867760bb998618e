;; Reading the structure of JSON text, whole or as events.

;; Consumes a bracket, inside `depth` others.
(define (open! reader depth)
  (when (and (reader-deepest reader) (> (+ depth 1) (reader-deepest reader)))
    (fail-here reader "the text exceeds json-nesting-depth-limit"))
  (consume! reader))

;; Consumes the closer, or else the comma before an item that is not the first.
(define (another-item? reader closer first?)
  (let ((c (peek-token reader)))
    (cond ((eqv? c closer) (consume! reader) #f)
          (first? #t)
          ((eqv? c #\,) (consume! reader) #t)
          (else (fail-expecting reader (if (char=? closer #\]) "`,` or `]`" "`,` or `}`"))))))

(define (read-key reader)
  (unless (eqv? (peek-token reader) #\") (fail-expecting reader "a key in double quotes"))
  (let ((key (read-quoted reader)))
    (unless (eqv? (peek-token reader) #\:) (fail-expecting reader "`:`"))
    (consume! reader)
    key))

(define (read-value reader depth)
  (let ((c (peek-token reader)))
    (case c
      ((#\[) (open! reader depth)
             (let next ((items '()) (count 0))
               (if (another-item? reader #\] (= count 0))
                   (next (cons (read-value reader (+ depth 1)) items) (+ count 1))
                   (let ((array (make-vector count #f)))
                     (do ((i (- count 1) (- i 1)) (items items (cdr items)))
                         ((< i 0) array)
                       (vector-set! array i (car items)))))))
      ((#\{) (open! reader depth)
             (let next ((members '()))
               (if (another-item? reader #\} (null? members))
                   (let ((key (string->symbol (read-key reader))))
                     (next (cons (cons key (read-value reader (+ depth 1))) members)))
                   (reverse members))))
      (else (read-scalar reader c)))))

;; Is there another JSON text? If so, it gets a fresh allowance of characters.
(define (begin-text? reader)
  (set-reader-allowed! reader (+ (reader-count reader) (reader-most-characters reader)))
  (accept? reader #\xfeff)
  (not (eof-object? (peek-token reader))))

;; Bytes that are not UTF-8 are not JSON either, so a port's read error becomes a JSON error.
(define (reading reader thunk)
  (with-exception-handler
   (lambda (condition)
     (if (and (read-error? condition) (port? (reader-source reader)))
         (fail-here reader "invalid UTF-8")
         (raise-continuable condition)))
   thunk))

(define (read-text reader)
  (reading reader (lambda () (if (begin-text? reader) (read-value reader 0) (eof-object)))))

(define-optional (json-read) ((source (current-input-port)))
  (read-text (new-reader 'json-read source)))

(define-optional (json-lines-read) ((source (current-input-port)))
  (let ((reader (new-reader 'json-lines-read source)))
    (lambda () (read-text reader))))

;; RFC 7464 has a parser pass over each record that is broken, or that may have been cut short.
(define-optional (json-sequence-read) ((source (current-input-port)))
  (define reader (new-reader 'json-sequence-read source))
  (define separator #\x1e)
  (define (next-record)
    (cond ((not (begin-text? reader)) (eof-object))
          ((accept? reader separator) (next-record))
          ((call/cc (lambda (return)
                      (set-reader-give-up! reader (lambda () (return #f)))
                      (let ((value (read-value reader 0)))
                        (and (or (not (number? value)) (blank? (peek reader))) (list value)))))
           => car)
          (else (do () ((let ((c (peek reader))) (or (eof-object? c) (eqv? c separator))))
                  (consume! reader))
                (next-record))))
  (lambda () (reading reader next-record)))

(define (event-generator reader)
  ;; The closers of the open arrays and objects, innermost first, and how many there are.
  (define closers '())
  (define depth 0)
  ;; What came last: `nothing`, an `opener`, a `key` or a `value`.
  (define last 'nothing)

  (define (open closer event)
    (open! reader depth)
    (set! closers (cons closer closers))
    (set! depth (+ depth 1))
    (set! last 'opener)
    event)

  (define (close)
    (let ((event (if (char=? (car closers) #\]) 'array-end 'object-end)))
      (set! closers (cdr closers))
      (set! depth (- depth 1))
      (set! last 'value)
      event))

  (define (value)
    (set! last 'value)
    (let ((c (peek-token reader)))
      (case c
        ((#\[) (open #\] 'array-start))
        ((#\{) (open #\} 'object-start))
        (else (read-scalar reader c)))))

  (define (next-event)
    (cond ((null? closers) (if (and (eq? last 'nothing) (begin-text? reader)) (value) (eof-object)))
          ((eq? last 'key) (value))
          ((not (another-item? reader (car closers) (eq? last 'opener))) (close))
          ((char=? (car closers) #\]) (value))
          (else (set! last 'key) (read-key reader))))

  (lambda () (reading reader next-event)))

(define-optional (json-generator) ((source (current-input-port)))
  (event-generator (new-reader 'json-generator source)))

(define-optional (json-fold add array-start array-end object-start object-end seed)
                 ((source (current-input-port)))
  (check-procedures 'json-fold add array-start array-end object-start object-end)
  (let ((generate (event-generator (new-reader 'json-fold source))))
    (let next ((seed seed) (outer '()))
      (let ((event (generate)))
        (case event
          ((array-start) (next (array-start seed) (cons seed outer)))
          ((object-start) (next (object-start seed) (cons seed outer)))
          ((array-end) (next (add (array-end seed) (car outer)) (cdr outer)))
          ((object-end) (next (add (object-end seed) (car outer)) (cdr outer)))
          (else (if (eof-object? event) seed (next (add event seed) outer))))))))
