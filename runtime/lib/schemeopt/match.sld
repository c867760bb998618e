;; Pattern matching, in the notation of Wright and Cartwright's `match`.
;;
;; It is a small compiler written in `syntax-rules`. parse.scm turns a pattern into a tree, and
;; emit.scm turns the tree into tests. This file has the forms that a program uses.
(define-library (schemeopt match)
  (export match match-lambda match-lambda* match-let match-let* match-letrec)
  (import (schemeopt primitives) (schemeopt syntax))
  (include "match/parse.scm" "match/emit.scm")
  (begin
    (define-syntax match
      (syntax-rules ()
        ((_ expression clause ...)
         (let ((value expression)) (match-clauses match value clause ...)))))

    (define-syntax match-lambda
      (syntax-rules ()
        ((_ clause ...) (lambda (value) (match-clauses match-lambda value clause ...)))))

    (define-syntax match-lambda*
      (syntax-rules ()
        ((_ clause ...) (lambda arguments (match-clauses match-lambda* arguments clause ...)))))

    ;; A clause that fails calls `fail`, which tries the others. So no code is copied, and the
    ;; calls become jumps.
    (define-syntax match-clauses
      (syntax-rules (=>)
        ((_ who value) (%fail 'who "no pattern matches" value))
        ((_ who value (pattern (=> next) first-form form ...) . clauses)
         (let ((fail (%inner-lambda () (match-clauses who value . clauses))))
           (match-pattern pattern (() ())
             (emit-tree value (let ((next fail)) first-form form ...) (fail)))))
        ((_ who value (pattern first-form form ...) . clauses)
         (let ((fail (%inner-lambda () (match-clauses who value . clauses))))
           (match-pattern pattern (() ()) (emit-tree value (let () first-form form ...) (fail)))))
        ((_ who value clause . clauses)
         (syntax-error "a clause of match needs a pattern and a body:" clause))))

    (define-syntax match-let
      (syntax-rules ()
        ((_ ((pattern expression) ...) first-form form ...)
         (with-temporaries (pattern ...)
           (match-bindings (let) match-let (pattern ...) (expression ...) (first-form form ...))))
        ((_ name ((pattern expression) ...) first-form form ...)
         (with-temporaries (pattern ...)
           (match-bindings (let name) match-let (pattern ...) (expression ...)
                           (first-form form ...))))))

    (define-syntax match-bindings
      (syntax-rules ()
        ((_ (binder ...) who (pattern ...) (expression ...) body (value ...))
         (binder ... ((value expression) ...) (match-in-turn who ((pattern value) ...) . body)))))

    (define-syntax match-let*
      (syntax-rules ()
        ((_ ((pattern expression) ...) first-form form ...)
         (match-in-turn match-let* ((pattern expression) ...) first-form form ...))))

    (define-syntax match-in-turn
      (syntax-rules ()
        ((_ who () . body) (let () . body))
        ((_ who ((pattern expression) . bindings) . body)
         (let ((value expression))
           (match-clauses who value (pattern (match-in-turn who bindings . body)))))))

    (define-syntax match-letrec
      (syntax-rules ()
        ((_ ((pattern expression) ...) first-form form ...)
         (match-pattern (and pattern ...) (() ())
           (match-recursively (pattern ...) (expression ...) (first-form form ...))))))

    ;; Defines the patterns' variables around the expressions, and gives them what the match bound.
    (define-syntax match-recursively
      (syntax-rules ()
        ((_ patterns expressions body tree (() (variable ...)))
         (let ()
           (define-values (variable ...)
             (with-temporaries patterns
               (match-bindings (let) match-letrec patterns expressions ((values variable ...)))))
           (let () . body)))))))
