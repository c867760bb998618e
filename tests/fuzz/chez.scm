;; The part of R7RS that random programs use and Chez Scheme lacks.

(define-syntax define-record-type
  (syntax-rules ()
    ((_ type (constructor field ...) predicate (name accessor . modifier) ...)
     (begin
       (define type (make-record-type "record" '(name ...)))
       (define constructor (record-constructor type))
       (define predicate (record-predicate type))
       (define-field type name accessor . modifier) ...))))

(define-syntax define-field
  (syntax-rules ()
    ((_ type name accessor)
     (define accessor (csv7:record-field-accessor type 'name)))
    ((_ type name accessor modifier)
     (begin
       (define-field type name accessor)
       (define modifier (csv7:record-field-mutator type 'name))))))

(define (exact-integer? value) (and (integer? value) (exact? value)))
(define (square number) (* number number))
(define (floor-quotient dividend divisor) (floor (/ dividend divisor)))

;; A library's definitions go to the top level.
(define-syntax define-library
  (syntax-rules ()
    ((_ name (export exported ...) imports body)
     (begin body (define-export exported) ...))))

(define-syntax define-export
  (syntax-rules ()
    ((_ (rename inner outer)) (define outer inner))
    ((_ name) (begin))))

(define-syntax import
  (syntax-rules ()
    ((_ library ...) (begin))))

;; Chez raises a warning for a call with the wrong count of arguments, before it runs the call.
(base-exception-handler (lambda (condition) (unless (warning? condition) (exit 70))))

;; The interpreter has no optimizer, which makes it the better witness.
(current-eval interpret)
(run-cp0 (lambda (cp0 program) program))
