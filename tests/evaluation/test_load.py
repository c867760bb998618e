"""The expander that is written in Scheme, as `load` and `eval` in one executable show it."""

import shutil

import pytest
from test_cases import CASES, REFUSED, check_run, name_of

from schemeopt.base.files import RUNTIME
from schemeopt.base.notation import write_datum
from schemeopt.front.evaluation.sources import internal_primitives_in_sources, shipped_sources
from schemeopt.front.expander.forms import KEYWORDS
from schemeopt.front.libraries.catalog import public_libraries
from schemeopt.front.libraries.library import show_library_name
from schemeopt.front.reader.parser import read
from schemeopt.front.reader.syntax import to_datum
from schemeopt.primitives import PRIMITIVES
from schemeopt.primitives.as_values import value_rows

from support import run

# The cases on space take minutes when they are evaluated, and some need closures that are flat.
LOADABLE = [case for case in CASES if case.parent.name not in ("space", "c", "python")]


@pytest.fixture
def load(loader, tmp_path):
    def load(text, **files):
        for name, content in {"p.scm": text, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode())
        return run([loader], env={"LOADED": "p.scm"}, cwd=tmp_path)

    return load


@pytest.mark.parametrize("case", LOADABLE, ids=name_of)
def test_a_case_does_the_same_when_it_is_loaded(case, loader, tmp_path, meter):
    if case.with_suffix(".d").exists():
        shutil.copytree(case.with_suffix(".d"), tmp_path, dirs_exist_ok=True)
    result = meter.run([str(loader)], env={"LOADED": str(case)}, cwd=tmp_path)
    if case in REFUSED:
        assert result.status == 70
    else:
        check_run(case, result)


def test_every_shipped_library_can_be_evaluated(load):
    # Only a build can compile C.
    names = [show_library_name(name) for name in public_libraries() if name != ("schemeopt", "c")]
    result = load("".join(f"(environment '{name})\n" for name in names))
    assert (result.returncode, result.stderr) == (0, "")


def test_every_primitive_that_a_shipped_library_names_is_a_value():
    named = internal_primitives_in_sources() & PRIMITIVES.keys()
    assert named - {row.name for row in value_rows()} == set()


def test_the_carried_text_reads_as_the_files_do():
    def data(text):
        return [write_datum(to_datum(form)) for form in read(text.decode(), "")]

    for path, text in shipped_sources().items():
        if b'"' in text:
            assert data(text) == data((RUNTIME / "lib" / path).read_bytes()), path


def test_every_public_keyword_is_known(load):
    names = [name for name in KEYWORDS if not name.startswith(("%", "c-"))]
    result = load(f"""
        (for-each (lambda (name)
                    (guard (e (#t (display (error-object-message e))))
                      (eval (list name) (environment '(schemeopt syntax)))))
                  '({" ".join(names)}))""")
    assert "malformed `if`" in result.stdout
    assert "cannot use the form" not in result.stdout


VALUES = [
    ("(call-with-values (lambda () (eval '(values 1 2))) list)", "(1 2)"),
    ("(let loop ((n 0)) (if (< n 100000) (eval (list loop (+ n 1))) n))", "100000"),
    ("(let deep ((n 1000000)) (if (= n 0) 0 (+ 1 (deep (- n 1)))))", "1000000"),
    ("(eval (do ((n 0 (+ n 1)) (e 0 (list '+ 1 e))) ((= n 100000) e)))", "100000"),
    ("(let ((x (list 1))) (eq? x (eval (list 'quote x))))", "#t"),
    ("(eq? car (eval 'car (environment '(scheme base))))", "#t"),
    ("(eval '(b:+ 1 (first '(2))) (environment '(prefix (scheme base) b:) "
     "'(only (scheme base) quote) '(rename (scheme base) (car first))))", "3"),
    ("(eval '(let ((f (lambda (x) x))) (f 1)) (null-environment 5))", "1"),
    ("(eval '(exact->inexact 1/2) (scheme-report-environment 5))", "0.5"),
    ("(begin (define (f x) (cddr x)) (define a (f '(1 2))) (eval '(define (cddr x) 'own)) "
     "(list a (f 1) (eval '(cddr '(1 2)) (environment '(scheme base)))))", "(() own ())"),
    ("(begin (define (f) (last '(1 2))) (define a (f)) (eval '(define (last x) 0)) (list a (f)))",
     "(2 0)"),
    ("(begin (define-syntax m (syntax-rules () ((_) 1))) (define (f) (m)) "
     "(define-syntax m (syntax-rules () ((_) 2))) (list (f) (m)))", "(1 2)"),
    ("(begin (define-syntax two (syntax-rules () ((_ a) (begin (define (a) (b)) (define (b) 1))))) "
     "(define (b) 2) (two c) (list (c) (b)))", "(1 2)"),
    ("(let () (define-record-type p (mk y) p? (x px spx) (y py)) (define r (mk 2)) (spx r 1) "
     "(list r px (match r (($ p a b) (+ a b)))))", "(#<p x: 1 y: 2> #<procedure px> 3)"),
    ("(let () (define (make) (define-record-type t (new) is?) (cons new is?)) "
     "((cdr (make)) ((car (make)))))", "#f"),
    ("(begin (define-library (own) (export (rename get value) bump!) (import (scheme base)) "
     "(begin (define get 0) (define-syntax bump! (syntax-rules () ((_) (set! get (+ get 1))))))) "
     "(import (own)) (define (f) value) (bump!) (f))", "1"),
    ("(begin (define (twice x) (list x x)) (define-macro (m x) (cons 'list (twice x))) (m 1))",
     "(1 1)"),
    ("(let () (define (twice x) (list x x)) (define-macro (m x) (cons '+ (twice x))) (m 1))", "2"),
    ("(let-syntax ((m (er-macro-transformer (lambda (form rename compare) "
     "(list (rename 'list) (compare (cadr form) (rename 'else))))))) "
     "(let ((list 1)) (cons (m else) (let ((else 1)) (m else)))))", "((#t) #f)"),
    ("(let-syntax ((m (lambda (x) (syntax-case x () ((_ a ...) "
     "#`(list #,(length #'(a ...)) #,@(reverse #'(a ...)))))))) (m 1 2))", "(2 2 1)"),
    ("(let ((p (list 1))) (define-syntax it (identifier-syntax (it (car p)) "
     "((set! it v) (set-car! p v)))) (set! it 5) (list it p))", "(5 (5))"),
    ("(environment)", "#<environment>"),
    ("(eq? (interaction-environment) (interaction-environment))", "#t"),
    ("(cond-expand ((library (srfi 1)) 'yes) (else 'no))", "yes"),
    ("(cond-expand ((library (schemeopt internal lists)) 'yes) (else 'no))", "no"),
]  # fmt: skip

FAULTS = [
    ("(if)", "eval: malformed `if`"),
    ("(let ((x)) x)", "eval: malformed `let`"),
    ("(when)", "eval: malformed `when`"),
    ("(lambda (x x) x)", "eval: a name is bound twice"),
    ("(lambda (x 1) x)", "eval: malformed `lambda`"),
    ("(lambda () (define x 1))", "eval: a body must end with an expression"),
    ("(let () (define x 1) (define x 2) x)", "eval: a name is defined twice in one body"),
    ("(list (define x 1))", "eval: `define` stands where an expression is needed"),
    ("(car . 1)", "eval: a call must be a proper list"),
    ("()", "eval: the empty list is not an expression"),
    ("else", "eval: syntax has no value"),
    ("absent", "eval: variable is not defined"),
    ("(set! absent 1)", "eval: variable is not defined"),
    ("(1)", "call: not a procedure"),
    ("((lambda (a . b) a))",
     "the lambda at p.scm:4:30: takes at least 1 argument, but was given 0"),
    ("#0=(car #0#)", "eval: expansion seems never to end"),
    ("#1=(begin #1#)", "eval: expansion seems never to end"),
    ("(letrec-syntax ((m (syntax-rules () ((_) (let ((x 1)) (m)))))) (m))",
     "eval: expansion seems never to end"),
    ("(define-syntax m (syntax-rules () ((_ a ...) a)))",
     "eval: a variable needs as many ellipses as in its pattern"),
    ("(letrec-syntax ((m (lambda (x) (m)))) (m))", "eval: a macro is used by its own transformer"),
    ('(load "absent")', "load: cannot open the file (No such file or directory)"),
    ("(define-syntax m 5)", "eval: `m` has no transformer"),
    ("(let ((x 1)) (define-macro (m) x) (m))", "eval: a transformer cannot use the variable"),
    ("(eval '(set! car 1) (environment '(scheme base)))",
     "eval: an imported name cannot be assigned"),
    ("(eval 'display (environment '(scheme base)))", "eval: variable is not defined"),
    ("(eval 'car (null-environment 5))", "eval: variable is not defined"),
    ("(eval 1 2)", "eval: not an environment"),
    ("(null-environment 7)", "null-environment: the only version is 5"),
    ("(environment '(absent))", "eval: cannot find the library"),
    ("(environment 'base)", "eval: not a library name"),
    ("(environment '(only (scheme base) absent))", "eval: the library does not export the name"),
    ("(let () (import (scheme base)) 1)", "eval: `import` belongs at the top level"),
]  # fmt: skip


def test_values_and_faults(load):
    checks = VALUES + FAULTS
    result = load(f"""
        (for-each (lambda (form)
                    (guard (e (#t (display (error-object-message e))))
                      (write (eval form)))
                    (newline))
                  '({" ".join(expression for expression, _ in checks)}))""")
    assert (
        list(zip([each for each, _ in checks], result.stdout.splitlines(), strict=False)) == checks
    )


@pytest.mark.parametrize(
    ("text", "report"),
    [
        (
            "(define (width shape) (car shape))\n(define (area shape) (* 2 (width shape)))\n"
            "(display (area 5))",
            ["p.scm:1:23: car: not a pair: 5", "p.scm:1:23: in width", "p.scm:2:27: in area",
             "p.scm:3:10: at top level"],
        ),
        (
            '\ufeff(define (f x)\r\n  (error "no é:" x))\r\n"é" (for-each f \'(1))',
            ["p.scm:2:3: error: no é: 1", "p.scm:2:3: in f", "p.scm:3:5: at top level"],
        ),
        (
            "(define (f x) (string-length x))\n(list (f 1))",
            ["p.scm:1:15: string-length: not a string: 1", "p.scm:1:15: in f",
             "p.scm:2:7: at top level"],
        ),
        ("1\n(fold 1 2 '(3))", ["p.scm:2:1: fold: not a procedure: 1", "p.scm:2:1: at top level"]),
        ("1\n  absent", ["p.scm:2:3: eval: variable is not defined: absent"]),
        ("(define (f)\n  (let ((x)) x))", ["p.scm:2:3: eval: malformed `let`: (let ((x)) x)"]),
        ("1\n(eval '(car 1))", ["p.scm:2:1: car: not a pair: 1"]),
        (
            "(cond-expand (guile #:key) (else\n #:key))",
            ["p.scm:1:1: error: this clause has notation that cannot be read"],
        ),
    ],
)  # fmt: skip
def test_reports(load, text, report):
    result = load(text)
    assert result.returncode == 70
    assert [line.strip() for line in result.stderr.splitlines()][: len(report)] == report


def test_files_that_name_other_files(load):
    files = {
        "sub/a.scm": '(load "b.scm") (include-ci "c.scm")',
        "sub/b.scm": "(define-syntax define-one (syntax-rules () ((_ name) (define name 1))))",
        "sub/c.scm": "(DEFINE C 3)",
        "my/one.sld": "(define-library (my one) (export two) (import (my two)))",
        "my/two.sld": "(define-library (my two) (export two) (import (scheme base)) "
        '(include "two.scm"))',
        "my/two.scm": "(define two 2)",
    }
    text = '(import (my one)) (begin (load "sub/a.scm") (define-one x)) (write (list x two c))'
    result = load(text, **files)
    assert (result.stdout, result.stderr) == ("(1 2 3)", "")


def test_a_file_that_includes_itself(load):
    assert "a file seems to include itself" in load('(include "p.scm")').stderr
