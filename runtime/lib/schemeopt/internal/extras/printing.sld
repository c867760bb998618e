;; Printing whole lines, and printing to or reading from a string.
(define-library (schemeopt internal extras printing)
  (export print (rename print println) print* displayln write-line conc ->string object->string
          (rename flush-output-port flush-output) (rename flush-output-port force-output)
          call-with-output-string with-output-to-string
          call-with-input-string with-input-from-string)
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments))
  (begin
    (define (print* . items) (for-each display items))

    (define (print . items)
      (for-each display items)
      (newline))

    (define-syntax define-line-printer
      (syntax-rules ()
        ((_ name show)
         (define name
           (case-lambda
             ((value) (show value) (newline))
             ((value port)
              (check-type 'name output-port? "an output port" port)
              (show value port)
              (newline port)))))))

    (define-line-printer displayln display)
    (define-line-printer write-line write)

    (define (call-with-output-string procedure)
      (check-procedures 'call-with-output-string procedure)
      (let ((port (open-output-string)))
        (procedure port)
        (get-output-string port)))

    (define (conc . items)
      (call-with-output-string
       (lambda (port) (for-each (lambda (item) (display item port)) items))))

    (define (->string value) (conc value))
    (define (object->string value) (call-with-output-string (lambda (port) (write value port))))

    (define (with-output-to-string thunk)
      (check-procedures 'with-output-to-string thunk)
      (call-with-output-string
       (lambda (port) (parameterize ((current-output-port port)) (thunk)))))

    (define (port-to-lend who text procedure)
      (check-type who string? "a string" text)
      (check-procedures who procedure)
      (open-input-string text))

    (define (call-with-input-string text procedure)
      (procedure (port-to-lend 'call-with-input-string text procedure)))

    (define (with-input-from-string text thunk)
      (parameterize ((current-input-port (port-to-lend 'with-input-from-string text thunk)))
        (thunk)))))
