"""The optional passes on CPS: each rewrite firing, and not firing where it would be wrong."""

import re
from pathlib import Path

import pytest

from schemeopt.base.options import Build, Options
from schemeopt.base.source import Source
from schemeopt.pipeline import show_after

from support import check_expressions, run_scheme


def after(name, text, function="f", **options):
    """The text of one function after a pass. `f` escapes, so its arguments can be anything."""
    build = Build(Options(check=True, **options))
    shown = show_after(name, Source(Path("test.scm"), f"{text}\n(raise f)"), build)
    (found,) = [part for part in re.split(r"\n(?=\S)", shown) if f"function {function}(" in part]
    return found


def loop_body(text, header="loop loop"):
    """From the loop's header to the first jump back to it."""
    return re.search(rf"{header}(\S*)\(.*?jump loop\1\(", text, re.S)[0]


# contify


def test_a_named_let_becomes_a_loop():
    source = "(define (f l) (cons (let loop ((l l)) (if (pair? l) (loop (cdr l)) l)) l))"
    assert "jump loop" in after("environments", source)
    assert "call loop" not in after("environments", source)
    assert "call loop" in after("environments", source, disable=frozenset(["contify"]))


def test_a_function_that_returns_to_two_places_stays_a_function():
    source = """(define (f l)
                  (define (last l) (if (pair? (cdr l)) (last (cdr l)) l))
                  (cons (last l) (last (car l))))"""
    assert after("environments", source).count("call last") == 2


def test_a_function_is_not_merged_past_one_that_stays_apart():
    """Both return to one place, but `large` has a frame of its own to return from."""
    result = run_scheme(
        f"""(define (small x) (if (< x 10) (small (+ x 3)) x))
            (define (large x) {"(write-char (integer->char (+ x 96)))" * 30}
                              (if (< x 2) (large (+ x 1)) (small x)))
            (write (+ 100 (let ((x (read))) (if (odd? x) (large x) (small x)))))""",
        stdin="1",
    )
    assert result.stdout == "a" * 30 + "b" * 30 + "111"


@pytest.mark.parametrize(("count", "merged"), [(8, True), (60, False)])
def test_only_a_small_state_machine_becomes_one_loop(count, merged):
    states = [
        f"(define (s{i} n) (if (odd? n) (s{(i + 1) % count} (read)) (s{(i + 2) % count} (read))))"
        for i in range(count)
    ]
    source = f"(define (f n) {' '.join(states)} (s0 n))"
    text = after("environments", source, disable=frozenset(["cp0", "inline", "specialize"]))
    assert ("call s" not in text) == merged


# normalize


def test_a_long_table_keeps_few_values_live():
    items = " ".join(f"(next! {i})" for i in range(100))
    assert "reverse(" in after("environments", f"(define (f next!) (list {items}))")
    expected = " ".join(str(sum(range(i + 1))) for i in range(100))
    check_expressions(
        [(f"(list {items})", f"({expected})"), (f"(vector {items})", f"#({expected})")],
        "(define sum 0) (define (next! i) (set! sum (if (= i 0) 0 (+ sum i))) sum)",
    )


# escapes


def test_an_early_exit_captures_nothing():
    source = "(define (f l) (call/cc (lambda (k) (for-each (lambda (x) (if x (k x))) l) 0)))"
    assert "%call/cc" not in after("environments", source)


def test_a_continuation_that_leaves_its_receiver_is_captured():
    assert "%call/cc" in after("environments", "(define (f g) (call/cc (lambda (k) (g k) 0)))")


def test_a_continuation_that_a_recursion_throws_to_only_escapes():
    walk = "(let walk ((t t)) (if (pair? t) (cons (walk (car t)) (walk (cdr t))) {}))"
    source = f"(define (f t) (call/cc (lambda (k) {walk})))"
    assert "%call/ec" in after("environments", source.format("(k t)"))
    assert "%call/cc" in after("environments", source.format("(lambda () (k t))"))


# variables and results

KEEPS_CONTINUATION = "((read) (lambda () (call/cc (lambda (k) k))))"
SUM = "(define (f l g) (let ((s '())) (do ((l l (cdr l))) ((null? l) s) (set! s (cons (g l) s)))))"


def test_a_private_assigned_variable_has_no_box():
    assert "%box" in after("environments", SUM)
    assert "box" not in after("variables", SUM)


@pytest.mark.parametrize(
    "source",
    [
        f"{SUM} {KEEPS_CONTINUATION}",
        "(define (f g) (let ((s 0)) (g (lambda () (set! s 1))) s))",
    ],
    ids=["a continuation could tell", "a closure could tell"],
)
def test_a_box_stays_where_it_can_be_seen(source):
    assert "%box" in after("variables", source)


HALVES = """(define (halves l)
              (if (null? l) (values l l)
                  (let-values (((a b) (halves (cdr l)))) (values (cons (car l) b) a))))"""


def test_a_known_function_returns_several_values_in_no_object():
    source = f"{HALVES} (define (f l) (let-values (((a b) (halves l))) (cons a b)))"
    assert "%values" not in after("results", source, "halves") + after("results", source)


def test_an_escaping_function_packs_its_values():
    source = f"{HALVES} (define f halves)"
    assert "%values" in after(
        "results", source, "halves", disable=frozenset(["specialize", "lift"])
    )


# lists and leaves

COPY = "(define (f l g) (if (pair? l) (cons (g (car l)) (f (cdr l) g)) l))"


def test_a_list_is_built_in_a_loop():
    assert "call f(" not in after("lists", COPY)


def test_a_list_is_not_built_in_place_if_a_continuation_could_tell():
    assert "call f(" in after("lists", f"{COPY} {KEEPS_CONTINUATION}")


@pytest.mark.parametrize(
    "elsewhere",
    ["(write (call/cc (lambda (k) k)))", "((read) (lambda (g) (guard (e (#t e)) (g))))"],
    ids=["no procedure captures", "a guard only escapes"],
)
def test_a_capture_that_no_call_can_reach_is_no_obstacle(elsewhere):
    assert "call f(" not in after("lists", f"{COPY} {elsewhere}")
    assert "box" not in after("variables", f"{SUM} {elsewhere}")


def test_a_modules_unknown_calls_may_capture():
    assert "call f(" in after("lists", COPY, module=True)


def test_a_guard_returns_twice_if_a_handler_within_it_is_reentered():
    result = run_scheme(
        """(define again #f)
           (define (visit n)
             (guard (e (#t e))
               (with-exception-handler
                 (lambda (e) (raise (call/cc (lambda (k) (set! again k) 'first))))
                 (lambda () (if (= n 2) (car n) n)))))
           (define (make n) (if (= n 0) '() (let ((x (visit n))) (cons x (make (- n 1))))))
           (define results '())
           (let ((made (make (read)))) (set! results (cons made results)))
           (if (null? (cdr results)) (again 'second) (write results))""",
        stdin="3",
    )
    assert result.stdout == "((3 second 1) (3 first 1))"


def test_a_branching_recursion_tests_its_base_case_before_each_call():
    source = "(define (f t) (if (pair? t) (+ (f (car t)) (f (cdr t))) 1))"
    assert after("leaves", source).count("if pair?") == 3


def test_a_base_case_with_an_effect_is_not_copied():
    source = "(define (f t) (write t) (if (pair? t) (+ (f (car t)) (f (cdr t))) 1))"
    assert after("leaves", source).count("write") == 1


# closure-calls

CHOICES = """(define choices (vector car (let ((n (read))) (lambda (x) (cons n x))) {}))
             (define (f i x) (list ((vector-ref choices i) x)))"""


@pytest.mark.parametrize(
    ("third", "is_inlined"),
    [
        ("(lambda (x) x)", True),
        ("(case-lambda (() 0) ((x) x))", True),
        ("(lambda (x y) x)", False),
        ("(case-lambda (all all) ((x) x))", False),
        ("(lambda (x) (x))", False),
        ("(read)", False),
    ],
)
def test_a_closure_call_is_inlined_only_if_all_its_callees_can_be(third, is_inlined):
    text = after("closure-calls", CHOICES.format(third))
    assert (text.count("%has-code?"), "call " in text) == ((2, False) if is_inlined else (0, True))


def test_inlined_closures_give_their_own_results_and_errors():
    source = CHOICES.format("(lambda (x) (values x))")
    uses = "(do ((i 0 (+ i 1))) ((= i 3)) (write (f i '(1)))) (write (f (read) 5))"
    result = run_scheme(f"{source}\n{uses}", stdin="7 0")
    assert result.stdout == "(1)((7 1))((1))"
    assert "car: not a pair" in result.stderr and ":2:" in result.stderr


# numbers


def test_a_flonum_loop_tests_and_unboxes_on_the_way_in():
    source = "(define (f x n) (let loop ((x x)) (if (< x n) (loop (+ (* x 1.5) 1.0)) x)))"
    body = loop_body(after("numbers", source + " (write (f 1.0 9.0))"))
    assert "x" in body and ": double" in body and "%fl-multiply" in body
    assert "%flonum" not in body


def test_a_flonum_sum_that_starts_at_an_exact_zero_stays_raw():
    source = "(define (f x n) (do ((i 0 (+ i 1)) (s 0 (+ s (* 1.5 i)))) ((= i n) s)))"
    assert re.search(r"loop do\(.*s\S*: double\)", after("numbers", source))


def test_a_check_in_a_loops_first_turn_does_not_cover_the_next():
    """The fast version of these loops is entered only from the generic one."""
    prelude = """
        (define-record-type link (make-link weight next) link? (weight weight) (next next))
        (define (given text) (read (open-input-string text)))
        (define (links) (if (given "#t") (make-link 1.0 (make-link 1.0 (given "5"))) '()))"""
    over_vector = """(let ((v (make-vector (given "3") 1.0)) (n (given "9")))
                       (do ((i 0 (+ i 1)) (s 0 {})) ((= i n) s)))"""
    over_links = "(do ((l (links) (next l)) (s 0 {})) ((null? l) s))"
    loops = [
        loop.format(step.format(item))
        for loop, item in ((over_vector, "(vector-ref v i)"), (over_links, "(weight l)"))
        for step in ("(+ s {})", "(if (< {} 2.0) 1.5 (+ s 2.5))")
    ]
    check_expressions([(loop, "error") for loop in loops], prelude)


def test_a_flonum_loop_that_starts_from_input_allocates_nothing():
    # Most of these values are too small to be immediate, so boxing any would show.
    result = run_scheme(
        """(import (scheme base) (scheme read) (scheme write) (schemeopt primitives))
           (define (decay x n) (if (= n 0) x (decay (* x 0.9999) (- n 1))))
           (let* ((x (read)) (n (read)) (before (%allocated-bytes)) (y (decay x n)))
             (write (list (< 0 y 1e-60) (< (- (%allocated-bytes) before) 100))))""",
        stdin="1e-30 1000000",
    )
    assert result.stdout == "(#t #t)"


PRELUDE = """
(define (opaque x) (read (open-input-string (number->string x))))
(define (sum-to start step n) (do ((i 0 (+ i 1)) (s start (+ s step))) ((>= i n) s)))
(define (power base n) (let loop ((n n) (p 1)) (if (= n 0) p (loop (- n 1) (* p base)))))
(define (halve x n) (if (> n 0) (halve (* x 0.5) (- n 1)) x))
(define (fib n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))
(define (deep-sum x n) (if (= n 0) 0.0 (let ((y (* x 1e-30))) (+ (deep-sum x (- n 1)) y))))
(define (keep-odd l) (cond ((null? l) l) ((odd? (car l)) (cons (car l) (keep-odd (cdr l))))
                           (else (keep-odd (cdr l)))))
(define (iota-from i n) (if (= i n) '() (cons i (cons i (iota-from (+ i 1) n)))))
(define (ten a b c d e f g h i j) (if (> a 0.0) (ten (- a 1.0) c d e f g h i j (+ b 1.0)) j))
"""
WRONG_GUESSES = [
    ("(sum-to (opaque 1152921504606846970) (opaque 2) 5)", "1152921504606846980"),
    ("(sum-to (opaque 1152921504606846980) (opaque -2) 5)", "1152921504606846970"),
    ("(sum-to (opaque 0) (opaque 0.5) (opaque 5/2))", "1.5"),
    ("(sum-to (opaque 1/3) (opaque 1/3) (opaque 2.0))", "1"),
    ("(sum-to 'zero-trips 'unused (opaque 0))", "zero-trips"),
    ("(sum-to 'a 1 (opaque 1))", "error"),
    ("(power (opaque 10) 25)", "10000000000000000000000000"),
    ("(power (opaque 1.5) 2)", "2.25"),
    ("(map (lambda (x) (halve (opaque x) 2)) '(8 8.0 1/2 1e300 -0.0))",
     "(2.0 2.0 0.125 2.5e+299 -0.0)"),
    ("(halve (opaque 8) 0)", "8"),
    ("(list (fib (opaque 10)) (fib (opaque 10.0)) (fib (opaque 7/2)))", "(55 55.0 7/2)"),
    ("(< 0.99e-24 (deep-sum (inexact (opaque 1)) 1000000) 1.01e-24)", "#t"),
    ("(length (keep-odd (iota-from 0 (opaque 1000000))))", "1000000"),
    ("(ten (inexact (opaque 10)) 1. 2. 3. 4. 5. 6. 7. 8. 9.)", "3.0"),
    ("(let ((x (* 1.0 (opaque -4)))) (list (sqrt x) (exact x) (exact (/ x 8))))",
     "(0.0+2.0i -4 -1/2)"),
    ("(< (opaque 9007199254740992.0) 9007199254740993)", "#t"),
    ("(let ((n (opaque -7))) (list (quotient n 2) (modulo n -2) (floor-quotient n 2)))",
     "(-3 -1 -4)"),
    ("(let ((n (opaque -1152921504606846976))) (= (- n) (abs n) (quotient n -1)))", "#t"),
]  # fmt: skip


@pytest.mark.parametrize("flags", [(), ("--disable", "types"), ("-O0",)], ids=str)
def test_a_wrong_guess_changes_no_result(flags):
    check_expressions(WRONG_GUESSES, PRELUDE, flags)


# cps and outline


def test_case_is_a_switch_that_tells_types_apart():
    source = """(define (f x) (case x ((a b c d e f g h i j k l) 1) ((m) 2)
                                      ((#\\a #\\b #\\c #\\d) 3)
                                      ((-2 -1 0 1 2) 4) ((n o p n) 5) (else 6)))"""
    shown = show_after("c", Source(Path("test.scm"), f"{source} (raise f)"), Build())
    assert re.findall(r"switch \(scm_(\w+)_key", shown) == ["symbol", "char", "fixnum"]
    values = "'(a l m #\\c #\\x0 -2 0 2 3 97 n p q 0.0 () #f)"
    check_expressions([(f"(map f {values})", "(1 1 2 3 6 4 4 4 6 6 5 5 6 6 6 6)")], source)


def test_a_very_large_function_is_cut():
    source = f"(define (f g) {'(g 1) (write g) ' * 500})"
    shown = show_after("outline", Source(Path("test.scm"), f"{source} (raise f)"), Build())
    assert len(re.findall(r"^known-tail function f", shown, re.M)) >= 3
