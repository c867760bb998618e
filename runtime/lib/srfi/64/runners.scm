;; Runners, which hold all the state of a test suite.

(define-record-type test-runner
  (new-runner private:on-test-begin on-test-end on-group-begin on-group-end on-bad-count
              on-bad-end-name on-final)
  test-runner?
  (private:on-test-begin test-runner-on-test-begin test-runner-on-test-begin!)
  (on-test-end test-runner-on-test-end test-runner-on-test-end!)
  (on-group-begin test-runner-on-group-begin test-runner-on-group-begin!)
  (on-group-end test-runner-on-group-end test-runner-on-group-end!)
  (on-bad-count test-runner-on-bad-count test-runner-on-bad-count!)
  (on-bad-end-name test-runner-on-bad-end-name test-runner-on-bad-end-name!)
  (on-final test-runner-on-final test-runner-on-final!)
  (aux-value test-runner-aux-value test-runner-aux-value!)
  (properties test-result-alist set-properties!)
  (counts runner-counts set-counts!)                ; an alist, from each kind of result
  (groups runner-groups set-groups!)                ; innermost first
  ;; These three are lists of specifiers.
  (skipped runner-skipped set-skipped!)
  (failing runner-failing set-failing!)
  (selected runner-selected set-selected!))         ; by test-apply; if empty, every test runs

(define-record-type group
  (new-group name expected-count count outer-skipped outer-failing owns-runner?)
  group?
  (name group-name)
  (expected-count group-expected-count)
  (count group-count set-group-count!)
  (outer-skipped group-outer-skipped)
  (outer-failing group-outer-failing)
  (owns-runner? group-owns-runner?))

(define (check-runner who runner) (check-type who test-runner? "a test runner" runner))

(define (test-runner-reset runner)
  (check-runner 'test-runner-reset runner)
  (test-runner-aux-value! runner #f)
  (set-properties! runner '())
  (set-counts! runner (map (lambda (kind) (cons kind 0)) '(pass fail xpass xfail skip)))
  (set-groups! runner '())
  (set-skipped! runner '())
  (set-failing! runner '())
  (set-selected! runner '()))

(define (fresh runner)
  (test-runner-reset runner)
  runner)

(define (ignore . arguments) (if #f #f))

(define (test-runner-null) (fresh (new-runner ignore ignore ignore ignore ignore ignore ignore)))

(define test-runner-current
  (make-parameter #f (lambda (runner)
                       (when runner (check-runner 'test-runner-current runner))
                       runner)))

(define (current-runner who)
  (or (test-runner-current) (%fail who "there is no current test runner; call test-begin first")))

(define (test-runner-get) (current-runner 'test-runner-get))

(define-syntax test-with-runner
  (syntax-rules ()
    ((_ runner body ...) (parameterize ((test-runner-current runner)) body ...))))

(define-syntax define-counts
  (syntax-rules ()
    ((_ (name kind) ...)
     (begin
       (define (name runner)
         (check-runner 'name runner)
         (cdr (assq 'kind (runner-counts runner))))
       ...))))

(define-counts
  (test-runner-pass-count pass) (test-runner-fail-count fail) (test-runner-xpass-count xpass)
  (test-runner-xfail-count xfail) (test-runner-skip-count skip))

(define (count-result! runner kind)
  (let ((entry (assq kind (runner-counts runner))))
    (set-cdr! entry (+ (cdr entry) 1))))

(define (test-runner-group-stack runner)
  (check-runner 'test-runner-group-stack runner)
  (map group-name (runner-groups runner)))

(define (test-runner-group-path runner)
  (check-runner 'test-runner-group-path runner)
  (reverse (test-runner-group-stack runner)))

;;; The properties of the latest result. No list is ever changed, so a program may keep one.

(define-optional (test-result-ref runner name) ((default #f))
  (check-runner 'test-result-ref runner)
  (let ((entry (assq name (test-result-alist runner))))
    (if entry (cdr entry) default)))

(define (without name properties)
  (cond ((null? properties) '())
        ((eq? (caar properties) name) (cdr properties))
        (else (cons (car properties) (without name (cdr properties))))))

(define (test-result-set! runner name value)
  (check-runner 'test-result-set! runner)
  (set-properties! runner (cons (cons name value) (without name (test-result-alist runner)))))

(define (test-result-remove runner name)
  (check-runner 'test-result-remove runner)
  (set-properties! runner (without name (test-result-alist runner))))

(define (test-result-clear runner)
  (check-runner 'test-result-clear runner)
  (set-properties! runner '()))

(define (test-runner-test-name runner)
  (check-runner 'test-runner-test-name runner)
  (test-result-ref runner 'test-name ""))

(define-optional (test-result-kind) ((runner (current-runner 'test-result-kind)))
  (check-runner 'test-result-kind runner)
  (test-result-ref runner 'result-kind))

(define-optional (test-passed?) ((runner (current-runner 'test-passed?)))
  (check-runner 'test-passed? runner)
  (and (memq (test-result-kind runner) '(pass xpass)) #t))

;; `position` is (file line column), or #f.
(define (note-position! runner position)
  (when position
    (test-result-set! runner 'source-file (car position))
    (test-result-set! runner 'source-line (cadr position))))
