"""Each rewrite of lambda lifting, firing and not."""

import pytest
from kform_text import AS_WRITTEN, golden, remarks, shown

from support import check_expressions

EACH = "(define (each f n) (when (> n 0) (f n) (each f (- n 1))))"
HALF = "(define (half x) (* 0.5 (length x)))"


def is_unchanged(text):
    return shown("lift", text) == shown("types", text)


def test_a_curried_call_makes_no_closure():
    text = """(define (add a) (lambda (b) (lambda (c) (cons a (cons b c)))))
              (write (((add (read)) 2) 3))"""
    assert shown("lift", text) == golden("""
        procedure add(a, b: fixnum, c: fixnum) -> pair
          t: pair = cons(b, c)
          t.2: pair = cons(a, t)
          t.2
        t.3 = read()
        t.4: pair = call add(t.3, '2, '3)
        write(t.4)
        '#<unspecified>""")


def test_a_closed_procedure_is_called_by_name():
    assert shown("lift", f"{EACH} (each (lambda (x) (write x)) 9)") == golden("""
        procedure t(x: fixnum) -> unspecified
          write(x)
          '#<unspecified>
        procedure each(n: fixnum) -> unspecified
          if
            t.2: boolean = >(n, '0)
            t.2
          then
            call t(n)
            t.3: fixnum = -(n, '1)
            call each(t.3)
          else
            '#<unspecified>
        call each('9)""")


def test_calls_bypass_the_wrapper_of_a_flonum_procedure():
    assert shown("lift", f"{HALF} (write half) (write (half (read)))") == golden("""
        procedure half(x) -> flonum
          call half.2(x)
        procedure half.2(x.2) -> flonum
          t: fixnum = length(x.2)
          t.2: flonum = *('0.5, t)
          t.2
        write(half)
        t.3 = read()
        t.4: flonum = call half.2(t.3)
        write(t.4)
        '#<unspecified>""")


def test_a_closure_is_made_only_where_it_is_a_value():
    text = "(define (go n) (define (f x) (cons x n)) (if n (f 1) (write f))) (go (read))"
    assert shown("lift", text) == golden("""
        procedure go(n) -> pair|unspecified
          procedure f(x: fixnum) -> pair
            t: pair = cons(x, n)
            t
          if
            n
          then
            call f('1)
          else
            procedure f.2(x.2: fixnum) -> pair
              call f(x.2)
            write(f.2)
            '#<unspecified>
        t.2 = read()
        call go(t.2)""")


def test_a_table_that_is_only_read_is_static():
    text = "(define (days m) (vector-ref (vector 31 28 31) m)) (write (days (read)))"
    assert "vector-ref('#(31 28 31), m)" in shown("lift", text)
    text = "(define (f l) (unless (null? l) (write (car l)) (f (cdr l)))) (f (list 1 2))"
    assert "call f('(1 2))" in shown("lift", text)


def recursive(*free):
    return f"""(define (go {" ".join(free)})
                 (define (f x) (if (pair? x) (list (f (car x)) {" ".join(free)}) x))
                 (write f)
                 (f (read)))
               (write (go {" (read)" * len(free)}))"""


def test_a_recursion_passes_one_free_variable_but_not_two():
    assert remarks("lift", recursive("a"), "lifted") == [
        "f passes its free variable to itself, in place of its closure"
    ]
    assert is_unchanged(recursive("a", "b"))
    assert remarks("lift", recursive("a", "b"), "not-lifted") == [
        "calls of f take its closure, since its variables would take more room"
    ]


@pytest.mark.parametrize(
    "text",
    [
        # The closure is used again; an effect comes between; there are too many arguments.
        "(define (add a) (lambda (b) (cons a b))) (let ((f (add 1))) (write (f 1)) (write f))",
        "(define (add a) (newline) (lambda (b) (cons a b))) (write ((add 1) 2))",
        "(define (f a b c d) (lambda (e g h) (list a b c d e g h))) (write ((f 1 2 3 4) 5 6 7))",
        # The callee is not closed.
        f"{EACH} (let ((p (read))) (each (lambda (x) (write x p)) 9))",
        # A wrapper would gain nothing.
        "(define (f x) (list x)) (write f) (write (f 1))",
        # Made in `again`, the closure would have a new identity each time.
        """(define (go n) (define (f) n) (define (again) (if (read) f)) (write (f)) again)
           (write ((go (read))))""",
        # These are changed, compared or returned.
        "(define (f) (let ((v (vector 1))) (vector-set! v 0 (+ 1 (vector-ref v 0))))) (f)",
        "(define (f old) (let ((l (list 1 2))) (eq? old (cdr l)))) (write (f (read)))",
        "(define (f) (list 1 2)) (write (f))",
    ],
)
def test_left_alone(text):
    assert remarks("lift", text, "lifted", "uncurried") == []
    assert is_unchanged(text)


def test_lifted_programs_keep_their_meaning():
    check_expressions(
        [
            ("(list (((add 1) 2) 3) (map ((add 4) 5) '(6)))", "((1 2 3) ((4 5 6)))"),
            ("((power 3) 2)", "8"),
            ("(list (half '(1)) (map half '(())) (eq? half (hidden half)))", "(0.5 (0.0) #t)"),
            ("(list (maybe #f) (let ((fs (maybe 7))) (eq? (car fs) (cdr fs))))", "((#f) #t)"),
            ("(eq? (car (maybe 7)) (car (maybe 8)))", "#f"),
            ("(list (spoil) (spoil))", "(1 1)"),
        ],
        prelude=f"""
            (define hidden (if (eof-object? (read)) values (read)))
            (define (add a) (lambda (b) (lambda (c) (list a b c))))
            (define (power n) (lambda (x) (if (= n 0) 1 (* x ((power (- n 1)) x)))))
            {HALF}
            (define (maybe n) (define (f) (list n)) (if n (cons f f) (f)))
            (define (spoil)
              (let* ((v (vector 1)) (old (vector-ref v 0)))
                (guard (e (#t (vector-set! (car (error-object-irritants e)) 0 2) old))
                  (vector-ref v (hidden 5)))))""",
        flags=AS_WRITTEN,
    )
