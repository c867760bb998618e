"""The passes around cp0, and the printer."""

from pathlib import Path

import pytest

from schemeopt.base.notation import write_datum
from schemeopt.base.options import Build, Options
from schemeopt.base.source import Source
from schemeopt.cli.residual import residual_expression
from schemeopt.core.checker import check, check_split
from schemeopt.core.forms import VOID, make_let
from schemeopt.core.ir import Const, Letrec, Ref, Seq, Variable
from schemeopt.front.reader.parser import read
from schemeopt.front.reader.syntax import to_datum
from schemeopt.pipeline import show_after

from support import check_expressions


def unoptimized(text):
    """The expression after `letrec` has been guarded and split, with cp0 off, on one line."""
    return " ".join(residual_expression(text, Build(Options(optimize=False))).split())


def program_after(name, text):
    return show_after(name, Source(Path("program.scm"), text), Build(Options(check=True)))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "(letrec* ((f (lambda () (g a))) (a (read)) (g (lambda (x) (g x)))) (f))",
            "(let ((a (read))) (letrec ((g (lambda (x) (g x))))"
            " (letrec ((f (lambda () (g a)))) (f))))",
        ),
        (
            "(letrec ((a (lambda () (b))) (b (lambda () (a))) (c (lambda () (a)))) c)",
            "(letrec ((a (lambda () (b))) (b (lambda () (a)))) (letrec ((c (lambda () (a)))) c))",
        ),
        ("(letrec* ((a (cons 1 2)) (b (list a)) (c (read))) 0)", "(begin (read) 0)"),
        (
            "(letrec ((f (lambda () 1))) (set! f 2) f)",
            "(let ((f (lambda () 1))) (set! f 2) f)",
        ),
        (
            "(letrec* ((a (list (lambda () c))) (b (read)) (c (read))) (cons a b))",
            "(let* ((c (void)) (a (list (lambda () c))) (b (read))) (set! c (read)) (cons a b))",
        ),
        (
            "(letrec ((f (let ((n (read))) (lambda () (f n))))) f)",
            "(let ((n (read))) (letrec ((f (lambda () (f n)))) f))",
        ),
    ],
)
def test_letrec_is_split(source, expected):
    assert unoptimized(source) == expected


@pytest.mark.parametrize(
    ("source", "guards"),
    [
        ("(define (f) (g)) (display 1) (define (g) x) (define x (read)) (f)", 0),
        ("(define all (list (lambda () x))) (define x (read)) ((car all))", 0),
        ("(define (f) x) (define x 1) (display (f)) (define (g) y) (define y 2) (g)", 0),
        ("(define (f) x) (display (f)) (define x 1)", 1),
        ("(define (f) (g)) (display f) (define (g) x) (define x 1) (f)", 1),
        ("(define (f) (g)) (display f) (define (g) x) (display 2) (define x 1) (f)", 2),
        ("(define f (let ((table (read))) (lambda () (f x)))) (define x (read)) (f)", 0),
        ("(define f (let ((table (f))) (lambda () (f x)))) (define x (read)) (f)", 2),
        ("(define a (list b)) (define b 1) (display a)", 1),
    ],
)
def test_only_possible_early_uses_are_guarded(source, guards):
    assert program_after("validate", source).count("%uninitialized") == guards


EARLY_USES_AND_REENTRY = [
    ("(letrec* ((a b) (b 1)) a)", "error"),
    ("(letrec ((a 1) (b (+ a 1))) b)", "error"),
    ("(letrec* ((a (f)) (f (lambda () 1))) a)", "error"),
    ("(letrec* ((a (set! b 2)) (b 1)) b)", "error"),
    ("(letrec* ((f (lambda (now) (if now b 0))) (a (f #f)) (b 5)) (+ a (f #t)))", "5"),
    # Each return from an initializer stores every variable again, in the same location.
    (
        """(let ((back #f))
             (letrec ((x (call/cc (lambda (k) (set! back k) 0)))
                      (y (call/cc (lambda (k) (set! back k) 0))))
               (if back
                   (let ((k back)) (set! back #f) (set! x 1) (set! y 1) (k 0))
                   (+ x y))))""",
        "0",
    ),
    (
        """(letrec ((x (call/cc (lambda (k) (list k)))))
             (if (pair? x) ((car x) (lambda () x)) (eq? x (x))))""",
        "#t",
    ),
    # But `let` makes new locations.
    (
        """(let ((seen '()))
             (let ((n 0) (k (call/cc (lambda (k) k))))
               (set! n (+ n 1))
               (set! seen (cons n seen))
               (if k (k #f) seen)))""",
        "(1 1)",
    ),
]


@pytest.mark.parametrize("flags", [(), ("-O0",)], ids=["O2", "O0"])
def test_early_uses_and_reentry(flags):
    check_expressions(EARLY_USES_AND_REENTRY, flags=flags)


def test_checker_rejects_broken_trees():
    x = Variable("x")
    with pytest.raises(AssertionError, match="x is out of scope"):
        check(Seq(make_let([x], [VOID], VOID), Ref(x)))
    with pytest.raises(AssertionError, match="x is bound twice"):
        check(Seq(make_let([x], [VOID], VOID), make_let([x], [VOID], VOID)))
    with pytest.raises(AssertionError, match="binds x to no lambda"):
        check_split(Letrec(((x, Const(1)),), Ref(x)))


@pytest.mark.parametrize(
    "text",
    [
        "(1 -2/3 1e+100 -0.0 +inf.0 +nan.0 1+2i 1.5-0.5i 0.0+inf.0i . #t)",
        r"#(#\a #\space #\x0 #\( #\λ #u8(1 255) ())",
        r'"a \"b\" \\ \n \x7; λ"',
        r"(|a b| || |1| |+i| |-inf.0| |.| |+.5| |-5| |@| |#a| |a\|b| + - ... -> .a a.b λ)",
        "#0=(a #1=(b) #1# . #0#)",
    ],
)
def test_constants_are_written_as_they_are_read(text):
    assert write_datum(to_datum(read(text, "text")[0])) == text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("(lambda (x) (lambda (x) x))", "(lambda (x) (lambda (x) x))"),
        (
            "(lambda (x) (let ((y x)) (lambda (x) (cons x y))))",
            "(lambda (x) (lambda (x.1) (cons x.1 x)))",
        ),
        (
            "(let ((first car)) (lambda (car if) (first (car if))))",
            "(lambda (car.1 if.1) (car (car.1 if.1)))",
        ),
        (
            "(lambda (f) (let ((s '(1))) (f s s)))",
            "(let ((constant '(1))) (lambda (f) (f constant constant)))",
        ),
        (
            "(lambda (f) (let ((s '(1 2))) (f s (cdr s))))",
            "(let ((constants '#((1 . #0=(2)) #0#)))"
            " (lambda (f) (f (vector-ref constants 0) (vector-ref constants 1))))",
        ),
    ],
)
def test_printed_names_and_constants_keep_their_meaning(source, expected):
    assert " ".join(residual_expression(source, Build()).split()) == expected


def test_a_program_is_printed_as_definitions():
    source = """
        (define limit (read))
        (define (report count)
          (do ((i 0 (+ i 1))) ((= i count))
            (cond ((not (< i limit)) (display "over the limit"))
                  ((or (= i 1) (even? i)) (display i))
                  (else (display (not (read)))))))
        (write report)"""
    expected = """\
(import (schemeopt syntax) (schemeopt primitives))

(define limit (read))

(define (report count)
  (let do ((i 0))
    (unless (= i count)
      (if (< i limit)
          (if (or (= i 1) (even? i)) (display i) (display (not (read))))
          (display "over the limit"))
      (do (+ i 1)))))

(write report)
"""
    assert program_after("letrec", source) == expected
