"""`run --interpret`, `run -e` and `run -`."""

import pytest
from test_cases import CASES, REFUSED, check_run, name_of

from support import SCHEMEOPT, schemeopt

# The cases on space are sized for compiled code.
INTERPRETED = [case for case in CASES if case not in REFUSED and case.parent.name != "space"]


@pytest.mark.parametrize("case", INTERPRETED, ids=name_of)
def test_case(case, tmp_path, meter):
    command = [*SCHEMEOPT, "run", "--interpret", "-I", case.with_suffix(".d"), case]
    check_run(case, meter.run(command, env={"SCHEMEOPT_CHECK": "1"}, cwd=tmp_path))


def interpret(text, *arguments, **settings):
    return schemeopt("run", "--interpret", "-e", text, *arguments, **settings)


def test_it_needs_no_c_compiler_in_any_folder(tmp_path):
    assert interpret("(+ 1 2)").stdout == "3\n"
    assert interpret("(+ 1 2)", cwd=tmp_path, env={"PATH": ""}).stdout == "3\n"


def test_the_process_behaves_as_an_executable_s(tmp_path):
    program = """
    (write (list (command-line) (read-line)))
    (write-string "unflushed" (open-output-file "out"))
    (define (f x) (+ 1 (car x)))
    (dynamic-wind list (lambda () (list (f 5))) (lambda () (display "never")))
    """
    (tmp_path / "p.scm").write_text(program)
    compiled = schemeopt("run", "p.scm", "-x", "é", cwd=tmp_path, stdin="line\n")
    (tmp_path / "out").unlink()
    result = schemeopt("run", "--interpret", "p.scm", "-x", "é", cwd=tmp_path, stdin="line\n")
    assert (result.returncode, result.stdout) == (70, '(("p.scm" "-x" "é") "line")')
    assert result.stderr.splitlines()[:2] == compiled.stderr.splitlines()[:2]
    assert (tmp_path / "out").read_text() == "unflushed"


def test_tail_calls_and_deep_recursion():
    program = """
    (define (count n) (if (= n 0) 0 (+ 1 (count (- n 1)))))
    (let loop ((n 0)) (if (< n 5000000) (loop (+ n 1)) (count 300000)))
    """
    assert interpret(program, env={"SCHEMEOPT_HEAP_LIMIT": "64M"}).stdout == "300000\n"


@pytest.mark.parametrize("flags", [(), ("--interpret",)], ids=str)
def test_expression_and_standard_input(flags):
    result = schemeopt("run", *flags, "-e", '(display "a") (values (command-line) "b")', "1")
    assert result.stdout == 'a("-e" "1")\n"b"\n'
    result = schemeopt("run", *flags, "-", "1", stdin="\ufeff(write (command-line))\r\n5")
    assert result.stdout == '("-" "1")'
    result = schemeopt("run", *flags, "-", stdin=b"\n(write '\xff)")
    assert result.returncode == 1
    assert result.stderr.startswith("<stdin>:2:9: this file is not UTF-8")


def test_run_needs_a_program():
    result = schemeopt("run")
    assert result.returncode == 2
    assert "FILE or -e EXPR" in result.stderr


def test_eval_and_load(tmp_path):
    (tmp_path / "more.scm").write_text("(define-macro (m) '(* rate 2)) (define (late) (m))")
    program = """
    (define rate 3)
    (load (string-append "more" ".scm"))
    (define (fault form) (guard (e (#t (error-object? e))) (eval form (environment '(srfi 1)))))
    (list (late) (eval `(,list ',(list car) rate)) (fault '(if)) (fault 'rate))
    """
    result = interpret(program, cwd=tmp_path)
    assert result.stdout == "(6 ((#<procedure car>) 3) #t #t)\n", result.stderr
