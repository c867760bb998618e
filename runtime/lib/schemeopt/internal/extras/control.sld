;; Other ways to bind and to loop, and other names for continuations.
(define-library (schemeopt internal extras control)
  (export fluid-let named-lambda define-syntax-rule (rename define define-integrable)
          (rename lambda λ) declare while begin0 let/cc (rename let/cc let/ec)
          (rename call/cc call/ec) (rename call/cc call/1cc)
          (rename call/cc call-with-escape-continuation))
  (import (schemeopt primitives) (schemeopt syntax))
  (begin
    (define-syntax fluid-let
      (syntax-rules ()
        ((_ ((variable value) ...) first-form form ...)
         (swapping ((variable value) ...) () (let () first-form form ...)))))

    ;; Gives each variable a place for its other value. Every entry and exit swaps the two.
    (define-syntax swapping
      (syntax-rules ()
        ((_ ((variable value) . rest) (named ...) body)
         (swapping rest (named ... (variable value other)) body))
        ((_ () ((variable value other) ...) body)
         (let ((other value) ...)
           (define (swap!)
             (let ((current variable))
               (set! variable other)
               (set! other current))
             ...
             (%void))
           (dynamic-wind swap! (%inner-lambda () body) swap!)))))

    ;; The name is only for messages: the body does not see it.
    (define-syntax named-lambda
      (syntax-rules ()
        ((_ (name . formals) first-form form ...)
         (let ((name (lambda formals first-form form ...))) name))))

    (define-syntax define-syntax-rule
      (syntax-rules ()
        ((_ (name . pattern) template)
         (define-syntax name (syntax-rules () ((name . pattern) template))))
        ((_ (name . pattern) documentation template)
         (define-syntax-rule (name . pattern) template))))

    ;; Advice to other compilers.
    (define-syntax declare
      (syntax-rules ()
        ((_ declaration ...) (begin))))

    (define-syntax while
      (syntax-rules ()
        ((_ test form ...) (do () ((not test)) (let () form ... #f)))))

    (define-syntax begin0
      (syntax-rules ()
        ((_ first-form form ...)
         (let-values ((results first-form)) form ... (apply values results)))))

    (define-syntax let/cc
      (syntax-rules ()
        ((_ name first-form form ...) (call/cc (%inner-lambda (name) first-form form ...)))))))
