"""The evaluator, given core forms as data."""

import pytest

from support import build_scheme, run

DRIVER = """
(import (schemeopt primitives) (schemeopt syntax))
(define cells '())
(define (find-cell name)
  (unless (assq name cells) (set! cells (cons (cons name (%make-cell name)) cells)))
  (cdr (assq name cells)))
(define-syntax provide
  (syntax-rules () ((_ name ...) (begin (set-car! (find-cell 'name) name) ...))))
(define point (%make-record-type 'point '(x y)))
(provide + - < car list map call/cc point)
(for-each (lambda (row) (set-car! (find-cell (car row)) (cdr row))) (%record-primitives))
(do ((form (read) (read))) ((eof-object? form))
  (let ((value (%evaluate `(let (v) (,form) (local v #f)) find-cell)))
    (unless (eq? value (void)) (write value) (newline))))
"""


def call(operator, *operands, line=1):
    operands = [f"(constant {each})" if isinstance(each, int) else each for each in operands]
    return f"(call (f.scm {line} 1) (global {operator} (f.scm {line} 2)) {' '.join(operands)})"


def define(name, params, body):
    return f"(define-global {name} (lambda {name} #f (f.scm 1 1) (({params}) #f {body})))"


N = "(local n #f)"
SUM = define("sum", "n", f"(if {call('<', N, 1)} {N} {call('+', N, call('sum', call('-', N, 1)))})")
FIRST = define("first", "n", call("car", N, line=2))
POINT = call("%record", "(global point #f)", 1, 2)


@pytest.fixture(scope="module")
def evaluate(tmp_path_factory):
    program = build_scheme(DRIVER, tmp_path_factory.mktemp("evaluator"))
    return lambda *forms: run([program], stdin="\n".join(forms))


@pytest.mark.parametrize(
    ("forms", "output"),
    [
        ([SUM, call("sum", 1_000_000), "(global sum #f)"], "500000500000\n#<procedure sum>\n"),
        ([call("list", 1, 2, 3, 4, 5, 6)], "(1 2 3 4 5 6)\n"),
        ([FIRST, "(define-global car (global list #f))", call("first", 1)], "(1)\n"),
        (
            ["(call #f (lambda || #f #f (() #f (constant 0)) ((1) 2 (local 2 #f))) "
             "(constant a) (constant b))"],
            "(b)\n",
        ),
        (["(letrec ((n n (constant 1))) (sequence (set-local n (constant 2)) " + N + "))"], "2\n"),
        ([POINT], "#<point x: 1 y: 2>\n"),
        ([call("%record-ref", POINT, "(global point #f)", 1, "(constant point-y)")], "2\n"),
    ],
)  # fmt: skip
def test_values(evaluate, forms, output):
    result = evaluate(*forms)
    assert (result.stdout, result.stderr) == (output, "")


@pytest.mark.parametrize(
    ("forms", "report"),
    [
        (
            [FIRST, define("outer", "", call("+", 1, call("first", 5, line=3))),
             call("outer", line=4)],
            ["f.scm:2:1: car: not a pair: 5", "  f.scm:2:1: in first", "  f.scm:3:1: in outer",
             "  f.scm:4:1: at top level"],
        ),
        (
            [FIRST, call("map", "(global first #f)", "(constant (7))", line=3)],
            ["f.scm:2:1: car: not a pair: 7", "  f.scm:2:1: in first", "  f.scm:3:1: at top level"],
        ),
        (
            [FIRST, call("first", line=3)],
            ["f.scm:3:1: first: takes 1 argument, but was given 0", "  f.scm:3:1: at top level"],
        ),
        ([call("absent", line=3)], ["f.scm:3:2: eval: variable is not defined: absent"]),
        (
            ["(letrec ((n n (local n (f.scm 5 6)))) (constant 1))"],
            ["f.scm:5:6: letrec: variable used before its definition: n"],
        ),
        (
            [call("%record-ref", 3, "(global point #f)", 1, "(constant point-y)", line=2)],
            ["f.scm:2:1: point-y: not a record of type point: 3"],
        ),
    ],
)  # fmt: skip
def test_reports(evaluate, forms, report):
    result = evaluate(*forms)
    assert result.returncode == 70
    assert result.stderr.splitlines()[: len(report)] == report


def test_a_variable_cannot_be_assigned_before_its_definition(evaluate):
    result = evaluate("(letrec ((n n (set-local n (constant 2)))) (constant 1))")
    assert result.returncode == 70
    assert "letrec: variable used before its definition: n" in result.stderr
