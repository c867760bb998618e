"""What procedural macros do at build time. tests/cases/language has the forms themselves."""

import sys
from pathlib import Path

import pytest

from schemeopt.base.options import Build
from schemeopt.base.source import CompileError, Source
from schemeopt.front.expander.procedural import stage
from schemeopt.front.program import expand_program
from schemeopt.interpreter import machine

from support import run, schemeopt


def interpret(folder, text, **files):
    for name, content in {"p.scm": text, **files}.items():
        (folder / name).write_text(content)
    return schemeopt("run", "--interpret", "p.scm", cwd=folder)


FAULTS = {
    "(define-macro (m x)\n (car x))\n(m 5)": (
        "p.scm:3:1: the macro `m` failed: car: not a pair: 5",
        "p.scm:2:2: in m",
    ),
    "(define-macro (m) (raise 'up))\n(m)": ("p.scm:2:1: the macro `m` failed", "up"),
    "(define-macro (m x) x)\n(m)": ("p.scm:2:1: the macro `m` failed", "argument"),
    "(define-macro (m) (exit 0))\n(m)": ("p.scm:2:1: the macro `m` called `exit`",),
    "(define-macro (m) car)\n(m)": ("p.scm:2:1: the macro `m` put #<procedure",),
    "(define-macro (m) '(m))\n(m)": ("p.scm:2:1: the macro `m` keeps expanding",),
    "(define-macro (m) (m))": ("p.scm:1:1: the macro `m` is used by its own transformer",),
    "(define-macro (m)\n (lenght '()))": ("p.scm:2:3: `lenght` is not defined",),
    "(define-syntax m (+ 1 2))\n(m)": ("p.scm:1:18: `m` has no transformer",),
    "(define (f n)\n (define-macro (m) n) (m))": ("a transformer cannot use `n`",),
    "(define-macro (m) 1)\n(display m)": ("p.scm:2:10: `m` is syntax",),
    "(define-syntax m (lambda (x) 1))\n(set! m 2)": ("p.scm:2:7: `m` is syntax",),
    "(define-syntax m (lambda (x) (syntax-case x () ((_ a) a))))": ("`a` is a pattern variable",),
    "(define-syntax m (lambda (x) (syntax-case x () ((_ a ...) #'a))))": ("as many ellipses",),
    "(define-syntax m (lambda (x) (syntax-case x () ((_ a) #'a))))\n(m)": (
        "p.scm:2:1: m: no clause matches",
    ),
    '(define-syntax m (lambda (x) (syntax-violation #f "bad" x (caddr x))))\n(m 1\n  (2))': (
        "p.scm:3:3: m: bad",
    ),
    # Positions survive both kinds of transformer.
    "(define-macro (m . body) `(begin ,@body))\n(m 1\n (list 2\n   oops))": ("p.scm:4:4: `oops`",),
    "(define-syntax m (lambda (x) (cadr x)))\n(m\n  oops)": ("p.scm:3:3: `oops`",),
}


@pytest.mark.parametrize("text", FAULTS)
def test_fault(text, tmp_path):
    (tmp_path / "p.scm").write_text(text)
    result = schemeopt("check", "p.scm", cwd=tmp_path)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    for part in FAULTS[text]:
        assert part in result.stderr


def test_a_library_macro_uses_the_library_s_own_helpers(tmp_path):
    library = """
    (define-library (units)
      (import (scheme base) (srfi 69) (schemeopt extras))
      (export scaled)
      (begin
        (define factors (make-hash-table))
        (hash-table-set! factors 'km 1000)
        (define (hidden x) (list 'metres x))
        (define (call unit value)
          #`(hidden (* #,(hash-table-ref factors (syntax->datum unit)) #,value)))
        (define-syntax scaled
          (lambda (form) (syntax-case form () ((_ value unit) (call #'unit #'value)))))))
    """
    program = "(import (scheme base) (scheme write) (units)) (define hidden 2) "
    result = interpret(tmp_path, program + "(write (scaled hidden km))", **{"units.sld": library})
    assert result.stdout == "(metres 2000)", result.stderr


def test_only_the_definitions_that_a_transformer_needs_run_in_the_build(tmp_path):
    program = """
    (define line (read-line))
    (display "start ")
    (define-macro (next) (count!))
    (define counter 0)
    (define (count!) (display "counting") (set! counter (+ counter 1)) counter)
    (write (list (next) (next) counter line))
    """
    (tmp_path / "p.scm").write_text(program)
    result = schemeopt("run", "p.scm", cwd=tmp_path, stdin="input\n")
    assert (result.stdout, result.stderr) == ('start (1 2 0 "input")', "countingcounting")


def test_a_file_that_a_macro_reads_is_read_again(tmp_path):
    (tmp_path / "p.scm").write_text(
        '(define-macro (m) (call-with-input-file "n" read)) (write (m))'
    )
    for number in "1", "2":
        (tmp_path / "n").write_text(number)
        assert schemeopt("run", "p.scm", cwd=tmp_path).stdout == number


def test_other_builds_do_not_load_the_interpreter(tmp_path):
    script = """
import sys
from pathlib import Path
from schemeopt.base.options import Build
from schemeopt.base.source import Source
from schemeopt.front.program import expand_program
expand_program(Source(Path("p"), sys.argv[1]), Build())
print("schemeopt.interpreter.machine" in sys.modules)
"""
    for transformer, loaded in ("(syntax-rules () ((_) 1))", False), ("(lambda (x) 1)", True):
        result = run([sys.executable, "-c", script, f"(define-syntax m {transformer}) (m)"])
        assert result.stdout == f"{loaded}\n", result.stderr


@pytest.mark.parametrize(
    ("body", "module", "limit", "value", "cause"),
    [
        ("(guard (c (#t (f))) (let loop () (loop)))", machine, "MACRO_SECONDS", 1, "has run for"),
        ("(+ 1 (f))", stage, "_MAX_HEAP", 8 << 20, "has run out of memory"),
    ],
)
def test_a_transformer_that_never_stops(monkeypatch, body, module, limit, value, cause):
    monkeypatch.setattr(module, limit, value)
    text = f"(define-macro (m) (define (f) {body}) (f))\n(m)"
    with pytest.raises(CompileError, match=f"p.scm:2:1: the macro `m` {cause}"):
        expand_program(Source(Path("p.scm"), text), Build())


def test_macros_run_whatever_the_program_is_built_for(tmp_path):
    (tmp_path / "p.scm").write_text("(define-macro (m) (* 6 7)) (write (m))")
    target = {"CC": "no-such-cross-compiler", "CFLAGS": "-fsanitize=address", "LDFLAGS": "-static"}
    result = schemeopt("optimize", "p.scm", cwd=tmp_path, env=target)
    assert "(write 42)" in result.stdout, result.stderr


def test_syntax_rules_is_an_expression_in_a_transformer(tmp_path):
    rules = "(syntax-rules (to) ((m a to b ...) (let ((t a)) (list t b ...))))"
    program = f"(define-syntax m (let () {rules})) (write (let ((t 2)) (m 1 to t 3)))"
    assert interpret(tmp_path, program).stdout == "(1 2 3)"
