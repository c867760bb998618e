;; The operands of `map` are evaluated before it finds that one is no procedure.
(define f (length (command-line)))
(guard (e (#t (display "!"))) (write (map f (list (display "a") 2))))
(guard (e (#t (display "!"))) (for-each f (begin (display "b") '(1 2))))
