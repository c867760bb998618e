;; Reading text that is not clean UTF-8.
(define-library (schemeopt internal extras encodings)
  (export set-port-encoding! open-encoded-input-file)
  (import (schemeopt primitives) (schemeopt syntax))
  (begin
    (define strict 0)

    ;; The numbers are those of runtime/io/encodings.c.
    (define (encoding-number who encoding)
      (let ((name (if (symbol? encoding) (symbol->string encoding) encoding)))
        (case (and (string? name) (string->symbol (string-downcase name)))
          ((latin-1 latin1 iso-8859-1) 1)
          ((utf-8/replace) 2)
          ((utf-8) strict)
          (else (%fail-type who "latin-1, utf-8/replace or utf-8" encoding)))))

    (define (set-port-encoding! port encoding)
      (let ((number (encoding-number 'set-port-encoding! encoding)))
        (cond ((and (input-port? port) (textual-port? port)) (%recode-port port number))
              ;; All output is UTF-8 already.
              ((not (and (textual-port? port) (= number strict)))
               (%fail-type 'set-port-encoding! "a textual input port" port)))))

    (define (open-encoded-input-file name encoding)
      (unless (string? name) (%fail-type 'open-encoded-input-file "a string" name))
      (let* ((number (encoding-number 'open-encoded-input-file encoding))
             (port (open-input-file name)))
        (%recode-port port number)
        port))))
