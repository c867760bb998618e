;;; Running the compiler's core forms, whose globals are numbers.

;; Any later input may declare C that calls back.
(%foreign-pin-buffers!)

(define cells (make-hash-table eqv?))

(define (find-cell number) (hash-table-ref cells number))

(define built-ins (make-hash-table eq?))

(define (provide! name value) (hash-table-set! built-ins name value))

(let ((table (%primitive-values)))
  (do ((index 0 (+ index 2))) ((= index (vector-length table)))
    (provide! (vector-ref table index) (vector-ref table (+ index 1)))))
(for-each (lambda (entry) (provide! (car entry) (cdr entry))) (%record-primitives))
(provide! '%make-record-type %make-record-type)

;; Gives the form of a `unit` that the compiler has made: (form globals constants text).
;;
;; The globals are the new ones, each (number name built-in?). The embedding cannot convert every
;; datum, so the `constants` are empty nodes of the form, and `text` has a list of their data.
(define (prepare unit)
  (define (add-cell! number name built-in?)
    (let ((cell (%make-cell name)))
      (when built-in? (set-car! cell (hash-table-ref built-ins name)))
      (hash-table-set! cells number cell)))
  (apply (lambda (form globals constants text)
           (for-each (lambda (global) (apply add-cell! global)) globals)
           (for-each (lambda (node datum) (set-car! (cdr node) datum))
                     constants
                     (read (open-input-string text)))
           form)
         unit))

(define (evaluate unit) (%evaluate (prepare unit) find-cell))

;; These give Python no value, which it would have to convert.

(define (run-aside unit)
  (aside (lambda () (evaluate unit) #t)))

;; The continuation of an earlier input ends by returning to the current prompt.
(define to-prompt #f)

(define (run-input unit printing?)
  (call/cc
   (lambda (return)
     (set! to-prompt return)
     (call-with-values (lambda () (evaluate unit)) (if printing? %write-values list))
     (to-prompt #t))))

;; Never returns: output, errors and `exit` act on the process, as those of an executable do.
(define (run-as-program unit arguments)
  (provide! 'command-line (lambda () (map string-copy arguments)))
  (%own-process! #t)
  (evaluate unit)
  (%exit #t))

;; What a macro prints must not mix with what a command such as `show` prints.
(define (aside thunk)
  (parameterize ((current-output-port (current-error-port))) (thunk)))

;; The REPL reads a pipe through the port that the code which it runs may read too.
(define standard-input (current-input-port))

(define (read-input-line)
  (let ((line (if (input-port-open? standard-input) (read-line standard-input) #f)))
    (and (string? line) line)))
