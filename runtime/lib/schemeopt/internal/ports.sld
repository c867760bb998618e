;; The current ports as parameters, and the procedures that lend a port to another.
(define-library (schemeopt internal ports)
  (import (schemeopt primitives) (schemeopt syntax))
  (export $current-input-port $current-output-port $current-error-port
          $call-with-port $call-with-input-file $call-with-output-file
          $with-input-from-file $with-output-to-file)
  (begin
    (define-syntax port-parameter
      (syntax-rules ()
        ((_ who which suitable? description)
         (case-lambda
           (() (%current-port which))
           ((port)
            (unless (suitable? port) (%fail-type 'who description port))
            (%set-current-port! which port)
            port)
           ((request port)
            (cond ((%request-to-store? request) (%set-current-port! which port))
                  ((not (suitable? port)) (%fail-type 'who description port)))
            port)))))

    (define $current-input-port (port-parameter current-input-port 0 input-port? "an input port"))
    (define $current-output-port
      (port-parameter current-output-port 1 output-port? "an output port"))
    (define $current-error-port (port-parameter current-error-port 2 output-port? "an output port"))

    (define (check-procedure who procedure)
      (unless (procedure? procedure)
        (%fail-type who "a procedure" procedure)))

    (define (call-then-close port procedure)
      (let ((results (procedure port)))
        (close-port port)
        results))

    (define ($call-with-port port procedure)
      (unless (port? port)
        (%fail-type 'call-with-port "a port" port))
      (check-procedure 'call-with-port procedure)
      (call-then-close port procedure))

    ;; These check before they open, so that a faulty call empties no file.

    (define ($call-with-input-file name procedure)
      (check-procedure 'call-with-input-file procedure)
      (call-then-close (open-input-file name) procedure))

    (define ($call-with-output-file name procedure)
      (check-procedure 'call-with-output-file procedure)
      (call-then-close (open-output-file name) procedure))

    (define ($with-input-from-file name thunk)
      (check-procedure 'with-input-from-file thunk)
      (call-then-close (open-input-file name)
                       (lambda (port) (parameterize (($current-input-port port)) (thunk)))))

    (define ($with-output-to-file name thunk)
      (check-procedure 'with-output-to-file thunk)
      (call-then-close (open-output-file name)
                       (lambda (port) (parameterize (($current-output-port port)) (thunk)))))))
