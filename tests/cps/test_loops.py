"""Counted loops: what is moved before them, and that nothing can tell."""

import re
from pathlib import Path

import pytest

from schemeopt.base.options import Build, Options
from schemeopt.base.source import Source
from schemeopt.pipeline import show_after

from support import check_expressions, run_scheme

PRELUDE = "(import (scheme base) (scheme write) (srfi 4))"


def compiled(text, name="closure", **options):
    """The program after a pass, and the remarks. `f` escapes, so its arguments can be anything."""
    build = Build(Options(check=True, **options))
    build.remarks.wanted = True
    shown = show_after(name, Source(Path("test.scm"), f"{PRELUDE}\n{text}\n(raise f)"), build)
    return shown, [remark.text for remark in build.remarks.found]


def bare_loop(text, **options):
    return re.search(r"loop bare\(.*?%fx-differ", compiled(text, **options)[0], re.S)[0]


AXPY = """(define (f k x y)
            (do ((i 0 (+ i 1))) ((= i (f64vector-length x)))
              (f64vector-set! y i (+ (* k (f64vector-ref x i)) (f64vector-ref y i)))))"""


@pytest.mark.parametrize("module", [False, True])
def test_an_element_wise_loop_has_no_test_no_tagging_and_no_poll(module):
    assert not re.search("check|guard %f(ix|lo)num|%flonum|poll", bare_loop(AXPY, module=module))
    shown, remarks = compiled(AXPY, module=module)
    assert "%lanes-multiply" in shown
    assert "this loop uses vector instructions" in remarks
    assert bool(re.search(r"loop entrance\(.*\n +poll heap", shown)) == module


def test_a_sum_is_not_regrouped():
    source = """(define (f x n)
                  (do ((i 0 (+ i 1)) (sum 0. (+ sum (f64vector-ref x i)))) ((= i n) sum)))"""
    assert "check" not in bare_loop(source)
    assert "%lanes" not in compiled(source)[0]


def test_a_row_is_fetched_once():
    source = """(define (f g i n)
                  (do ((j 0 (+ j 1))) ((= j n))
                    (vector-set! (vector-ref g i) j (vector-ref (vector-ref g (+ i 1)) j))))"""
    assert bare_loop(source).count("vector-ref") == 1


def test_a_fixnum_is_stored_with_no_barrier():
    assert (
        "set-car!/immediate" in compiled("(define (f p) (set-car! p (string-length (cdr p))))")[0]
    )
    assert "/immediate" not in compiled("(define (f p) (set-car! p (cdr p)))")[0]


@pytest.mark.parametrize(
    ("body", "obstacle"),
    [
        ("(do ((i 0 (+ i 1))) ((= i 9)) (g (vector-ref v i)))", "it calls a procedure"),
        ("(do ((i 0 (vector-ref v i))) ((= i 9)))", "it does not count up or down to a limit"),
    ],
)
def test_explain_says_why_a_loop_keeps_its_checks(body, obstacle):
    assert f"this loop keeps its checks: {obstacle}" in compiled(f"(define (f g v) {body})")[1]


LARGE = f"(define (large v i) (+ {' '.join(f'(vector-ref v (+ i {n}))' for n in range(8))}))"


@pytest.mark.parametrize(("other", "calls"), [("1", 0), ("(g i)", 2)])
def test_calls_are_inlined_only_if_none_remains_in_the_loop(other, calls):
    source = f"""{LARGE} (define (f g v)
                   (do ((i 0 (+ i 1)) (n 0 (+ n {other} (large v i) (large v (* i 2)))))
                       ((= i 9) n)))"""
    assert compiled(source, "loop-calls")[0].count("call large") == calls


def test_a_backtrace_shows_a_call_that_was_inlined_into_a_loop():
    result = run_scheme(f"""{LARGE}
        (define (total v n)
          (do ((i 0 (+ i 1)) (sum 0 (+ sum (large v i) (large v (* i 2))))) ((= i n) sum)))
        (write (total (make-vector 20 1) (* 30 (length (command-line)))))""")
    assert re.search(r"index out of range.*20\n.*in large.*in total", result.stderr, re.S)


HELPERS = """
(define (iota-of make set! n) (let ((v (make n))) (do ((i 0 (+ i 1))) ((= i n) v) (set! v i i))))
(define (reals n) (iota-of make-f64vector f64vector-set! n))
(define (integers n) (iota-of make-vector vector-set! n))
(define (failing thunk) (guard (e (#t (cadr (error-object-irritants e)))) (thunk)))
(define (shift! from to by n)
  (do ((i 0 (+ i 1))) ((= i n) (map exact (f64vector->list to)))
    (f64vector-set! to (+ i by) (+ 10. (f64vector-ref from i)))))
(define (scale! v at n)
  (do ((i 0 (+ i 1))) ((= i n) (map exact (f64vector->list v)))
    (f64vector-set! v i (* (f64vector-ref v i) (f64vector-ref v at)))))
(define (double! v start end step)
  (do ((i start (+ i step))) ((>= i end) v) (vector-set! v i (* 2 (vector-ref v i)))))
(define (refill! table other n)
  (do ((i 0 (+ i 1)) (sum 0 (+ sum (vector-ref (vector-ref table 0) i)))) ((= i n) sum)
    (vector-set! other 0 (vector-ref table (+ 1 (remainder i 2))))))
(define (count-from j v n)
  (do ((i 0 (+ i 1)) (j j (+ j 5))) ((= i n) j) (vector-set! v i j)))
(define (narrow! to from n)
  (do ((i 0 (+ i 1))) ((= i n) to) (s8vector-set! to i (s64vector-ref from i))))
(define all (vector shift! scale! double! refill! count-from narrow!))
(define (run which . arguments) (apply (vector-ref all which) arguments))
"""


def test_bare_loops_do_what_the_original_does():
    most = 2**60 - 1
    check_expressions(
        [
            ("(run 0 (reals 9) (reals 9) 0 9)", "(10 11 12 13 14 15 16 17 18)"),
            ("(let ((v (reals 9))) (run 0 v v 1 8))", "(0 10 20 30 40 50 60 70 80)"),
            ("(let ((v (reals 9))) (run 0 v v 2 7))", "(0 1 10 11 20 21 30 31 40)"),
            ("(run 1 (reals 8) 2 8)", "(0 2 4 12 16 20 24 28)"),
            ("(run 1 (reals 8) 7 7)", "(0 7 14 21 28 35 42 7)"),
            ("(run 2 (integers 9) 0 9 2)", "#(0 1 4 3 8 5 12 7 16)"),
            ("(run 2 (vector 1 2 3.5 4 1/4 6) 0 5.5 1)", "#(2 4 7.0 8 1/2 12)"),
            (
                "(let ((v (integers 6))) (list (failing (lambda () (run 2 v 0 7 1))) v))",
                "(6 #(0 2 4 6 8 10))",
            ),
            (
                "(let ((v (integers 6))) (list (failing (lambda () (run 2 v 5 6 -1))) v))",
                "(-1 #(0 2 4 6 8 10))",
            ),
            (
                "(let ((t (vector (make-vector 6 0) (make-vector 6 1) (make-vector 6 10))))"
                " (list (run 3 t (vector 0) 6) (run 3 t t 6)))",
                "(0 33)",
            ),
            (f"(run 4 {most - 12} (make-vector 8) 8)", str(most + 28)),
            ("(run 5 (make-s8vector 5) (s64vector 1 -128 127 4 5) 5)", "#s8(1 -128 127 4 5)"),
            ("(run 5 (make-s8vector 5) (s64vector 1 2 3 128 5) 5)", "error"),
            (f"(run 5 (make-s8vector 5) (s64vector 1 2 3 {2**61 + 1} 5) 5)", "error"),
        ],
        PRELUDE + HELPERS,
    )


def test_a_loop_may_call_a_function_whose_own_loop_was_just_inlined_into():
    text = """(import (scheme read))
              (define (leaf i) (write i))
              (define (inner n) (do ((i 0 (+ i 1))) ((= i n)) (leaf i)))
              (define (f n) (do ((i 0 (+ i 1))) ((= i n)) (inner i)))
              (leaf (read)) (inner (read)) (f (read))"""
    _, remarks = compiled(text, disable=frozenset({"cp0", "inline"}))
    assert "inlined leaf, so that its loop makes no call" in remarks
