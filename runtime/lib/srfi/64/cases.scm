;; Test cases. A macro only wraps its operands, so that a long suite stays quick to build.

;; `passes?` takes the runner, runs the test, and notes its values.
(define (run-case position form name passes?)
  (let ((runner (current-runner (car form))))
    (start-result! runner name)
    (note-position! runner position)
    (test-result-set! runner 'source-form form)
    (let* ((selected (runner-selected runner))
           (selected? (or (null? selected) (any-match? selected runner)))
           (skip? (or (any-match? (runner-skipped runner) runner) (not selected?)))
           (should-fail? (any-match? (runner-failing runner) runner)))
      (when (or skip? should-fail?) (test-result-set! runner 'result-kind (if skip? 'skip 'xfail)))
      ((test-runner-on-test-begin runner) runner)
      (let ((kind (cond (skip? 'skip)
                        ((run-guarded runner passes?) (if should-fail? 'xpass 'pass))
                        (else (if should-fail? 'xfail 'fail)))))
        (test-result-set! runner 'result-kind kind)
        (count-member! runner)
        (count-result! runner kind)
        ((test-runner-on-test-end runner) runner)))))

(define (run-guarded runner passes?)
  (guard (condition (#t (test-result-set! runner 'actual-error condition) #f))
    (passes? runner)))

;; Several values, or none, are noted as a list after the word `values`.
(define (noted runner name thunk)
  (let ((value (call-with-values thunk
                 (case-lambda ((value) value) (several (cons 'values several))))))
    (test-result-set! runner name value)
    value))

(define (run-assertion position form name actual)
  (run-case position form name (lambda (runner) (noted runner 'actual-value actual))))

(define (run-comparison position form name same? expected actual)
  (run-case position form name
            (lambda (runner)
              (let ((wanted (noted runner 'expected-value expected)))
                (same? wanted (noted runner 'actual-value actual))))))

(define (within tolerance)
  (lambda (expected actual)
    (let ((error (tolerance)))
      (<= (- expected error) actual (+ expected error)))))

(define (run-failure position form name type actual)
  (run-case position form name
            (lambda (runner)
              (test-result-set! runner 'expected-error type)
              (guard (condition (#t (test-result-set! runner 'actual-error condition)
                                    (or (not (procedure? type)) (type condition))))
                (noted runner 'actual-value actual)
                #f))))

(define-syntax test-assert
  (syntax-rules ()
    ((_ actual) (run-assertion (%current-position) '(test-assert actual) #f (lambda () actual)))
    ((_ name actual)
     (run-assertion (%current-position) '(test-assert name actual) name (lambda () actual)))))

(define-syntax compare
  (syntax-rules ()
    ((_ form name same? expected actual)
     (run-comparison (%current-position) 'form name same?
                     (lambda () expected) (lambda () actual)))))

(define-syntax define-comparison
  (syntax-rules ()
    ((_ keyword same?)
     (define-syntax keyword
       (syntax-rules ()
         ((_ expected actual) (compare (keyword expected actual) #f same? expected actual))
         ((_ name expected actual)
          (compare (keyword name expected actual) name same? expected actual)))))))

(define-comparison test-eq eq?)
(define-comparison test-eqv eqv?)
(define-comparison test-equal equal?)

(define-syntax test-approximate
  (syntax-rules ()
    ((_ expected actual error)
     (compare (test-approximate expected actual error)
              #f (within (lambda () error)) expected actual))
    ((_ name expected actual error)
     (compare (test-approximate name expected actual error)
              name (within (lambda () error)) expected actual))))

(define-syntax test-error
  (syntax-rules ()
    ((_ actual) (run-failure (%current-position) '(test-error actual) #f #t (lambda () actual)))
    ;; Many suites give a name here, where the SRFI has the type.
    ((_ type-or-name actual)
     (let ((given type-or-name))
       (run-failure (%current-position) '(test-error type-or-name actual)
                    (and (string? given) given) (or (string? given) given) (lambda () actual))))
    ((_ name type actual)
     (run-failure (%current-position) '(test-error name type actual)
                  name type (lambda () actual)))))

(define (test-read-eval-string text)
  (check-type 'test-read-eval-string string? "a string" text)
  (let* ((port (open-input-string text))
         (form (read port)))
    (when (or (eof-object? form) (char? (peek-char port)))
      (%fail 'test-read-eval-string "the string is not exactly one datum" text))
    (eval form (environment '(scheme base) '(scheme case-lambda) '(scheme char) '(scheme complex)
                            '(scheme cxr) '(scheme inexact) '(scheme lazy) '(scheme write)))))
