;; What every batch of random programs starts with. It is also run by Chez Scheme.

(define fuel 0)

(define (tick!)
  (set! fuel (- fuel 1))
  (>= fuel 0))

;; The number of the first program to run: no compiler can know it.
(define first-program (read))

;; Gives its argument, in a way that no analysis sees through.
(define opaque
  (if (< first-program 0) (read) (lambda (value) value)))

;; Writes a value as every Scheme would. The depth is bounded, since data may be circular.
(define (show value depth)
  (define (show-all open items)
    (display open)
    (for-each (lambda (item) (show item (- depth 1))) items)
    (display ") "))
  (cond ((= depth 0) (display "... "))
        ((pair? value) (show-all "(" (list (car value) (cdr value))))
        ((vector? value) (show-all "#(" (vector->list value)))
        ((and (real? value) (inexact? value))
         (display (cond ((nan? value) "nan")
                        ((infinite? value) (if (< value 0) "-inf" "+inf"))
                        ((eqv? value -0.0) "-0")
                        (else (exact value))))
         (display "f "))
        ((or (number? value) (symbol? value) (string? value) (char? value) (boolean? value)
             (null? value))
         (write value)
         (display " "))
        (else (display "? "))))

(define (note! value)
  (show value 6))

(define (run-programs programs)
  (for-each (lambda (program)
              (set! fuel 4)
              (guard (condition (#t (display "raised ") (note! condition)))
                (with-exception-handler
                 (lambda (condition) (if (eq? condition 'ask) 7 (raise condition)))
                 program))
              (newline)
              (flush-output-port (current-output-port)))
            (list-tail programs first-program)))
