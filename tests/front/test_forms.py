"""The special forms and macros: the trees that they become, and what those do."""

from pathlib import Path

import pytest

from schemeopt.base.options import Build
from schemeopt.base.source import Source
from schemeopt.core.forms import subexpressions
from schemeopt.core.ir import Call, Lambda, PrimRef
from schemeopt.core.printer import show_expression
from schemeopt.front.program import expand_expression
from schemeopt.pipeline import run_passes

from support import check_expressions, run_scheme


def expanded(text):
    return show_expression(expand_expression(f"(lambda (a b c) {text})", Build()))


@pytest.mark.parametrize(
    ("derived", "core"),
    [
        ("(and a b c)", "(if a (if b c #f) #f)"),
        ("(or a b)", "((lambda (t) (if t t b)) a)"),
        ("(unless a b c)", "(if (not a) (begin b c))"),
        ("(let l ((x a)) (l x))", "((letrec ((l (lambda (x) (l x)))) l) a)"),
        ("(let* ((x a) (x x)) x)", "(let ((x a)) (let ((x x)) x))"),
        ("(case a ((1 2) b) (else c))", "(let ((t a)) (if (memv t '(1 2)) b c))"),
        ("(let () (define x a) x)", "(letrec* ((x a)) x)"),
        ("`(1 (2 #(3)))", "'(1 (2 #(3)))"),
        ("`(1 ,a (2) ,@b 3 4)", "(cons 1 (cons a (cons '(2) (append b '(3 4)))))"),
        ("`(,@a ,b ,c)", "(append a (list b c))"),
        ("`(,a . ,b)", "(cons a b)"),
        ("`(,@a)", "a"),
        ("`#(1 ,a)", "(vector 1 a)"),
    ],
)
def test_shape(derived, core):
    assert expanded(derived) == expanded(core)


def test_names_and_sites():
    text = """(define-syntax first (syntax-rules () ((_ x) (car x))))
(define (f x)
  (let loop ((g (lambda () (cdr x))))
    (first x)))
(list (lambda () (cons 1 2)))"""
    nodes = list(subexpressions(run_passes(Source(Path("p"), text), Build(), "expand")))
    sites = {
        node.operator.primitive.name: (str(node.site.position), node.site.procedure)
        for node in nodes
        if type(node) is Call and type(node.operator) is PrimRef
        if not node.site.position.library
    }
    assert sites == {
        "cdr": ("p:3:28", "g"),
        "car": ("p:4:5", "f"),
        "list": ("p:5:1", ""),
        "cons": ("p:5:18", "lambda"),
    }
    lambdas = [node for node in nodes if type(node) is Lambda and not node.position.library]
    assert {(node.name, node.inner) for node in lambdas} == {
        *[("f", False), ("loop", True), ("g", False), ("", False)]
    }


FORMS = [
    ("(let ((x 1)) (let ((x 2) (y x)) (list x y)))", "(2 1)"),
    ("(let ((f 1)) (let f ((x f)) x))", "1"),
    ("(letrec* ((a 1) (b (+ a 1))) b)", "2"),
    ("(let () (define a 1) (set! a 2) (define b a) b)", "2"),
    ("(let () (begin) (begin (define a 1) (define b 2)) (+ a b))", "3"),
    ("(do ((i 0 (+ i 1)) (l '() (cons i l)) (k 7)) ((= i 3) (list l k)))", "((2 1 0) 7)"),
    ("(let ((a 1)) (let-values (((a . b) (values 2 3)) (c (values a))) (list a b c)))",
     "(2 (3) (1))"),
    ("(let*-values (((a b) (values 1 2)) ((a) (values (+ a b)))) a)", "3"),
    ("(let-values (((a b) 1)) a)", "error"),
    ("(let () (define-values (a . b) (values 1 2)) (define-values () (values)) (list a b))",
     "(1 (2))"),
    ("(list (cond (#f 1) (2)) (cond ((assv 1 '((1 . 2))) => cdr)))", "(2 2)"),
    ("(let ((=> #f) (else #f)) (cond (else 1) (#t => 'plain)))", "plain"),
    ("(map (lambda (x) (case x ((1.5 a) => list) ((#\\a) 2) (else => -))) '(a #\\a 3))",
     "((a) 2 -3)"),
    ("(guard (e ((symbol? e) => list) ((and (pair? e) e))) (raise '(1)))", "(1)"),
    ("(guard (e (#t (list e))) (guard (e (#f 1)) (define x 2) (raise x)))", "(2)"),
    ("(let ((p (make-parameter 1 -))) (list (parameterize ((p 2)) (p)) (p)))", "(-2 -1)"),
    ("(force (delay-force (delay 3)))", "3"),
    ("`(1 `(2 ,(3 ,(+ 2 2) ,@(list 5))))", "(1 (quasiquote (2 (unquote (3 4 5)))))"),
    ("`#(1 ,@(list 2 3) unquote x)", "#(1 2 3 unquote x)"),
    ("(let ((unquote 1)) `(,a))", "((unquote a))"),
    ("(let ((f (lambda (x) `(,x 2 3)))) (eq? (cdr (f 1)) (cdr (f 2))))", "#t"),
    ("(let ((list 1) (cons 2) (append 3) (if 4)) (when #t `(,list ,@'(2) ,cons)))", "(1 2 2)"),
    ("(let ((make (lambda () (define-record-type t (make) t?) (cons (make) t?))))"
     "  (let ((a (make)) (b (make))) (list ((cdr a) (car a)) ((cdr a) (car b)))))", "(#t #f)"),
    ("(let () (define-record-type p (p y x) p? (x x set-x!) (y y) (z z))"
     "  (let ((a (p 1 2))) (set-x! a (+ (x a) 1)) (list (x a) (y a))))", "(3 1)"),
    ("(cond-expand ((and schemeopt (library (srfi 1)) (not (library (scheme absent)))) 1))", "1"),
    ("(list (eq? car car) (eq? map map) (apply string-copy '(\"abc\" 1)))", '(#t #t "bc")'),
    ("(apply car '((1) 2))", "error"),
]  # fmt: skip


def macro(rules, use, literals=""):
    return f"(let () (define-syntax m (syntax-rules ({literals}) {rules})) {use})"


MACROS = [
    (macro("((_ x) (let ((t 1)) (list t x)))", "(let ((t 2) (list 3)) (m t))"), "(1 2)"),
    (macro("((_ v) (define t v))", "(define t 1) (m 2) (m 3) t"), "1"),
    (macro("((_) (later))", "(define (f) (m)) (define (later) 1) (f)"), "1"),
    (macro("((_ a ... b . c) '((a ...) b c))", "(list (m 1 2 3 . 4) (m 1))"),
     "(((1 2) 3 4) (() 1 ()))"),
    (macro("((_ (a ... . r)) 'r)", "(m 1)"), "1"),
    (macro("((_ #(a b ...)) '#(b ... a))", "(m #(1 2 3))"), "#(2 3 1)"),
    (macro("((_ (a ...) ...) '(a ... ...))", "(m (1 2) () (3))"), "(1 2 3)"),
    (macro("((_ (a ...) (b ...)) '((a b ...) ...))", "(m (1 2) (x y z))"), "((1 x y z) (2 x y z))"),
    (macro("((_ (a b ...) ...) '((a b) ... ...))", "(m (1 x y z) (2 w))"),
     "((1 x) (1 y) (1 z) (2 w))"),
    (macro("((_ a ...) '((a a ...) ...))", "(m 1 2)"), "((1 1 2) (2 1 2))"),
    (macro("((_ (a b) ...) '((a (a b) ...) ...))", "(m (1 x) (2 y))"),
     "((1 (1 x) (2 y)) (2 (1 x) (2 y)))"),
    (macro("((_ (a b ...) ...) '(((b ...) a ...) ...))", "(m (1 x) (2))"), "(((x) 1 2) (() 1 2))"),
    (macro("((_ a) '((... ...) (... (a ...))))", "(m 1)"), "(... (1 ...))"),
    (macro('((_ "a" 1) 1) ((_ _ _) 2)', '(list (m "a" 1) (m "a" 1.0) (m "b" 1))'), "(1 2 2)"),
    (macro("((_ in) 1) ((_ x) 2)", "(list (m in) (m on) (let ((in 0)) (m in)))", "in"), "(1 2 2)"),
    (macro("((_ _ ...) 1) ((_ a b) 2)", "(list (m _ ...) (m _ x))", "_ ..."), "(1 2)"),
    ("(let-syntax ((m (syntax-rules ::: () ((_ a :::) '(a ::: ...))))) (m 1 2))", "(1 2 ...)"),
    (macro("((_ name) (define-syntax name (syntax-rules () ((_ x (... ...)) '(x (... ...))))))",
           "(m n) (n 1 2)"), "(1 2)"),
    ("(let ((f (lambda () 1))) (let-syntax ((f (syntax-rules () ((_) (list (f)))))) (f)))", "(1)"),
    ("(letrec-syntax ((f (syntax-rules () ((_) 0) ((_ a . b) (+ 1 (f . b)))))) (f x y))", "2"),
    ("(let ((x 1)) (let-syntax () (define x 2) x) x)", "1"),
]  # fmt: skip


def test_forms_and_macros():
    check_expressions(FORMS + MACROS)


def test_top_level():
    result = run_scheme(
        """
        (define (early) (list (square 3) (later)))
        (define old-square square)
        (define (square x) (- (old-square x)))
        (define-syntax later (syntax-rules () ((_) 'first)))
        (write (early))
        (define-syntax later (syntax-rules () ((_) 'second)))
        (write (list (later)))
        (define (later . again) (if (null? again) (later 1) 'third))
        (write (list (later)))
        (define (get) n)
        (define n 1)
        (define n (+ n 1))
        (define (when x) x)
        (write (when (get)))
        """
    )
    assert (result.stdout, result.stderr) == ("(-9 first)(second)(third)2", "")


def test_a_fault_in_an_accessor_is_reported_at_the_call():
    result = run_scheme("(define-record-type point #f #f (x x))\n(display (x (read)))", stdin="5")
    assert result.stderr.startswith("program.scm:2:10: x: not a record of type point: 5\n")


def test_a_long_recursive_macro_is_within_the_limit():
    rules = "((_) 0) ((_ a b ...) (+ a (m b ...)))"
    program = run_passes(Source(Path("p"), macro(rules, f"(m {'1 ' * 3000})")), Build(), "prune")
    assert sum(type(node) is PrimRef for node in subexpressions(program)) == 3000
