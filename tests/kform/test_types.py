"""Type inference: what it proves, what it must not, and what it guesses."""

import pytest
from kform_text import AS_WRITTEN, golden, program_after, remarks, shown

from schemeopt.kform.lift.census import Census
from schemeopt.primitives.types import type_name

from support import check_expressions

POINT = "(define-record-type point (point x) point? (x x-of set-x!))"


def kept(text):
    """The operations of the program's own text that may still fail a check."""
    return sorted({remark.split()[0] for remark in remarks("types", text, "check-kept")})


def variable(name, text):
    owners = Census(program_after("types", text)).owners
    (found,) = [each for each in owners if getattr(each, "name", None) == name]
    return found


def test_a_loop_over_a_vector_has_no_checks():
    text = """
        (define (sum v)
          (do ((i 0 (+ i 1)) (total 0.0 (+ total (vector-ref v i))))
              ((= i (vector-length v)) total)))
        (write (sum (make-vector 9 1.5)))"""
    assert shown("types", text) == golden("""
        procedure sum(v: vector) -> flonum
          procedure do(i: fixnum, total: flonum) -> flonum
            if
              t: fixnum = vector-length(v)
              t.2: boolean = =(i, t)
              t.2
            then
              total
            else
              t.3: fixnum = +(i, '1)
              t.4: flonum = vector-ref(v, i)
              t.5: flonum = +(total, t.4)
              call do(t.3, t.5)
          call do('0, '0.0)
        t.6: vector = make-vector('9, '1.5)
        t.7: flonum = call sum(t.6)
        write(t.7)
        '#<unspecified>""")


def test_a_decided_test_goes_with_its_dead_branch():
    text = "(define (f x) (if (pair? x) (car x) (string-length x))) (write (f (cons 1 2)))"
    assert shown("types", text) == golden("""
        procedure f(x: pair) -> fixnum
          t: fixnum = car(x)
          t
        t.2: pair = cons('1, '2)
        t.3: fixnum = call f(t.2)
        write(t.3)
        '#<unspecified>""")
    assert remarks("types", text, "test-decided") == ["this test is always true"]


def test_a_decided_test_keeps_its_effects():
    assert "newline()" in shown("types", "(write (if (begin (newline) 5) 1 2))")


@pytest.mark.parametrize(
    ("operator", "remark"),
    [
        ("g", "this call reaches only g"),
        ("(vector-ref (vector g) 0)", "this call reaches only g"),
        ("(if (read) g #f)", "this call reaches only g"),
        ("(if (read) g (lambda (x) x))", "this call may reach 2 procedures"),
        ("(if (read) g (read))", "this call may reach any procedure"),
    ],
)
def test_calls(operator, remark):
    text = f"(define (g . xs) xs) (define (use f) (f 1)) (write (use {operator}))"
    assert remarks("types", text, "known-call", "unknown-call") == [remark]
    assert ("call unknown" in shown("types", text)) == ("only" not in remark)


@pytest.mark.parametrize(
    "text",
    [
        "(let ((x (read))) (if (pair? x) (car x)))",
        "(let ((x (read))) (if (not (pair? x)) 0 (car x)))",
        "(let ((x (read))) (if (and (read) (pair? x)) (car x)))",
        "(let ((x (read))) (if (or (null? x) (not (pair? x))) 0 (car x)))",
        '(let ((x (read))) (unless (pair? x) (error "no")) (car x))',
        "(let ((x (read))) (if (pair? x) (write ((lambda () (car x))))))",
        "(let ((x (assq 'a (read)))) (if x (car x)))",
        "(let loop ((l (list 1 2))) (unless (null? l) (write (car l)) (loop (cdr l))))",
        "(define x '(1)) (define (f) (set! x '(2)) (car x)) (f)",
        "(let ((x '(1))) (set! x '(2)) (car x))",
        "(let ((l (reverse (append '((1)) '((2)))))) (if (pair? l) (caar l)))",
        "(car (vector-ref (vector 5 '(1)) 1))",
        "(define v (vector 5 '(1))) (vector-set! v 0 'a) (car (vector-ref v 1))",
        "(car (vector-ref (vector-ref '#(a #(5 (1))) 1) 1))",
        f"{POINT} (define (f p) (car (x-of p))) (f (point '(1)))",
        "(define (two) (values '(1) 2)) (let-values (((a b) (two))) (car a))",
        "(define (f a . more) (car a)) (apply f '((1) (2)))",
        "(define (f x) (write x) (car x)) (f '(1))",
        '(define v (vector \'(1))) (if (read) (error "no" v)) (car (vector-ref v 0))',
        "(bytevector-u8-set! #u8(1) 0 (modulo (length (read)) 256))",
    ],
)
def test_proven(text):
    assert kept(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "(car (read))",
        "(car (vector-ref (vector 5 '(1)) (read)))",
        "(define v (vector 5 '(1))) (vector-set! v (read) 'a) (car (vector-ref v 1))",
        "(define v (vector '(1) '(1))) (vector-set! v 1 'a) (car (vector-ref v (read)))",
        "(let ((x (read))) (if (or (read) (pair? x)) (car x)))",
        "(let ((x (read))) (if (pair? x) (write 1)) (car x))",
        "(let ((x (read))) (when (pair? x) (set! x (read)) (car x)))",
        "(define x '(1)) (define (f) (set! x 2)) (if (read) (f)) (car x)",
        "(define p '((1))) (define (f q) (set-car! q 5)) (f p) (car (car p))",
        "(define (f x) (car x)) (f '(1)) (call/cc (lambda (k) (k f)))",
        "(define (f x) (car x)) (f '(1)) (raise f)",
        "(define (f x) (car x)) (f '(1)) (apply f (read))",
        f"{POINT} (define p (point '(1))) (set-x! (read) 5) (car (x-of p))",
        "(define v (vector '(1))) (set-car! (read) v) (car (vector-ref v 0))",
    ],
)
def test_not_proven(text):
    assert "car" in kept(text)


def test_a_check_that_has_passed_is_not_repeated():
    assert shown("types", "(let ((x (read))) (write (car x)) (write (cdr x)))").count("check") == 1


def test_a_host_may_call_an_export_with_anything():
    text = """(define-library (m) (export f) (import (scheme base))
                (begin (define (f x) (car x)) (define (g) (f '(1))) (g)))"""
    assert "check pair?(x)" in shown("types", text, module=True)


def loop(start, done, step, index="i"):
    return f"""(define (f v) (let ((n (vector-length v)))
                 (do ((i {start} (+ i {step}))) ({done} 0) (write (vector-ref v {index})))))
               (f (list->vector (read)))"""


@pytest.mark.parametrize(
    ("text", "in_bounds"),
    [
        (loop(0, "(= i n)", 1), True),
        (loop(0, "(>= i n)", 2), True),
        (loop(1, "(not (< i n))", 1, "(- i 1)"), True),
        (loop(0, "(>= i (- n 1))", 1, "(+ i 1)"), True),
        (loop(0, "(if (read) #t (= i n))", 1), True),
        (loop("(- n 1)", "(< i 0)", -1), True),
        (loop("n", "(zero? i)", -1, "(- i 1)"), True),
        (loop(0, "(= i 99)", 1, "(modulo i n)"), True),
        (loop(0, "(= i n)", 2), False),
        (loop(1, "(= i n)", 1), False),
        (loop(-1, "(>= i n)", 1), False),
        (loop(0, "(> i n)", 1), False),
        (loop(0, "(= i (- n 1))", 1), False),
        (loop(0, "(>= i n)", 1, "(+ i 1)"), False),
        (loop(0, "(and (read) (= i n))", 1), False),
        (loop("n", "(< i 0)", -1), False),
        (loop(0, "(>= i (vector-length (list->vector (read))))", 1), False),
        ("(vector-ref (vector 1 2) 1)", True),
        ("(vector-ref (if (read) (vector 1 2) (vector 1)) 1)", False),
        (
            """(define (f s i n) (when (< i n) (write (string-ref s i)) (f s (+ i 1) n)))
               (let ((s (symbol->string 'a))) (f s 0 (string-length s)))""",
            True,
        ),
        (
            """(define (f s i n) (when (< i n) (write (string-ref s i)) (f "" (+ i 1) n)))
               (let ((s (symbol->string 'a))) (f s 0 (string-length s)))""",
            False,
        ),
    ],
)
def test_bounds(text, in_bounds):
    assert ("-index?" not in shown("types", text)) == in_bounds


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("(let ((n (read))) (do ((i 0 (+ i 1))) ((= i n) i)))", "fixnum"),
        ("(let ((n (read))) (do ((i 1 (* i 2))) ((> i n) i)))", "integer"),
        ("(do ((i 1 (* i 2))) ((> i 1000) i))", "fixnum"),
        ("(do ((i 1152921504606846970 (+ i 1))) ((read) i))", "integer"),
        ("(+ (string-length (read)) (char->integer (read)))", "fixnum"),
        ("(* (length (read)) (length (read)))", "integer"),
        ("(* 48271 (modulo (exact (round (read))) 2147483647))", "fixnum"),
        ("(modulo (read) 7)", "fixnum|flonum"),
        ("(* 0.5 (length (read)))", "flonum"),
        ("(* 0.5 (read))", "flonum|compnum"),
        ("(sqrt (inexact (- (length (read)))))", "flonum|compnum"),
    ],
)
def test_number_types(expression, expected):
    text = f"(define (f result) (write result)) (f {expression})"
    assert type_name(variable("result", text).type) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("(+ x 1)", "fixnum"),
        ("(if (< x 2.0) x (f (- x 1.0)))", "flonum"),
        ("(* x 0.5)", "flonum"),
        ("(* (sqrt x) 2)", "flonum"),
        ("(* (vector-ref (read) x) (* x 0.5))", "fixnum"),
        ("(* (+ x 1) 0.5)", "fixnum"),
        ("(if (read) (f 0) (f (+ x 0.5)))", "fixnum|flonum"),
        ("(f (* x 1+2i))", "compnum"),
    ],
)
def test_hints_for_a_number_that_is_read(body, expected):
    text = f"(define (f x) {body}) (write (f (read)))"
    assert type_name(variable("x", text).hint) == expected


def test_hints_pass_through_a_vector_and_a_square_root():
    text = """(define v (make-vector 3)) (vector-set! v 0 (sqrt (* 1.5 (read))))
              (let ((x (vector-ref v (read)))) (write (* x x)))"""
    assert type_name(variable("x", text).hint) == "flonum"


def test_programs_that_a_careless_analysis_would_break():
    many = " ".join(f"((= n {number}) (cons {number} 0))" for number in range(40))
    check_expressions(
        [
            ("(let ((v (vector '(1)))) (spoil v) (car (vector-ref v 0)))", "error"),
            ("(let ((p (list '(1)))) (set-car! (hidden p) 5) (caar p))", "error"),
            ("(let* ((l '(0 (1))) (m (list-tail l 1))) (set-car! m 5) (caadr l))", "error"),
            ("(let* ((a (list '(1))) (b (append '(0) a))) (list-set! b 1 5) (caar a))", "error"),
            ("(let ((a (list (list 1 2)))) (set-cdr! (assv 1 a) 5) (cadar a))", "error"),
            ("(let ((v (vector '(1)))) (vector-copy! v 0 #(5)) (car (vector-ref v 0)))", "error"),
            ("(let ((p (pick (hidden 39)))) (set-car! p 'a) (+ (car p) 1))", "error"),
            ("(eqv? (idle 1) (idle 2))", "#f"),
            ("(equal? (vector (list (nested 1))) (vector (list (nested 2))))", "#f"),
            ("(let ((f (choosy 1))) (f 0) (memq f (list (choosy 2))))", "#f"),
            ("(vector-ref (make-vector 1) 0)", "0"),
            ("(pair? (car (make-list 1)))", "#f"),
            ("(let ((x (hidden +nan.0))) (if (< x 0) 'below (if (>= x 0) 'above 'nan)))", "nan"),
            ("(do ((i 1152921504606846974 (+ i 1)) (n 0 (+ n 1))) ((= n 3) i))", str(2**60 + 1)),
            ("(divide -1152921504606846976 -1)", str(2**60)),
            ("(map (lambda (f) (f 1 2)) (list (lambda all all)))", "((1 2))"),
            ("(let ((a (generate)) (b (generate))) ((cdr a) (car b)))", "#f"),
        ],
        prelude=f"""
            (define hidden (if (eof-object? (read)) values (read)))
            (define (idle i) (lambda () i))
            (define (nested i) (lambda () i))
            (define (choosy i) (lambda (x) (if (pair? x) i 0)))
            (define (divide a b) (quotient a b))
            (define (pick n) (cond {many}))
            (define (spoil v)
              (guard (e (#t (vector-set! (car (error-object-irritants e)) 0 5)))
                (string-length v)))
            (define (generate)
              (define-record-type thing (thing) thing?)
              (cons (thing) thing?))""",
        flags=AS_WRITTEN,
    )
