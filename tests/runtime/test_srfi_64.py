"""SRFI 64: test suites."""

from library_checks import BLAMED, blames, results, unchecked_exports

from support import check_expressions, schemeopt

SUITE = """\
(import (scheme base) (srfi 64))
(define (check-double n) (test-eqv (* 2 n) (+ n 2)))
(test-begin "outer")
(test-assert (odd? 1))
(test-equal "lists" '("a") (list "b"))
(test-group "inner"
  (define v (vector))
  (test-assert (vector-ref v 0))
  (test-error "empty" (vector-length v))
  (test-skip 1)
  (test-assert #f))
(check-double 3)
(test-expect-fail 2)
(test-eq 'a 'b)
(test-approximate 1 1.05 0.1)
(test-begin "counted" 1)
(test-end "counted")
(test-end "outer")
"""

REPORT = """\
suite.scm:5: FAIL lists
  test:     (test-equal "lists" (quote ("a")) (list "b"))
  expected: ("a")
  actual:   ("b")
suite.scm:8: FAIL
  test:     (test-assert (vector-ref v 0))
  raised:   vector-ref: index out of range #() 0
suite.scm:9: FAIL empty
  test:     (test-error "empty" (vector-length v))
  actual:   0
suite.scm:2: FAIL
  test:     (test-eqv (* 2 n) (+ n 2))
  expected: 6
  actual:   5
suite.scm:15: XPASS
  test:     (test-approximate 1 1.05 0.1)
  expected: 1
  actual:   1.05
suite.scm:17: FAIL the group should have 1 tests, but has 0
1 passed, 5 failed, 1 passed unexpectedly, 1 failed as expected, 1 skipped
"""


def test_each_failure_has_its_file_and_line(tmp_path):
    (tmp_path / "suite.scm").write_text(SUITE)
    assert schemeopt("run", "suite.scm", cwd=tmp_path).stdout == REPORT


PRELUDE = f"""
(import (scheme base) (scheme write) (srfi 64))
{BLAMED}
(define (note! runner item) (test-runner-aux-value! runner
  (cons item (test-runner-aux-value runner))))
(define (recording record thunk)
  (let ((runner (test-runner-null)))
    (test-runner-aux-value! runner '())
    (test-runner-on-test-end! runner (lambda (runner) (note! runner (record runner))))
    (test-with-runner runner (thunk))
    (reverse (test-runner-aux-value runner))))
(define-syntax kinds (syntax-rules ()
  ((_ form ...) (recording test-result-kind (lambda () form ...)))))
(define (run . names) (for-each (lambda (name) (test-assert name #t)) names))
(define (printed thunk)
  (parameterize ((current-output-port (open-output-string)))
    (thunk)
    (get-output-string (current-output-port))))
"""

CHECKS = r"""
(kinds (test-eq '() '()) (test-eqv "a" (string #\a)) (test-equal "a" (string #\a))
  (test-equal (car 1) 1))
  => (pass fail pass fail)
(kinds (test-approximate "a" 1 1.5 0.5) (test-approximate 1 +nan.0 1) (test-equal 1 (values 1 2)))
  => (pass fail fail)
(kinds (test-error (raise 1)) (test-error symbol? (raise 1)) (test-error "a" number? (raise 1))
  (test-error #t 1)) => (pass fail pass fail)
(kinds (test-skip (test-match-any "a" (test-match-nth 3 2))) (run "a" "b" "c" "d" "e"))
  => (skip pass skip skip pass)
(kinds (test-expect-fail (test-match-all (test-match-name "a") 2)) (run "b" "a" "a"))
  => (pass xpass pass)
(kinds (test-begin "g") (test-skip "a") (run "a") (test-end) (run "a")) => (skip pass)
(kinds (test-skip "g") (test-group "g" (run "a")) (test-group "h" (run "a"))) => (pass)
(kinds (test-apply "a" "c" (lambda () (run "a" "b" "c"))) (run "b")) => (pass skip pass pass)
(kinds (guard (e (#t #f))
  (test-group-with-cleanup "g" (define x 1) (raise x) (run "a") (test-eqv 2 x)))) => (fail)
(recording (lambda (r) (list (test-runner-group-path r) (test-runner-group-stack r)
  (test-runner-test-name r) (test-passed? r)))
  (lambda () (test-group "a" (test-group "b" (run "c")))))
  => ((("a" "b") ("b" "a") "c" #t))
(let ((r (test-runner-null))) (test-result-set! r 'a 1) (test-result-set! r 'b 2)
  (let ((kept (test-result-alist r))) (test-result-remove r 'a)
  (let ((a (test-result-ref r 'a 'none))) (test-result-clear r)
  (list kept a (test-result-ref r 'b)))))
  => (((b . 2) (a . 1)) none #f)
(kinds (let ((r (test-runner-get)))
  (for-each (lambda (set-hook! event) (set-hook! r (lambda (r . more) (note! r (cons event more)))))
  (list test-runner-on-test-begin! test-runner-on-group-begin! test-runner-on-group-end!
  test-runner-on-bad-count! test-runner-on-bad-end-name! test-runner-on-final!)
  '(test begin end count name final)))
  (test-begin "a" 2) (run "t") (test-end "b"))
  => ((begin "a" 2) (test) pass (name "a" "b") (count 1 2) (end) (final))
(equal? (map (lambda (hook) (hook (test-runner-simple)))
  (list test-runner-on-test-begin test-runner-on-test-end test-runner-on-group-begin
  test-runner-on-group-end test-runner-on-bad-count test-runner-on-bad-end-name
  test-runner-on-final))
  (list test-on-test-begin-simple test-on-test-end-simple test-on-group-begin-simple
  test-on-group-end-simple test-on-bad-count-simple test-on-bad-end-name-simple
  test-on-final-simple))
  => #t
(let* ((r (parameterize ((test-runner-factory test-runner-null)) (test-runner-create)))
  (counts (lambda () (map (lambda (count) (count r))
  (list test-runner-pass-count test-runner-fail-count
  test-runner-xpass-count test-runner-xfail-count test-runner-skip-count)))))
  (test-apply r (lambda () (run "a" "b") (test-assert #f)))
  (let ((before (counts))) (test-runner-reset r) (list (test-runner? r) before (counts))))
  => (#t (2 1 0 0 0) (0 0 0 0 0))
(list (printed (lambda () (test-group "a" (run "b")))) (test-runner-current))
  => ("1 passed, 0 failed\n" #f)
(printed (lambda () (test-apply "b" (lambda () (test-group "a" (run "b" "c"))))))
  => "1 passed, 0 failed, 1 skipped\n"
(blamed (lambda () (test-with-runner (test-runner-simple) (test-begin "a") (test-end "b"))))
  => "test-end"
"""

EVALUATED = """
(test-read-eval-string "(char-upcase (string-ref (symbol->string 'a) #;1 0))") => #\\A
(kinds (for-each (lambda (text) (test-error (test-read-eval-string text)))
  '("(+ 3" "(+ 3 4) " "" "(let ((x)) x)" "1"))) => (pass pass pass pass fail)
"""

WRONG = """
(test-assert #t)
(test-end)
(test-runner-get)
(test-begin "a" 'many)
(test-skip "a")
(test-match-any 'a)
(test-match-nth -1)
(test-apply "a")
(test-runner-current 1)
(test-runner-factory 1)
(test-runner-pass-count 1)
(test-result-ref 1 'a)
(test-runner-on-final! 1 car)
"""


def test_results_and_errors():
    check_expressions(results(CHECKS) + blames(WRONG), PRELUDE, ["-O0"])


def test_every_export_is_checked():
    assert not unchecked_exports([64], PRELUDE + CHECKS + EVALUATED)


def test_strings_are_evaluated():
    check_expressions(results(EVALUATED), PRELUDE, ["-O0"])


def test_other_suites_have_no_evaluator(tmp_path):
    (tmp_path / "suite.scm").write_text(SUITE)
    linked = schemeopt("show", "link", "-O0", tmp_path / "suite.scm").stdout
    assert "run-comparison" in linked
    assert "environment" not in linked
