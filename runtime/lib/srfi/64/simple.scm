;; The simple runner, which prints each surprise as it comes, and a summary at the end.

(define (print-heading runner . parts)
  (when (test-result-ref runner 'source-file)
    (for-each display (list (test-result-ref runner 'source-file) ":"
                            (test-result-ref runner 'source-line) ": ")))
  (for-each display parts)
  (newline))

(define (write-condition condition)
  (cond ((error-object? condition)
         (display (error-object-message condition))
         (for-each (lambda (irritant) (display " ") (write irritant))
                   (error-object-irritants condition)))
        (else (write condition))))

(define (print-property runner name label print)
  (let ((entry (assq name (test-result-alist runner))))
    (when entry
      (display label)
      (print (cdr entry))
      (newline))))

(define (test-on-test-end-simple runner)
  (let ((kind (test-result-kind runner))
        (name (test-runner-test-name runner)))
    (when (memq kind '(fail xpass))
      (print-heading runner (if (eq? kind 'fail) "FAIL" "XPASS") (if (equal? name "") "" " ") name)
      (print-property runner 'source-form "  test:     " write)
      (print-property runner 'expected-value "  expected: " write)
      (print-property runner 'actual-value "  actual:   " write)
      (print-property runner 'actual-error "  raised:   " write-condition))))

(define (test-on-test-begin-simple runner) (if #f #f))
(define (test-on-group-begin-simple runner name count) (if #f #f))
(define (test-on-group-end-simple runner) (if #f #f))

;; It counts as a failure, or a suite that lost some of its tests would seem to have passed.
(define (test-on-bad-count-simple runner actual expected)
  (count-result! runner 'fail)
  (print-heading runner "FAIL the group should have " expected " tests, but has " actual))

(define (test-on-bad-end-name-simple runner begin-name end-name)
  (%fail 'test-end "the name is not that of the current group" end-name begin-name))

(define (test-on-final-simple runner)
  (define (print-unusual count label)
    (when (> count 0) (for-each display (list ", " count label))))
  (for-each display (list (test-runner-pass-count runner) " passed, "
                          (test-runner-fail-count runner) " failed"))
  (print-unusual (test-runner-xpass-count runner) " passed unexpectedly")
  (print-unusual (test-runner-xfail-count runner) " failed as expected")
  (print-unusual (test-runner-skip-count runner) " skipped")
  (newline))

(define (test-runner-simple)
  (fresh (new-runner test-on-test-begin-simple test-on-test-end-simple
                     test-on-group-begin-simple test-on-group-end-simple
                     test-on-bad-count-simple test-on-bad-end-name-simple test-on-final-simple)))

(define test-runner-factory
  (make-parameter test-runner-simple (lambda (factory)
                                       (check-procedures 'test-runner-factory factory)
                                       factory)))

(define (test-runner-create) ((test-runner-factory)))
