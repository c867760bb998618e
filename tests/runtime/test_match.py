"""(schemeopt match): its patterns, its forms, its errors, and the code that it leaves."""

from pathlib import Path

import pytest
from library_checks import BLAMED, blames, results

from schemeopt.base.options import Build
from schemeopt.base.source import CompileError, Source
from schemeopt.pipeline import run_passes, show_after

from support import check_expressions, run_scheme

PRELUDE = f"""
(define-library (shapes)
  (export circle make-circle)
  (import (scheme base))
  (begin (define-record-type circle (make-circle radius) circle? (radius radius))))
(import (scheme base) (scheme write) (schemeopt match) (rename (shapes) (circle round-thing)))
{BLAMED}
(define-record-type <point> (point x y) point? (x x-of) (y y-of set-y!))
(define-syntax try
  (syntax-rules () ((_ value pattern result) (match value (pattern result) (other 'no)))))
(define ring (let ((items (list 1 2))) (set-cdr! (cdr items) items) items))
(define (local-type)
  (define-record-type cell (make-cell item) cell? (item item))
  (cons (make-cell 1) (match-lambda (($ cell item) item) (_ 'no))))
"""

CHECKS = r"""
(map (match-lambda (1 'one) (1.0 'real) ("a" 'text) (#\a 'char) (#f 'false) ('a 'name) (() 'none)
  ('(1 #(2)) 'datum) (_ 'other)) (list 1 1.0 (string #\a) #\a #f 'a '() '(1 #(2)) 2))
  => (one real text char false name none datum other)
(list (try '(1 2 . 3) (a b . c) (list c b a)) (try '(1) (a b) a) (try '(1 2) (a) a))
  => ((3 2 1) no no)
(list (try '((1) (1)) (x x) x) (try '(1 2) (x x) x)) => ((1) no)
(list (try '(1 2 3) (a b ...) b) (try '(1 2 3) (a ... b c) a) (try '(1) (a ... b c) a))
  => ((2 3) (1) no)
(list (try '(1 2 . 3) (a ...) a) (try '(1 2 . 3) (a ... . b) (list a b))) => (no ((1 2) 3))
(try '((a 1 2) (b)) ((name part ___) ...) (list name part)) => ((a b) ((1 2) ()))
(list (try '() (a ..1) a) (try '(1) (a ..1) a) (try '(1 2) (a =.. 2) a) (try '(1 2) (a ..= 1) a))
  => (no (1) (1 2) no)
(map (lambda (items) (try items (a *.. 1 2) a)) '(() (1) (1 2) (1 2 3))) => (no (1) (1 2) no)
(list (try ring (a ...) 'yes) (try ring ((? number?) ... b) 'yes)) => (no no)
(list (try #(1 2) #(a b) b) (try #(1 2) #(a) a) (try #(1 2 3 4) #(a b ... c) (list a b c)))
  => (2 no (1 (2 3) 4))
(list (try 3 (? odd? n) n) (try 2 (? odd?) 'yes) (try '(1 2) (= length n) n)) => (3 no 2)
(try '(1 2) (low (? (lambda (high) (> high low)) high)) high) => 2
(try '(1 2) (and whole (a . _)) (list whole a)) => ((1 2) 1)
(map (lambda (e) (try e (or ('a x) (x 'b) ('c _)) x)) '((a 1) (2 b) (c 3) (d 4))) => (1 2 #f no)
(map (lambda (e) (try e (not 1 2) 'yes)) '(1 2 3)) => (no no yes)
(list (try '(f 1 2) `(f ,a ,b) (+ a b)) (try '(f 1 2 g) `(f ,@a g) a) (try #(f 1) `#(f ,a) a))
  => (3 (1 2) 1)
(try '(let ((a 1) (b 2))) `(let ((,names ,_) ...)) names) => (a b)
(try '(a (b 1) (c (d 2))) (path *** 2) path) => (a c d)
(let ((pair (cons 1 2))) (match pair (((set! put) . (get! get)) (put (get)))) pair) => (2 . 2)
(list (try (point 1 2) ($ <point> a b) (list a b)) (try (point 1 2) (struct <point> a) a)
  (try 5 ($ <point>) 'yes) (try (make-circle 1) ($ <point>) 'yes)) => ((1 2) 1 no no)
(list (try (point 1 2) (@ <point> (y b)) b) (try (point 1 2) (object <point> (x 3)) 'yes)) => (2 no)
(try (make-circle 7) ($ round-thing r) r) => 7
(let ((p (point 1 2))) (match p (($ <point> _ (set! put)) (put 9))) (y-of p)) => 9
(let ((one (local-type)) (other (local-type)))
  (list ((cdr one) (car one)) ((cdr one) (car other)))) => (1 no)
(match 3 (n (=> next) (if (even? n) 'even (next))) (_ 'odd)) => odd
(let ((count 0)) (match (begin (set! count (+ count 1)) 5) (1 1) (2 2) (_ count))) => 1
(let ((value 1) (fail 2) (v 3) (car 4)) (match '(5) (() 0) ((x) (list value fail v car x))))
  => (1 2 3 4 5)
(let ((x 'outer)) (match '(1 2) ((x) x) (_ x))) => outer
(match 1 (x (define y 2) (+ x y))) => 3
((match-lambda* ((a) a) ((a b) (+ a b))) 1 2) => 3
(let ((a 1)) (match-let (((a) '(2)) (#(b) (vector a))) (list a b))) => (2 1)
(match-let* (((a) '(2)) (#(b) (vector a))) (list a b)) => (2 2)
(match-let sum (((a . rest) '(1 2 3)) (n 0)) (if (null? rest) (+ a n) (sum rest (+ a n)))) => 6
(match-letrec (((ping pong) (list (lambda () (pong)) (lambda () 'done)))) (ping)) => done
(let loop ((n 1000000)) (match n (0 'done) (_ (loop (- n 1))))) => done
"""

FAILURES = """
(match 1 (2 'two))
(match-let (((a) 1)) a)
(match-let* (((a) 1)) a)
(match-letrec (((a) 1)) a)
"""


def test_patterns_and_forms():
    # The arrow of a clause is not the table's.
    checks = results(CHECKS.replace("(=> ", "(=>\t"))
    check_expressions(checks + blames(FAILURES), PRELUDE)


def test_a_failure_names_the_value_and_the_users_procedure():
    result = run_scheme(
        "(define (f e)\n  (match e ((a) a) (1 2)))\n(display (f (read)))", stdin="z"
    )
    assert result.stderr.splitlines()[:2] == [
        "program.scm:2:3: match: no pattern matches: z",
        "  program.scm:2:3: in f",
    ]


MALFORMED = {
    "((a ... b ...) 1)": "a list in a pattern may have only one repetition",
    "((... a) 1)": "in a pattern, ... must follow what it repeats",
    "((a b))": "a clause of match needs a pattern and a body: ((a b))",
    "((?) 1)": "malformed pattern: (?) should be (? predicate pattern ...)",
    "((,a) 1)": "this pattern is outside any quasiquote: (unquote a)",
    "(($ point a b) 1)": "this pattern has more fields than `point`",
    "(($ car a) 1)": "`car` is not the name of a record type",
    "((@ point (z a)) 1)": "`z` is not a field of `point`",
    "(($ point (set! a)) 1)": "the field `x` has no modifier, and cannot be set",
}


def test_one_build_reports_each_malformed_match_and_names_no_helper():
    text = "(define-record-type point (make x) point? (x x))"
    text += "".join(f"\n(match 1 (0 0) {clause})" for clause in MALFORMED)
    with pytest.raises(CompileError) as caught:
        run_passes(Source(Path("p.scm"), text), Build(), "expand")
    errors = [caught.value, *caught.value.others]
    assert [error.cause for error in errors] == list(MALFORMED.values())
    macros = {note for error in errors for note in error.notes if "the macro" in note}
    assert macros == {"in the expansion of the macro `match`"}


def test_the_code_is_plain_tests():
    text = """(define (f e)
                (match e (('add a b) (+ a b)) (('neg (? number? a)) (- a)) (#(a 1) a) (_ 0)))
              (write (f (read)))"""
    code = show_after("closure", Source(Path("p.scm"), text), Build())
    assert "eq?(" in code
    for cost in "equal?", "cons(", "closure", "call ", "check pair?":
        assert cost not in code
