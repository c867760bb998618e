"""cp0's folders that Chez Scheme cannot check, and the meaning of what it leaves."""

import re
from pathlib import Path

import pytest

from schemeopt.base.options import Build, Options
from schemeopt.base.source import Source
from schemeopt.cli.residual import residual_expression, residual_program
from schemeopt.core.checker import check
from schemeopt.core.cp0.optimize import optimize_linked
from schemeopt.core.forms import subexpressions
from schemeopt.core.ir import Call, PrimRef
from schemeopt.core.letrec import split_letrec
from schemeopt.core.printer import show_expression
from schemeopt.front.program import expand_expression
from schemeopt.pipeline import run_passes

from support import ROOT, check_expressions, run_scheme, schemeopt

GOLDEN = Path(__file__).with_name("golden.txt")
ENTRY = re.compile(r"^(\w+) (\(.*)\n(?:=> (.*)\n)?", re.MULTILINE)
MODES = {
    "safe": Options(),
    "unsafe": Options(unsafe=True),
    "unroll": Options(unroll_limit=1),
    "small": Options(score_limit=2),
    "hasty": Options(effort_limit=3),
}


def residual(mode, source):
    """What cp0 leaves of an expression, on one line. "linked" runs the round after linking."""
    if mode == "linked":
        build = Build()
        expr = split_letrec(optimize_linked(expand_expression(source, build), build), build)
        check(expr)
        text = show_expression(expr)
    else:
        text = residual_expression(source, Build(MODES[mode]))
    return " ".join(text.split())


ENTRIES = ENTRY.findall(GOLDEN.read_text())


@pytest.mark.parametrize(("mode", "source", "expected"), ENTRIES, ids=range(len(ENTRIES)))
def test_golden(mode, source, expected):
    assert residual(mode, source) == expected


# `hide` keeps a value from cp0. `note` records the order of evaluation, and `noted` reports it.
PRELUDE = """
(define hidden (vector #f))
(define (hide x) (vector-set! hidden 0 x) (vector-ref hidden 0))
(define trail '())
(define (note x) (set! trail (cons x trail)) x)
(define (noted) (let ((all (reverse trail))) (set! trail '()) all))
"""
VALID = [
    ("(begin (map note (list 1 2 3)) (noted))", "(1 2 3)"),
    ("(let ((result (map note '(1 2 3)))) (list result (noted)))", "((1 2 3) (1 2 3))"),
    ("(map + (list 1 (hide 2) 3) '(10 20))", "(11 22)"),
    ("(let ((result (vector-map note '#(1 2)))) (list result (noted)))", "(#(1 2) (1 2))"),
    ("(begin (for-each (lambda (a b) (note b)) (hide '(1 2)) (hide '(3 4 5))) (noted))", "(3 4)"),
    ("(begin (for-each note (hide '())) (vector-for-each note (hide #())) (noted))", "()"),
    ("(begin (vector-for-each (lambda (a b) (note b)) (hide #(1 2)) #(3)) (noted))", "(3)"),
    ('(begin (string-for-each note (hide "ab")) (noted))', r"(#\a #\b)"),
    ("(apply (lambda (a b c) (list c b a)) 1 (hide '(2 3)))", "(3 2 1)"),
    ("(let ((p (make-parameter 1 -))) (list (p) (parameterize ((p 2)) (p))))", "(-1 -2)"),
    ("(let ((make (lambda () (lambda () hide)))) (let ((f (make))) (eq? f f)))", "#t"),
    ("(let ((get (lambda () '(1)))) (eq? (get) (hide (get))))", "#t"),
    ("(list (+ 0 (hide -0.0)) (- 0 (hide 0.0)) (* 1 (hide -0.0)))", "(0.0 0.0 -0.0)"),
    (
        """(begin (call-with-values (lambda () (note 'producer) ((hide values) 1))
                                    (begin (note 'operand) (hide list)))
                  (noted))""",
        "(operand producer)",
    ),
    (
        """(call-with-values (lambda () (dynamic-wind list (lambda () (values 1 2)) list))
                             list)""",
        "(1 2)",
    ),
    # Re-entering a call of the unrolled `map` leaves the first result alone.
    (
        """(let* ((back #f) (first #f)
                  (result (map (lambda (x) (call/cc (lambda (k) (set! back k) x))) '(1 2))))
             (if first (list first result) (begin (set! first result) (back 9))))""",
        "((1 2) (1 9))",
    ),
]
# Each of these must still fail, although a folder or the context could remove the failing call.
INVALID = [
    "(apply + 1 2)",
    "(apply list '(1 . 2))",
    "(map 5 '())",
    "(for-each (hide 5) (list))",
    "(make-parameter 1 (hide 2))",
    "(let ((unused (car (hide 1)))) 0)",
    "(* 1 (hide 'a))",
    "(if (+ (hide 'a) 1) 1 2)",
    r"(string-ref (string #\a (hide 1)) 0)",
    "(let ((f (lambda (x) x))) (f) (f 1))",
    "(call-with-values (lambda () (values 1 2)) (lambda (a) a))",
    "(begin (cons 1) 0)",
]


def test_folding_keeps_results_and_checks():
    check_expressions(VALID + [(expression, "error") for expression in INVALID], PRELUDE)


def test_unsafe_folding_keeps_results():
    check_expressions(VALID, PRELUDE, flags=["--unsafe"])


@pytest.mark.parametrize("loop", ["for-each again '(1)", "vector-for-each again (hide #(1))"])
def test_an_open_loop_makes_its_last_call_in_tail_position(loop):
    text = residual("unsafe", f"(lambda (again hide) ({loop}))")
    assert re.search(r"\(if \(= next count\) \(again |hide\) \(again 1\)\)$", text)


def compile_to(name, text):
    return run_passes(Source(Path("program.scm"), text), Build(Options(check=True)), name)


def test_sites_name_the_calls_that_were_inlined():
    program = compile_to(
        "letrec",
        """(define (first x) (let loop ((x x)) (if (vector? x) (loop (read)) (car x))))
           (define (outer x) (first x))
           (define (other y) (outer y))
           (write other)""",
    )
    [site] = [
        node.site
        for node in subexpressions(program)
        if isinstance(node, Call)
        and isinstance(node.operator, PrimRef)
        and node.operator.primitive.name == "car"
    ]
    frames = []
    while site:
        frames.append((site.procedure, site.position.line))
        site = site.caller
    assert frames == [("first", 1), ("outer", 2), ("other", 3)]


def test_output_is_linear_when_inlining_would_be_exponential():
    def size(depth):
        steps = "".join(f"(define (f{i + 1} x) (f{i} (f{i} x)))" for i in range(depth))
        thunks = "(wrap (lambda () " * depth + f"(f{depth} (read))" + "))" * depth
        wrap = f"(define (wrap thunk) (thunk) {'(display (read))' * 20})"
        program = compile_to("letrec", f"(define (f0 x) (cons x x)) {steps} {wrap} {thunks}")
        return len(list(subexpressions(program)))

    assert size(120) < 3.5 * size(40)


# These cases are left out: the C compiler needs longer for them than for all the others.
LARGE = {"long-bodies", "large-literals"}
CASES = [case for case in sorted(ROOT.glob("tests/cases/core/*.scm")) if case.stem not in LARGE]


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.stem)
def test_the_residual_program_does_what_the_original_does(case):
    text = residual_program(Source(case), Build())
    result = run_scheme(text, "-O0")
    assert result.stdout == case.with_suffix(".out").read_bytes().decode(), result.stderr


def test_command_line():
    expression = "(lambda (g) (let ((h (lambda (v) (g v v)))) (h g) (h g)))"
    assert schemeopt("optimize", "-e", expression).stdout == "(lambda (g) (g g g) (g g g))\n"
    limited = schemeopt("optimize", "--score-limit", "0", "-e", expression)
    assert limited.stdout == "(lambda (g) (let ((h (lambda (v) (g v v)))) (h g) (h g)))\n"
    faulty = schemeopt("optimize", "-e", "(car nothing)")
    assert (faulty.returncode, faulty.stderr.split()[0]) == (1, "<expression>:1:6:")


if __name__ == "__main__":
    answered = ENTRY.sub(
        lambda entry: f"{entry[1]} {entry[2]}\n=> {residual(entry[1], entry[2])}\n",
        GOLDEN.read_text(),
    )
    GOLDEN.write_text(answered)
