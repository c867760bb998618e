;; Checked and optional arguments, for the libraries of data structures.
;; `who` is the name of the procedure that the program called.
(define-library (schemeopt internal arguments)
  (export check-type check-procedures check-count check-finite check-list more?
          vector-size check-range define-optional)
  (import (schemeopt primitives) (schemeopt syntax))
  (begin
    (define-syntax check-type
      (syntax-rules ()
        ((_ who valid? expected value ...)
         (begin (unless (valid? value) (%fail-type who expected value)) ...))))

    (define (fail-procedure who value) (%fail-type who "a procedure" value))

    (define (fail-list who value) (%fail-type who "a list" value))

    (define-syntax check-procedures
      (syntax-rules ()
        ((_ who value ...) (begin (unless (procedure? value) (fail-procedure who value)) ...))))

    (define (check-count who count)
      (unless (and (%fixnum? count) (>= count 0))
        (%fail-type who "a non-negative exact integer" count)))

    (define (check-finite who items)
      (when (%circular-list? items) (%fail who "the list is circular" items)))

    (define (check-list who items)
      (unless (list? items)
        (check-finite who items)
        (fail-list who items)))

    ;; Is there another element? A list that ends in anything but () is an error.
    (define-syntax more?
      (syntax-rules ()
        ((_ who rest)
         (cond ((pair? rest) #t)
               ((null? rest) #f)
               (else (fail-list who rest))))))

    (define (vector-size who items)
      (if (vector? items) (vector-length items) (%fail-type who "a vector" items)))

    (define (check-range who items start end)
      (let ((size (vector-size who items)))
        (unless (and (%fixnum? start) (%fixnum? end) (<= 0 start end size))
          (%fail who "not a range of the vector" items start end))))

    ;; (define-optional (name required ...) ((optional default) ...) body ...)
    ;; A default may use the parameters before it.
    (define-syntax define-optional
      (syntax-rules ()
        ((_ (name required ...) ((optional default) ...) body ...)
         (begin
           (define complete (let ((name (lambda (required ... optional ...) body ...))) name))
           (define-clauses name (complete required ... optional ...)
             (required ...) ((optional default) ...))))))

    (define-syntax define-clauses
      (syntax-rules ()
        ((_ name call given () clause ...)
         (define name (case-lambda clause ... (given call))))
        ((_ name call (given ...) ((next default) later ...) clause ...)
         (define-clauses name call (given ... next) (later ...)
           clause ... ((given ...) (let* ((next default) later ...) call))))))))
