;; Assertions, and other systems' ways to raise, catch and examine errors.
(define-library (schemeopt internal extras conditions)
  (export assert assertion-violation catch throw (rename error-object? error?)
          condition-message condition-irritants condition/report-string access-condition)
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments))
  (begin
    (define-syntax assert
      (syntax-rules ()
        ((_ test) (or test (%fail 'assert "assertion failed" 'test)))
        ((_ test message irritant ...) (or test (error message irritant ...)))))

    (define (assertion-violation who message . irritants)
      (check-type 'assertion-violation string? "a string" message)
      (if who
          (apply error (if (string? who) (string->symbol who) who) message irritants)
          (apply error message irritants)))

    ;;; Error objects

    ;; The message and the irritants, as `error` got them.
    (define (arguments-of who condition)
      (check-type who error-object? "an error object" condition)
      (cons (error-object-message condition) (error-object-irritants condition)))

    ;; The same, less the `who` of R6RS's (error 'who "message" irritant ...).
    (define (without-who who condition)
      (let ((all (arguments-of who condition)))
        (if (and (or (symbol? (car all)) (not (car all))) (pair? (cdr all)) (string? (cadr all)))
            (cdr all)
            all)))

    (define (condition-message condition) (car (without-who 'condition-message condition)))
    (define (condition-irritants condition) (cdr (without-who 'condition-irritants condition)))

    (define (access-condition condition field)
      (case field
        ((message) (car (arguments-of 'access-condition condition)))
        ((irritants) (cdr (arguments-of 'access-condition condition)))
        (else (%fail-type 'access-condition "message or irritants" field))))

    (define (condition/report-string condition)
      (let ((all (arguments-of 'condition/report-string condition)) (port (open-output-string)))
        (display (car all) port)
        (for-each (lambda (irritant)
                    (write-char #\space port)
                    (write irritant port))
                  (cdr all))
        (get-output-string port)))

    ;;; Guile's exceptions, which are a key and some arguments

    (define-record-type thrown (make-thrown key arguments) thrown?
      (key thrown-key)
      (arguments thrown-arguments))

    (define (throw key . arguments)
      (check-type 'throw symbol? "a symbol" key)
      (raise (make-thrown key arguments)))

    (define (key-of condition)
      (cond ((thrown? condition) (thrown-key condition))
            ((error-object? condition) 'misc-error)
            (else '%exception)))

    (define (handler-arguments condition)
      (cond ((thrown? condition) (thrown-arguments condition))
            ((error-object? condition) (list #f "~A" (list (condition/report-string condition)) #f))
            (else (list condition))))

    (define (catch key thunk handler)
      (unless (or (symbol? key) (eq? key #t)) (%fail-type 'catch "a symbol or #t" key))
      (check-procedures 'catch thunk handler)
      (guard (condition ((or (eq? key #t) (eq? key (key-of condition)))
                         (apply handler (key-of condition) (handler-arguments condition))))
        (thunk)))))
