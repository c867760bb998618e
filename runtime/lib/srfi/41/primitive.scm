;; The type of streams, and their syntax.
;;
;; A stream holds a cell, or a promise of one. A cell is () at the end, and otherwise a pair of the
;; first element's promise and the rest of the stream.

(define-record-type <stream> (make-stream private:content) stream? (private:content stream-content))

(define stream-null (make-stream '()))

(define (check-stream who value) (check-type who stream? "a stream" value))

(define (force-cell stream) (force (stream-content stream)))

(define (promise-of who stream)
  (check-stream who stream)
  (make-promise (stream-content stream)))

;; A stream that stands for the one which `expression` will give. A chain of these is forced in
;; constant space.
(define-syntax lazily
  (syntax-rules ()
    ((_ who expression) (make-stream (delay-force (promise-of who expression))))))

(define-syntax stream-cons
  (syntax-rules ()
    ((_ first rest) (make-stream (cons (delay first) (lazily 'stream-cons rest))))))

(define (stream-null? value) (and (stream? value) (null? (force-cell value))))
(define (stream-pair? value) (and (stream? value) (pair? (force-cell value))))

(define (checked-cell who stream)
  (check-stream who stream)
  (let ((cell (force-cell stream)))
    (if (pair? cell) cell (%fail who "the stream is empty"))))

(define (stream-car stream) (force (car (checked-cell 'stream-car stream))))
(define (stream-cdr stream) (cdr (checked-cell 'stream-cdr stream)))

(define-syntax stream-lambda
  (syntax-rules ()
    ((_ formals first rest ...) (lambda formals (lazily 'stream-lambda (let () first rest ...))))))

(define-syntax define-stream
  (syntax-rules ()
    ((_ (name . formals) first rest ...)
     (define (name . formals) (lazily 'name (let () first rest ...))))))

(define-syntax stream-let
  (syntax-rules ()
    ((_ name ((variable value) ...) first rest ...)
     (let name ((variable value) ...) (lazily 'stream-let (let () first rest ...))))))

(define-syntax stream
  (syntax-rules ()
    ((_) stream-null)
    ((_ first rest ...) (stream-cons first (stream rest ...)))))

(define-syntax stream-match
  (syntax-rules ()
    ((_ expression clause ...)
     (let ((subject expression))
       (check-stream 'stream-match subject)
       (match-clauses subject clause ...)))))

(define-syntax match-clauses
  (syntax-rules ()
    ((_ subject) (%fail 'stream-match "no clause matches"))
    ((_ subject (pattern result) clause ...) (match-clauses subject (pattern #t result) clause ...))
    ((_ subject (pattern fender result) clause ...)
     (let ((fail (lambda () (match-clauses subject clause ...))))
       (match-pattern subject pattern () (if fender result (fail)) (fail))))))

;; The variables are bound last, so no element is forced unless the stream has the pattern's shape.
(define-syntax match-pattern
  (syntax-rules (_)
    ((match subject () bindings success failure)
     (if (stream-null? subject) (let bindings success) failure))
    ((match subject (_ . pattern) bindings success failure)
     (if (stream-pair? subject)
         (let ((rest (stream-cdr subject))) (match-pattern rest pattern bindings success failure))
         failure))
    ((match subject (variable . pattern) (binding ...) success failure)
     (match-pattern subject (_ . pattern) (binding ... (variable (stream-car subject)))
                    success failure))
    ((match subject _ bindings success failure) (let bindings success))
    ((match subject variable (binding ...) success failure)
     (let (binding ... (variable subject)) success))))

(define-syntax stream-of
  (syntax-rules ()
    ((_ element clause ...) (lazily 'stream-of (comprehend element stream-null clause ...)))))

;; The elements that the clauses give, and then the stream `after`.
(define-syntax comprehend
  (syntax-rules (in is)
    ((_ element after) (stream-cons element after))
    ((_ element after (variable in source) clause ...)
     (stream-let next ((rest source))
       (check-stream 'stream-of rest)
       (if (stream-null? rest)
           after
           (let ((variable (stream-car rest)))
             (comprehend element (next (stream-cdr rest)) clause ...)))))
    ((_ element after (variable is value) clause ...)
     (let ((variable value)) (comprehend element after clause ...)))
    ((_ element after test clause ...) (if test (comprehend element after clause ...) after))))
