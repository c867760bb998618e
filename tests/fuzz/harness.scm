;; What every build of random programs starts with. It is also run by Chez Scheme.
;; Only `guarded` and `surviving` capture a continuation or install a handler, where they are used.

(define-library (harness)
  (export tick! first-program opaque large churn! note! end-line! run-programs
          guarded surviving probe probe-list probe-vector)
  (import (scheme base) (scheme inexact) (scheme read) (scheme write))
  (begin
    (define fuel 0)
    (define large-fuel 0)

    (define (refuel!)
      (set! fuel 4)
      (set! large-fuel 8))

    (define (tick!)
      (set! fuel (- fuel 1))
      (>= fuel 0))

    ;; The number of the first program to run: no compiler can know it.
    (define first-program (read))

    ;; Follows that number in a run that would be too slow with large data.
    (define small? (eq? (read) 'small))

    (define (large size)
      (set! large-fuel (- large-fuel 1))
      (if (or small? (< large-fuel 0)) 4 size))

    ;; Gives its argument, in a way that no analysis sees through.
    (define opaque
      (if (< first-program 0) (read) (lambda (value) value)))

    ;; Makes enough garbage for a few collections.
    (define (churn!)
      (do ((n (large 10000) (- n 1))) ((= n 0))
        (opaque (make-vector 100 n))))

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
                 (null? value) (bytevector? value))
             (write value)
             (display " "))
            (else (display "? "))))

    (define (note! value)
      (show value 6))

    ;; Applies each test where the value is, so that type inference may decide it. A container is
    ;; not passed on, since all that is known of its contents could be lost.
    (define-syntax probe
      (syntax-rules ()
        ((_ expression test ...)
         (let ((value expression))
           (display (cond ((test value) 'test) ... (else '-)))
           (cond ((pair? value)) ((vector? value)) (else (note! value)))))))

    (define-syntax probe-list
      (syntax-rules ()
        ((_ items test ...)
         (let next ((rest items))
           (probe (if (pair? rest) (car rest) rest) test ...)
           (if (pair? rest) (next (cdr rest)))))))

    (define-syntax probe-vector
      (syntax-rules ()
        ((_ items test ...)
         (do ((i 0 (+ i 1))) ((= i (vector-length items)))
           (probe (vector-ref items i) test ...)))))

    (define (guarded thunk)
      (guard (condition (#t (display "raised ") (note! condition)))
        (with-exception-handler
         (lambda (condition) (if (eq? condition 'ask) 7 (raise condition)))
         thunk)))

    ;; Ends its line as running.py does for a program that ends the process.
    (define (surviving program)
      (lambda (given)
        (guard (condition (#t (display "raised")))
          (program given))))

    (define (end-line!)
      (newline)
      (flush-output-port (current-output-port))
      (refuel!))

    ;; host.py does the same for a module.
    (define (run-programs programs)
      (for-each (lambda (program) (program 2.5) (end-line!))
                (list-tail programs first-program)))

    (refuel!)))
