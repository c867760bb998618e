;; Running other programs, and sleeping.
(define-library (schemeopt internal extras processes)
  (export run-process process->string open-process process? process-id
          process-stdin process-stdout process-stderr process-wait process-kill sleep)
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments))
  (begin
    (define-record-type process
      (new-process id stdin stdout stderr status)
      process?
      (id process-id)
      (stdin process-stdin)
      (stdout process-stdout)
      (stderr process-stderr)
      (status process-status set-process-status!)) ; #f until it has been waited for

    (define (stream-bits who streams)
      (check-list who streams)
      (do ((rest streams (cdr rest))
           (bits 0 (bitwise-ior bits
                                (case (car rest)
                                  ((stdin) 1)
                                  ((stdout) 2)
                                  ((stderr) 4)
                                  (else (%fail-type who "stdin, stdout or stderr" (car rest)))))))
          ((null? rest) bits)))

    (define (checked-arguments who arguments)
      (unless (and (pair? arguments) (list? arguments))
        (%fail-type who "a list of a program and its arguments" arguments))
      (for-each (lambda (argument) (check-type who string? "a string" argument)) arguments)
      arguments)

    (define (started id stdin stdout stderr) (new-process id stdin stdout stderr #f))

    ;; A macro, since a failure of %spawn is named for the procedure around it.
    (define-syntax start
      (syntax-rules ()
        ((_ who arguments streams)
         (apply started (%spawn (checked-arguments who arguments) (stream-bits who streams))))))

    (define-optional (open-process arguments) ((streams '(stdin stdout)))
      (start 'open-process arguments streams))

    ;; A program that reads to the end of its input would never finish while that was open.
    (define (process-wait process)
      (check-type 'process-wait process? "a process" process)
      (when (process-stdin process) (close-port (process-stdin process)))
      (do () ((process-status process) (process-status process))
        (set-process-status! process (%wait-for-child (process-id process)))))

    ;; After the wait, the number may belong to another process.
    (define-optional (process-kill process) ((signal 15))
      (check-type 'process-kill process? "a process" process)
      (unless (and (%fixnum? signal) (<= 0 signal 64))
        (%fail-type 'process-kill "the number of a signal" signal))
      (unless (process-status process) (%signal-child (process-id process) signal)))

    (define (run-process arguments) (process-wait (start 'run-process arguments '())))

    (define-optional (process->string arguments) ((input #f))
      (let* ((bytes (cond ((not input) #u8())
                          ((string? input) (string->utf8 input))
                          ((bytevector? input) input)
                          (else (%fail-type 'process->string "a string or a bytevector" input))))
             (process (start 'process->string arguments (if input '(stdin stdout) '(stdout))))
             (text (%exchange (process-stdin process) bytes (process-stdout process)))
             (status (process-wait process)))
        (if (= status 0) text (%fail 'process->string "the program failed" arguments status))))

    ;; It sleeps in short steps, so that a host can interrupt it. A jiffy is a nanosecond.
    (define (sleep seconds)
      (unless (and (real? seconds) (>= seconds 0))
        (%fail-type 'sleep "a non-negative number of seconds" seconds))
      (let ((start (current-jiffy)))
        (let wait ()
          (let ((left (- (* seconds 1000000000) (- (current-jiffy) start))))
            (when (> left 0)
              (%sleep (exact (ceiling (min left 250000000))))
              (wait))))))))
