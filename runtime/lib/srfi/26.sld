;; SRFI 26: procedures made by leaving slots in a call.
(define-library (srfi 26)
  (export cut cute)
  (import (schemeopt primitives) (schemeopt syntax))
  (begin
    (define-syntax cut
      (syntax-rules ()
        ((_ operator operand ...) (fill-slots #f (operator operand ...) () () ()))))

    (define-syntax cute
      (syntax-rules ()
        ((_ operator operand ...) (fill-slots #t (operator operand ...) () () ()))))

    ;; Moves each item into the call. A slot becomes a parameter. If `early?`, any other item is
    ;; bound to a variable outside the procedure.
    (define-syntax fill-slots
      (syntax-rules (<> <...>)
        ((_ early? () bindings parameters call) (let bindings (lambda parameters call)))
        ((_ early? (<...>) bindings (parameter ...) (operator operand ...))
         (let bindings (lambda (parameter ... . rest) (apply operator operand ... rest))))
        ((_ early? (<...> . items) bindings parameters call)
         (syntax-error "<...> must come last, and after the operator"))
        ((_ early? (<> . items) bindings (parameter ...) (done ...))
         (fill-slots early? items bindings (parameter ... slot) (done ... slot)))
        ((_ #t (item . items) (binding ...) parameters (done ...))
         (fill-slots #t items (binding ... (value item)) parameters (done ... value)))
        ((_ #f (item . items) bindings parameters (done ...))
         (fill-slots #f items bindings parameters (done ... item)))))))
