"""What a build says about faulty source."""

import random
import re
from pathlib import Path

import pytest

from schemeopt.base.options import Build
from schemeopt.base.source import CompileError, Source
from schemeopt.front.libraries.catalog import SHIPPED
from schemeopt.front.program import expand_expression
from schemeopt.pipeline import run_passes

_TEXT = Path(__file__).with_name("messages.txt").read_text("utf-8")
_SRFIS = sorted(int(path.stem) for path in SHIPPED.glob("srfi/*.sld"))
_TEXT = _TEXT.replace("{SRFIS}", ", ".join(map(str, _SRFIS)))
CASES = dict(case.split("\n", 1) for case in _TEXT.split("\n=== ")[1:])


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def messages(text=None):
    build = Build()
    try:
        run_passes(Source(Path("p.scm"), text), build, "warn")
    except CompileError as error:
        return str(error)
    return "\n".join(build.warnings)


@pytest.mark.parametrize("name", CASES)
def test_message(name):
    program, expected = CASES[name].split("\n---\n")
    assert messages(program) == expected.rstrip("\n")


@pytest.mark.parametrize(
    "program",
    [
        "(define x 1) (define (f) (car x)) (set! x (list 1))",
        "(define (f) 1) (define (g) (f 1)) (define (f x) x)",
        "(let ((x 5)) (if (pair? x) (car x) x))",
        "(let ((x #f)) (and x (+ x 1)))",
        "(let ((f #f)) (if f (f 1)))",
        "(cond (#f => car))",
        "(car (error 'never-returns))",
        "(define (car a b) a) (car 1 2)",
    ],
)
def test_no_warning_where_a_call_may_succeed_or_is_guarded(program):
    assert messages(program) == ""


@pytest.mark.parametrize(
    ("rule", "operand"),
    [
        ("((_ n) (if (= n 0) 1 (* n (m (- n 1)))))", "5"),
        ("((_ x) (list x (m (+ x x))))", "5"),
        ("((_ x ...) (when #t x ... (m x ...)))", "(both (car x) (both 1 2)) " * 30),
    ],
    ids=["growing operand", "doubling operand", "long body"],
)
def test_an_endless_macro_is_stopped_however_it_spends_its_time(rule, operand):
    text = f"""(define-syntax m (syntax-rules () {rule}))
        (define-syntax both (syntax-rules () ((_ a b) (and a b)))) (define x 1)\n(m {operand})"""
    assert messages(text).startswith("p.scm:3:1: the macro `m` keeps expanding")


def test_a_long_line_is_cut_around_the_fault():
    assert messages("(list " + "1 " * 100 + "zork" + " 2" * 100 + ")").split("\n") == [
        "p.scm:1:207: `zork` is not defined",
        "    1 | ..." + "1 " * 25 + "zork" + " 2" * 23 + "...",
        "      | " + " " * 53 + "^",
    ]


def test_too_many_fields():
    fields = " ".join(f"(f{index} get{index})" for index in range(1024))
    first_line = messages(f"(define-record-type big #f #f\n{fields})").split("\n")[0]
    assert first_line == "p.scm:1:21: `big` has 1024 fields; a record may have at most 1023"


def test_missing_file():
    assert messages() == "p.scm:1:1: cannot read p.scm: No such file or directory"


def test_file_that_is_not_utf8():
    Path("p.scm").write_bytes('1\r\n"λ caf'.encode() + b'\xe9"')
    assert messages() == "p.scm:2:7: this file is not UTF-8 text"


def test_fault_in_an_included_file():
    Path("part.scm").write_text("\n(zork)")
    assert messages('(include "part.scm")') == (
        "part.scm:2:2: `zork` is not defined\n    2 | (zork)\n      |  ^"
    )


def test_files_that_include_each_other():
    Path("a.scm").write_text('(include "b.scm")')
    Path("b.scm").write_text('(include "./a.scm")')
    assert messages('(include "a.scm")') == (
        "b.scm:1:10: the file ./a.scm includes itself\n"
        '    1 | (include "./a.scm")\n'
        "      |          ^"
    )


def test_file_with_another_library():
    Path("a.sld").write_text("(define-library (b))")
    assert messages("(import (a))") == (
        "p.scm:1:9: a.sld does not define the library (a)\n    1 | (import (a))\n      |         ^"
    )


def test_library_file_with_code():
    Path("a.sld").write_text("(define x 1)")
    assert messages("(import (a))") == (
        "a.sld:1:1: a library's file may hold only `define-library` forms\n"
        "    1 | (define x 1)\n"
        "      | ^"
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "<expression>:1:1: expected an expression\n    1 |\n      | ^"),
        ("1 2", "<expression>:1:3: expected only one expression\n    1 | 1 2\n      |   ^"),
    ],
)
def test_not_one_expression(text, expected):
    with pytest.raises(CompileError) as caught:
        expand_expression(text, Build())
    assert str(caught.value) == expected


TOKEN = re.compile(r"""#\\.\w*|"[^"]*"|[()']|[^\s()']+""")
WHOLE_PROGRAM = """
(define-library (a) (export f (rename g h)) (import (scheme base))
  (cond-expand ((and r7rs (not (library (b)))) (begin (define (f . x) x) (define g 1))) (else)))
(import (scheme base) (only (scheme lazy) delay) (prefix (rename (except (a) f) (h i)) a:))
(define-record-type p (make x) p? (x get put!))
(define-values (u . v) (values 1 2))
(define-syntax m (syntax-rules ::: (in) ((_ #(a) (b c :::) ::: . d) (list a '((b c) ::: :::)))))
(let loop ((x 1)) (do ((i 0 i)) (x `(1 ,@x #(,i) . ,x)) (case x ((1) => car) (else 2))))
(let-syntax ((n (syntax-rules () ((_ a ...) (m #(1) (a ...)))))) (delay (n 1)))
(guard (e (e => e)) (parameterize ((u v)) (let-values (((a) 1)) (letrec* ((b a)) (set! b a:i)))))
"""


def test_a_damaged_program_gets_a_message_and_never_a_traceback():
    choose = random.Random(1)
    assert messages(WHOLE_PROGRAM) == ""
    tokens = TOKEN.findall(WHOLE_PROGRAM)
    atoms = [token for token in tokens if token not in "()"]
    atoms += ["", "", "", "()", "(())", "1", '"s"', "#()", "#0=(a . #0#)", "(1 . 2)"]
    places = [index for index, token in enumerate(tokens) if token not in "()"]
    faults = 0
    for _ in range(400):
        damaged = tokens.copy()
        for place in choose.sample(places, 2):
            damaged[place] = choose.choice(atoms)
        message = messages(" ".join(damaged))
        assert re.match(r"p\.scm:1:\d+: |$", message)
        faults += bool(message)
    assert faults > 200
