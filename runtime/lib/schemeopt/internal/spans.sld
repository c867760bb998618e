;; The checks of text arguments. A span is a string with a start and an end.
(define-library (schemeopt internal spans)
  (export checked-char checked-string checked-length check-span define-on-spans)
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments))
  (begin
    (define (checked-char who c)
      (if (char? c) c (%fail-type who "a character" c)))

    (define (checked-string who s)
      (if (string? s) s (%fail-type who "a string" s)))

    (define (checked-length who s)
      (string-length (checked-string who s)))

    (define (fail-span who s start end)
      (checked-string who s)
      (cond ((not (exact-integer? start)) (%fail-type who "an exact integer" start))
            ((not (exact-integer? end)) (%fail-type who "an exact integer" end))
            (else (%fail who "start and end out of range" s start end))))

    ;; A macro, so that type inference knows what the test has shown.
    (define-syntax check-span
      (syntax-rules ()
        ((_ who s start end)
         (unless (and (string? s) (%fixnum? start) (%fixnum? end)
                      (<= 0 start) (<= start end) (<= end (string-length s)))
           (fail-span who s start end)))))

    ;; Like `define-optional`, but (s start end) among the optional parameters stands for the
    ;; bounds of a span of `s`, which are checked.
    (define-syntax define-on-spans
      (syntax-rules ()
        ((_ head optionals body ...) (gather-spans head optionals () () (let () body ...)))))

    (define-syntax gather-spans
      (syntax-rules ()
        ((_ head () optionals (check ...) body) (define-optional head optionals check ... body))
        ((_ head ((optional default) more ...) (done ...) checks body)
         (gather-spans head (more ...) (done ... (optional default)) checks body))
        ((_ (name required ...) ((s start end) more ...) (done ...) (check ...) body)
         (gather-spans (name required ...) (more ...)
                       (done ... (start 0) (end (checked-length 'name s)))
                       (check ... (check-span 'name s start end))
                       body))))))
