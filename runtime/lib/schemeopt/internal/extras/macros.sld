;; Procedural macros. `syntax-case`, `syntax` and `quasisyntax` are built into both expanders.
(define-library (schemeopt internal extras macros)
  (import (schemeopt primitives) (schemeopt syntax))
  (export syntax-case syntax quasisyntax unsyntax unsyntax-splicing with-syntax
          identifier-syntax make-variable-transformer er-macro-transformer define-macro defmacro
          syntax->list
          (rename %identifier? identifier?)
          (rename %datum->syntax datum->syntax)
          (rename %syntax->datum syntax->datum)
          (rename %syntax->datum strip-syntax)
          (rename %generate-temporaries generate-temporaries)
          (rename %free-identifier=? free-identifier=?)
          (rename %bound-identifier=? bound-identifier=?)
          (rename %syntax-violation syntax-violation)
          (rename %gensym gensym)
          (rename %gensym generate-uninterned-symbol))
  (begin
    (define (syntax->list form) (and (list? form) form))

    (define (make-variable-transformer procedure)
      (%make-transformer 'make-variable-transformer 'variable procedure))

    (define (er-macro-transformer procedure)
      (%make-transformer 'er-macro-transformer 'renaming procedure))

    (define-syntax define-macro
      (syntax-rules ()
        ((_ (name . formals) first rest ...)
         (define-macro name (let ((name (lambda formals first rest ...))) name)))
        ((_ name procedure)
         (define-syntax name (%make-transformer 'define-macro 'unhygienic procedure)))))

    (define-syntax defmacro
      (syntax-rules ()
        ((_ name formals first rest ...) (define-macro (name . formals) first rest ...))))

    (define-syntax with-syntax
      (syntax-rules ()
        ((_ ((pattern value) ...) first rest ...)
         (let ((given (list value ...)))
           (syntax-case given ()
             ((pattern ...) (let () first rest ...))
             (_ (%fail 'with-syntax "the values do not match the patterns"
                       (%syntax->datum given) '(pattern ...))))))))

    (define-syntax identifier-syntax
      (syntax-rules (set!)
        ((_ template) (lambda (form) (stand-in form name template)))
        ((_ (name template) ((set! target value) assignment))
         (make-variable-transformer
          (lambda (form)
            (syntax-case form (set!)
              ((set! target value) (syntax assignment))
              (_ (stand-in form name template))))))))

    (define-syntax stand-in
      (syntax-rules ()
        ((_ form name template)
         (syntax-case form ()
           ((name . operands) (syntax (template . operands)))
           (name (syntax template))))))))
