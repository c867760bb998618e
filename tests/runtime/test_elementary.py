"""Elementary functions at signed zeros, on branch cuts and beyond the doubles; and NaNs."""

import cmath
import itertools
import math
from decimal import Decimal, localcontext
from fractions import Fraction

import pytest
from calculator import call, evaluate, table

from schemeopt.base.datum import Complex, eqv
from schemeopt.primitives import PRIMITIVES
from schemeopt.primitives.row import CannotFold

from support import check_expressions, run_scheme

PARTS = [0.0, -0.0, 0.5, -0.5, 2.0, -2.0, 1e-200, -1e-200, 30.0, -30.0]
HUGE = 10**400
BEYOND = [HUGE, 7 * 10**308, Fraction(HUGE, 3), Fraction(1, HUGE), Fraction(3, 10**315)]


def assert_near(given, expected):
    """Each part is within a few units in its last place, and has the right sign, even if zero."""
    if not isinstance(given, Complex):
        assert not isinstance(expected, complex)
        given = Complex(given, 0.0)
    for part, wanted in (given.real, expected.real), (given.imag, expected.imag):
        assert math.isclose(part, wanted, rel_tol=2e-15, abs_tol=1e-322), (given, expected)
        assert math.copysign(1, part) == math.copysign(1, wanted), (given, expected)


def precisely(function, number):
    with localcontext(prec=60):
        return float(function(Decimal(number.numerator) / number.denominator))


@pytest.mark.parametrize(
    "name", ["exp", "log", "sin", "cos", "tan", "asin", "acos", "atan", "sqrt"]
)
def test_complex_operands_agree_with_cmath(name):
    for real, imag in itertools.product(PARTS, PARTS):
        if name == "log" and real == imag == 0:
            continue
        # R7RS wants a root with no real part to lie on the upper side.
        side = 0.0 if name == "sqrt" and real <= 0 and imag == 0 else imag
        assert_near(call(name, Complex(real, imag)), getattr(cmath, name)(complex(real, side)))


@pytest.mark.parametrize("number", BEYOND, ids=range(len(BEYOND)))
def test_exact_operands_beyond_the_doubles(number):
    logarithm = precisely(Decimal.ln, number)
    assert_near(call("log", number), logarithm)
    assert_near(call("log", -number), complex(logarithm, math.pi))
    assert_near(call("sqrt", 2 * number), precisely(Decimal.sqrt, 2 * number))
    for power in 0.5, -0.25, 0.7, 0.0, 1.0, -1.0, 3.5:
        expected = precisely(lambda base, power=power: base ** Decimal(power), number)
        assert_near(call("expt", number, power), expected)
    assert_near(call("atan", number, -2 * number), math.atan2(1, -2))
    assert_near(call("atan", number, 1e-20), math.atan(precisely(lambda y: y * 10**20, number)))
    assert_near(call("angle", Complex(-number, -number)), math.atan2(-1, -1))
    if number > 1:
        height = logarithm + math.log(2)
        assert_near(call("asin", number), complex(math.pi / 2, -height))
        assert_near(call("asin", Complex(0, number)), complex(0, height))
        assert_near(call("acos", -number), complex(math.pi, -height))


EDGES = """
(log -0.0) => -inf.0+3.141592653589793i
(log 0.0) => -inf.0
(log (- +nan.0)) => +nan.0
(sqrt -0.0) => -0.0
(angle -0.0) => 3.141592653589793
(asin -0.0) => -0.0
(asin 2) => 1.5707963267948966-1.3169578969248166i
(acos -2) => 3.141592653589793-1.3169578969248166i
(real-part (atan -2i)) => -1.5707963267948966
(real-part (atan +2i)) => 1.5707963267948966
(real-part (atan -1/2i)) => 0.0
(atan (expt 10 400) +inf.0) => 0.0
(atan (expt 10 -400) 0.0) => 1.5707963267948966
(atan (expt 2 -1400) (expt 2 -1398)) => 0.24497866312686414
(atan 0 (- (expt 10 -400))) => 3.141592653589793
(expt (expt 10 305) 1.0) => 1.0e+305
(expt (expt 10 400) 0.5) => 1.0e+200
(expt (expt 2 3000) 1/3) => 1.0715086071862673e+301
(expt (- (expt 10 400)) -1.0) => -0.0
(expt (expt 10 400) +nan.0) => +nan.0
(expt 0 (expt 10 -400)) => 0.0
(expt -0.0 -1.0) => -inf.0
(expt -0.0 1/2) => 0.0
(expt -2 +inf.0) => +inf.0
(expt -2 3.0) => -8.0
(imag-part (expt -4 1/2)) => 2.0
(imag-part (expt -1 (+ (expt 10 400) 3/2))) => -1.0
(string->number "#e1e99999999999") => #f
(string->number "#e1+1e-99999999999i") => #f
(string->number "#e1@1e99999999999") => #f
"""


@pytest.mark.parametrize(("expression", "expected"), table(EDGES))
def test_edges_at_run_time(expression, expected):
    assert evaluate(expression) == expected


def test_edges_when_optimized():
    unboxed = "(log (* -1.0 (inexact (string-length (read-string 0)))))"
    check_expressions([*table(EDGES), (unboxed, "-inf.0+3.141592653589793i")])


def test_folding_agrees_at_the_edges():
    reals = [
        0,
        0.0,
        -0.0,
        1,
        -1,
        0.5,
        -3.0,
        3 * 2**1010,
        Fraction(3, 2**1010),
        Fraction(3, 2**1070),
    ]
    calls = [(name, x) for name in ("sqrt", "exp", "log", "sin", "asin", "atan") for x in reals]
    calls += itertools.product(("log", "atan", "expt"), reals, reals)
    folded = 0
    for name, *operands in calls:
        try:
            result = PRIMITIVES[name].fold(*operands)
        except CannotFold:
            continue
        folded += 1
        assert eqv(result, call(name, *operands)), (name, operands)
    assert folded > 150


NANS = """
(import (scheme base) (scheme write) (scheme inexact) (scheme complex) (srfi 4) (srfi 69))
(define a (string->number (string-append "+nan.0" (read-string 0))))
(define b (- a))
(define (long x) (append (make-list 1000 0) (list x)))
(define (finds? same? key other)
  (let ((table (make-hash-table same?)))
    (hash-table-set! table key #t)
    (hash-table-exists? table other)))
"""
SAME = [
    "(eqv? a b)",
    "(eqv? +nan.0 (- +nan.0))",
    "(eqv? (/ 0. 0.) +nan.0)",
    "(eqv? (make-rectangular a 1) (make-rectangular b 1))",
    "(not (or (eqv? a +inf.0) (eqv? a car) (equal? a (list a)) (eqv? 0.0 -0.0)))",
    "(equal? a b)",
    "(equal? (vector (list a)) (vector (list b)))",
    "(equal? (long a) (long b))",
    "(equal? (f64vector 1 a) (f64vector 1 b))",
    "(equal? (f32vector a) (f32vector b))",
    "(not (equal? (f64vector 0.0) (f64vector -0.0)))",
    "(pair? (and (memv a (list 1.0 b)) (member a (list b))))",
    "(pair? (and (assv a (list (list b))) (assoc a (list (list b)))))",
    "(case b ((+nan.0) #t) (else #f))",
    "(finds? eqv? a b)",
    "(finds? equal? a b)",
    "(finds? equal? (list a (f32vector a)) (list b (f32vector b)))",
    "(eqv? (sqrt (make-rectangular -inf.0 a)) (sqrt (make-rectangular -inf.0 b)))",
    "(string=? (number->string a) (number->string b))",
]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_nans_cannot_be_told_apart(level):
    check_expressions([(check, "#t") for check in SAME], NANS, [level])


@pytest.mark.parametrize("status", [2**70 + 3, -(2**70) - 3])
def test_exit_takes_the_low_bits_of_a_bignum(status):
    assert run_scheme("(exit (read))", stdin=str(status)).returncode == status & 255
