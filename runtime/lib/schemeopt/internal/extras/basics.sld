;; Constants, and small procedures on numbers and procedures.
(define-library (schemeopt internal extras basics)
  (export true false nil (rename nothing void) atom?
          1+ 1- -1+ add1 sub1 inc dec cube div mod exact-nonnegative-integer? exact-rational?
          exact-floor exact-ceiling exact-round exact-truncate
          (rename exact-floor floor->exact) (rename exact-ceiling ceiling->exact)
          (rename exact-round round->exact) (rename exact-truncate truncate->exact)
          identity const compose negate and=>
          (rename get-environment-variable getenv))
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments))
  (begin
    (define true #t)
    (define false #f)
    (define nil '())

    (define (nothing . ignored) (%void))
    (define (atom? value) (not (pair? value)))

    ;;; Numbers

    ;; Defines procedures whose arguments must all pass one test.
    (define-syntax define-checked
      (syntax-rules ()
        ((_ valid? expected ((name argument ...) result) ...)
         (begin
           (define (name argument ...)
             (check-type 'name valid? expected argument ...)
             result)
           ...))))

    (define-checked number? "a number"
      ((1+ n) (+ n 1))
      ((add1 n) (+ n 1))
      ((inc n) (+ n 1))
      ((1- n) (- n 1))
      ((-1+ n) (- n 1))
      ((sub1 n) (- n 1))
      ((dec n) (- n 1))
      ((cube n) (* n n n)))

    (define-checked rational? "a finite real number"
      ((exact-floor x) (exact (floor x)))
      ((exact-ceiling x) (exact (ceiling x)))
      ((exact-round x) (exact (round x)))
      ((exact-truncate x) (exact (truncate x))))

    ;; Euclidean division, as in R6RS: the remainder is never negative.
    (define-checked real? "a real number"
      ((div x y) (euclidean-quotient 'div x y))
      ((mod x y)
       (if (and (exact-integer? x) (exact-integer? y) (not (eqv? y 0)))
           (floor-remainder x (abs y))
           (- x (* y (euclidean-quotient 'mod x y))))))

    (define (euclidean-quotient who x y)
      (cond ((zero? y) (%fail who "division by zero" x))
            ((negative? y) (- (floored-ratio x (- y))))
            (else (floored-ratio x y))))

    (define (floored-ratio x y)
      (if (and (exact-integer? x) (exact-integer? y)) (floor-quotient x y) (floor (/ x y))))

    (define (exact-nonnegative-integer? value) (and (exact-integer? value) (>= value 0)))
    (define (exact-rational? value) (and (rational? value) (exact? value)))

    ;;; Procedures

    (define (identity value) value)
    (define (const value) (lambda ignored value))

    (define (and=> value procedure) (and value (procedure value)))

    (define (negate predicate)
      (check-procedures 'negate predicate)
      (case-lambda
        ((x) (not (predicate x)))
        (arguments (not (apply predicate arguments)))))

    (define compose
      (case-lambda
        (() values)
        ((f)
         (check-procedures 'compose f)
         f)
        ((f g)
         (check-procedures 'compose f g)
         (case-lambda
           ((x) (call-with-values (lambda () (g x)) f))
           (arguments (call-with-values (lambda () (apply g arguments)) f))))
        ((f . others) (compose f (apply compose others)))))))
