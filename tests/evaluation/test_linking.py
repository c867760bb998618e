"""What evaluated code sees of the compiled program, and what a program pays for that."""

import pytest

import schemeopt as api
from schemeopt.base.options import Build
from schemeopt.base.source import CompileError, Source
from schemeopt.core.forms import subexpressions
from schemeopt.core.ir import Const, PrimRef, Set
from schemeopt.pipeline import run_passes, show_after

from support import check_expressions, run_scheme

LIBRARY = """
(define-library (shapes)
  (export area counter count! unless-zero square-type make-square twice)
  (import (scheme base) (schemeopt extras))
  (begin
    (define-record-type square-type (make-square side) square? (side side))
    (define (area shape) (square (side shape)))
    (define counter 0)
    (define-syntax count! (syntax-rules () ((_) (set! counter (+ counter 1)))))
    (define (hidden) 'zero)
    (define-syntax define-guard
      (syntax-rules ()
        ((_ name)
         (begin (define (test n) (= n 0))
                (define-syntax name (syntax-rules () ((_ n e) (if (test n) (hidden) e))))))))
    (define-guard unless-zero)
    (define (double code) #`(pair-of #,code))
    (define (pair-of x) (cons x x))
    (define-syntax twice (lambda (form) (syntax-case form () ((_ e) (double #'e)))))))
"""


def test_the_textbooks_names_for_the_interaction_environment():
    checks = [
        ("(eval '(* rate 2) user-initial-environment)", "6"),
        ("(begin (eval '(set! rate 4) system-global-environment) rate)", "4"),
    ]
    check_expressions(checks, "(define rate 3)")


def test_a_library_of_the_programs_own_with_its_macros():
    prelude = f"""{LIBRARY}
        (import (scheme base) (scheme write) (scheme eval) (scheme lazy) (shapes))
        (define shapes (environment '(scheme base) '(scheme lazy) '(shapes) '(schemeopt match)))
        (define (there form) (eval form shapes))
        (define setting (make-parameter 1))"""
    checks = [
        ("(list (there '(area (make-square 3))) (area (there '(make-square 2))))", "(9 4)"),
        ("(begin (there '(count!)) (list counter (there 'counter)))", "(1 1)"),
        ("(there '(let ((test 1) (hidden 2)) (unless-zero 0 1)))", "zero"),
        ("(there '(let ((pair-of 1)) (twice pair-of)))", "(1 . 1)"),
        ("(there '(match (make-square 4) (($ square-type n) n)))", "4"),
        ("(there 'hidden)", "error"),
        ("(there 'setting)", "error"),
        ("(there '(set! counter 5))", "error"),
        ("(list (eq? car (there 'car)) (eq? map (there 'map)) (eq? area (there 'area)))",
         "(#t #t #t)"),
        ("(force (there '(delay 1)))", "1"),
        ("(parameterize ((setting 2)) (there `(parameterize ((,setting (+ 1 (,setting)))) "
         "(,(lambda () (setting))))))", "3"),
        ("(guard (e ((symbol? e) e)) (there '(dynamic-wind list (lambda () (raise 'out)) list)))",
         "out"),
        ("(there `(guard (e (#t (error-object-irritants e))) (,(lambda () (car 'x)))))", "(x)"),
        ("(let* ((seen '()) (k (there '(call/cc values)))) (set! seen (cons 1 seen)) "
         "(if (procedure? k) (k 0) seen))", "(1 1)"),
        ("(letrec ((odd (there '(lambda (even n) (if (= n 0) #f (even (- n 1)))))) "
         "(even (lambda (n) (if (= n 0) #t (odd even (- n 1)))))) (even 1000000))", "#t"),
    ]  # fmt: skip
    check_expressions(checks, prelude)


def test_the_interaction_environment_has_the_programs_names():
    result = run_scheme("""
        (define-record-type point (make-point x y) point? (x x set-x!) (y y))
        (define-syntax swap! (syntax-rules () ((_ a b) (let ((t a)) (set! a b) (set! b t)))))
        (define (f) 'compiled)
        (define (g) (f))
        (define table (make-hash-table))
        (define a 1)
        (define t 2)
        (eval '(begin (swap! a t) (define (f) 'evaluated) (hash-table-set! table 1 2)))
        (eval '(define late (match (make-point 1 2) (($ point a b) (+ a b)))))
        (set! late (+ late 1))
        (write (list a t (g) (hash-table-ref table 1) (eval 'late) late (eval '(iota 2))))
        (define (fail) (eval '(vector-ref (vector) 0)))
        (list (fail))""")
    assert result.stdout == "(2 1 evaluated 2 4 4 (0 1))"
    assert result.stderr.startswith("program.scm:13:24: vector-ref: index out of range: #() 0\n")


def test_the_program_that_optimize_prints_still_evaluates(tmp_path):
    text = "(define rate 3) (write (eval '(let-values (((a b) (span odd? '(1 2)))) (cons rate a))))"
    printed = show_after("letrec", Source(tmp_path / "p.scm", text), Build())
    assert run_scheme(printed, "-O0").stdout == "(3 1)"


def test_evaluated_code_calls_a_function_of_c():
    result = run_scheme("""
        (import (scheme base) (scheme write) (scheme eval) (schemeopt c))
        (c-declare (include "stdlib.h") "long labs(long);")
        (write (eval '(labs -4)))""")
    assert (result.stdout, result.stderr) == ("4", "")


def test_a_module_evaluates():
    module = api.compile("""
        (define rate 3)
        (define (calculate text) (eval (read (open-input-string text))))""")
    assert module.calculate("(* rate 2)") == 6
    module.calculate("(set! rate 4)")
    assert module.rate == 4
    with pytest.raises(api.SchemeError, match="variable is not defined: absent"):
        module.calculate("absent")


def expanded(folder, text, build=None):
    (folder / "p.scm").write_text(text)
    return list(subexpressions(run_passes(Source(folder / "p.scm"), build or Build(), "prune")))


def primitives_in(nodes):
    return {node.primitive.name for node in nodes if type(node) is PrimRef}


def test_a_program_that_only_imports_them_pays_nothing(tmp_path):
    def c_of(imports, code):
        text = f"(import (scheme base) (scheme write) {imports})\n(write 1)\n{code}"
        return show_after("c", Source(tmp_path / "p.scm", text), Build())

    imports = "(scheme eval) (scheme load) (scheme repl)"
    assert c_of(imports, "(define (f x) (load x) (eval x (environment)))") == c_of("", "")


def test_constant_import_sets_link_only_their_libraries(tmp_path):
    nodes = expanded(tmp_path, "(define x 1) (eval x (environment '(only (scheme inexact) sin)))")
    assert "cos" in primitives_in(nodes)
    assert "car" not in primitives_in(nodes)
    assert not [node for node in nodes if type(node) is Set]


def test_computed_import_sets_leave_the_programs_variables_alone(tmp_path):
    nodes = expanded(tmp_path, "(define x 1) (eval x (environment (read)))")
    assert "car" in primitives_in(nodes)
    assert not [node for node in nodes if type(node) is Set]


@pytest.mark.parametrize(
    ("text", "is_compiled_in"),
    [
        ('(load "a.scm") (f)', True),
        ('(cond-expand (schemeopt (begin (load "a.scm")))) (f)', True),
        ('(import (scheme load)) (load "a.scm") (f)', True),
        ('(load "library.scm") (import (own)) (f)', True),
        ('(define (start) (load "a.scm")) (start)', False),
        ('(load "absent.scm")', False),
        ('(define (load x) (display x)) (load "a.scm")', False),
        ('(import (rename (scheme write) (display load))) (load "a.scm")', False),
    ],
)
def test_a_top_level_load_of_a_file_is_compiled_in(tmp_path, text, is_compiled_in):
    (tmp_path / "a.scm").write_text("(import (srfi 1)) (define (f) (display (first '(42))) 4242)")
    (tmp_path / "library.scm").write_text(
        "(define-library (own) (export f) (import (scheme base)) (begin (define (f) 4242)))"
    )
    nodes = expanded(tmp_path, text)
    constants = [node.value for node in nodes if type(node) is Const]
    assert (4242 in constants) == is_compiled_in
    assert not (is_compiled_in and "load" in primitives_in(nodes))


def test_an_unbound_name_is_a_warning_only_if_evaluated_code_may_define_it(tmp_path):
    build = Build()
    expanded(tmp_path, "(load (read)) (greet)", build)
    assert "`greet` is not defined, unless evaluated code defines it" in build.warnings[0]
    for text in "(eval (read)) (greet)", "(eval 'greet (environment)) (greet)":
        with pytest.raises(CompileError, match="`greet` is not defined"):
            expanded(tmp_path, text)
