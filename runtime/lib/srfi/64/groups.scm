;;; Specifiers

(define (test-match-name name)
  (lambda (runner) (equal? (test-runner-test-name runner) name)))

(define-optional (test-match-nth first) ((count 1))
  (check-count 'test-match-nth first)
  (check-count 'test-match-nth count)
  (let ((calls 0))
    (lambda (runner)
      (set! calls (+ calls 1))
      (and (<= first calls) (< calls (+ first count))))))

(define (specifiers-of who values)
  (map (lambda (value)
         (cond ((procedure? value) value)
               ((string? value) (test-match-name value))
               ((and (%fixnum? value) (>= value 0)) (test-match-nth 1 value))
               (else (%fail-type who "a procedure, a name or a count" value))))
       values))

;; Every specifier is called, since some count their calls.
(define (count-matches specifiers runner)
  (do ((rest specifiers (cdr rest)) (count 0 (if ((car rest) runner) (+ count 1) count)))
      ((null? rest) count)))

(define (any-match? specifiers runner) (> (count-matches specifiers runner) 0))

(define (test-match-any . values)
  (let ((specifiers (specifiers-of 'test-match-any values)))
    (lambda (runner) (any-match? specifiers runner))))

(define (test-match-all . values)
  (let ((specifiers (specifiers-of 'test-match-all values)))
    (lambda (runner) (= (count-matches specifiers runner) (length specifiers)))))

(define (test-skip first . others)
  (let ((runner (current-runner 'test-skip)))
    (set-skipped! runner
                  (append (runner-skipped runner) (specifiers-of 'test-skip (cons first others))))))

(define (test-expect-fail first . others)
  (let ((runner (current-runner 'test-expect-fail)))
    (set-failing! runner (append (runner-failing runner)
                                 (specifiers-of 'test-expect-fail (cons first others))))))

;; A runner that is made here reports once, when the procedure returns.
(define (test-apply first . others)
  (let* ((given? (test-runner? first))
         (runner (if given? first (or (test-runner-current) (test-runner-create))))
         (is-new? (not (or given? (test-runner-current))))
         (backwards (reverse (if given? others (cons first others))))
         (thunk (if (pair? backwards) (car backwards) first))
         (outer (runner-selected runner))
         (on-final (test-runner-on-final runner)))
    (check-procedures 'test-apply thunk)
    (let ((specifiers (specifiers-of 'test-apply (reverse (cdr backwards)))))
      (when is-new? (test-runner-on-final! runner ignore))
      (dynamic-wind
       (lambda () (when (pair? specifiers) (set-selected! runner specifiers)))
       (lambda () (test-with-runner runner (thunk)))
       (lambda () (set-selected! runner outer)))
      (when is-new? (on-final runner)))))

;;; Groups

;; A test, or a whole group, counts as one in the group around it.
(define (count-member! runner)
  (when (pair? (runner-groups runner))
    (let ((group (car (runner-groups runner))))
      (set-group-count! group (+ (group-count group) 1)))))

(define (start-result! runner name)
  (test-result-clear runner)
  (when name (test-result-set! runner 'test-name name)))

(define-optional (test-begin name) ((count #f))
  (when count (check-count 'test-begin count))
  (let* ((is-new? (not (test-runner-current)))
         (runner (or (test-runner-current) (test-runner-create))))
    (test-runner-current runner)
    (count-member! runner)
    (test-result-set! runner 'test-name name)
    ((test-runner-on-group-begin runner) runner name count)
    (let ((group (new-group name count 0 (runner-skipped runner) (runner-failing runner) is-new?)))
      (set-groups! runner (cons group (runner-groups runner))))))

(define (end-group position name)
  (let* ((runner (current-runner 'test-end))
         (groups (runner-groups runner))
         (group (if (pair? groups) (car groups) (%fail 'test-end "no group has begun")))
         (expected (group-expected-count group)))
    (note-position! runner position)
    (when (and name (not (equal? name (group-name group))))
      ((test-runner-on-bad-end-name runner) runner (group-name group) name))
    (when (and expected (not (= expected (group-count group))))
      ((test-runner-on-bad-count runner) runner (group-count group) expected))
    ((test-runner-on-group-end runner) runner)
    (set-groups! runner (cdr groups))
    (set-skipped! runner (group-outer-skipped group))
    (set-failing! runner (group-outer-failing group))
    (when (null? (cdr groups)) ((test-runner-on-final runner) runner))
    (when (group-owns-runner? group) (test-runner-current #f))))

(define-optional (test-end) ((name #f)) (end-group (%current-position) name))

(define (run-group name body)
  (let ((runner (test-runner-current)))
    (when runner (start-result! runner name))
    (cond ((and runner (any-match? (runner-skipped runner) runner))
           (test-result-set! runner 'result-kind 'skip)
           (count-member! runner)
           (count-result! runner 'skip))
          (else
           (dynamic-wind (lambda () (test-begin name)) body (lambda () (end-group #f name)))))))

(define-syntax test-group
  (syntax-rules ()
    ((_ name body ...) (run-group name (lambda () body ... (if #f #f))))))

;; The cleanup form is in the scope of the body's definitions.
(define-syntax test-group-with-cleanup
  (syntax-rules ()
    ((_ name body ... cleanup)
     (let ((clean-up ignore))
       (test-group name
         (dynamic-wind ignore
                       (lambda () (set! clean-up (lambda () cleanup)) body ... (if #f #f))
                       (lambda () (clean-up))))))))
