;; Definitions of procedures whose arguments must all be of one type, for SRFIs 143 and 144.
;; `as` is %as-fixnum or %as-flonum, which fails in the name of the procedure that was called.
(define-library (schemeopt internal typed)
  (export define-typed define-folding define-comparisons)
  (import (schemeopt primitives) (schemeopt syntax))
  (begin
    ;; (define-typed as ((name parameter ...) body) ...)
    (define-syntax define-typed
      (syntax-rules ()
        ((_ as ((name parameter ...) body) ...)
         (begin (define (name parameter ...) (let ((parameter (as parameter)) ...) body)) ...))))

    ;; Takes two or more arguments from the left. The clauses are for fewer.
    (define-syntax define-folding
      (syntax-rules ()
        ((_ as name combine clause ...)
         (define name
           (case-lambda
             clause ...
             ((a b) (combine (as a) (as b)))
             ((a b c) (combine (combine (as a) (as b)) (as c)))
             ((a b c d) (combine (combine (combine (as a) (as b)) (as c)) (as d)))
             ((a . more)
              (do ((more more (cdr more)) (result (as a) (combine result (as (car more)))))
                  ((null? more) result))))))))

    (define-syntax define-comparisons
      (syntax-rules ()
        ((_ as (name holds?) ...)
         (begin
           (define name
             (case-lambda
               ((a b) (holds? (as a) (as b)))
               ((a b c) (holds? (as a) (as b) (as c)))
               ((a . more)
                (do ((a (as a) (car more))
                     (more more (cdr more))
                     (all? #t (and (holds? a (as (car more))) all?)))
                    ((null? more) all?)))))
           ...))))))
