"""Rows: the numeric tower, and the generator behind SRFI 27.

Arithmetic on an exact and an inexact operand first rounds the exact one to a double, zero
included. Comparisons are exact.
"""

import math
import operator

from schemeopt.primitives import numbers_folding as folding
from schemeopt.primitives.machine import type_predicate
from schemeopt.primitives.numbers_folding import Folder
from schemeopt.primitives.row import Chain, Flag, Primitive
from schemeopt.primitives.types import (
    ANY,
    BOOLEAN,
    BYTEVECTOR,
    COMPNUM,
    EXACT_INTEGER,
    FALSE,
    FIXNUM,
    FLONUM,
    NUMBER,
    REAL,
    STRING,
    UNSPECIFIED,
    VALUES,
    Type,
)

INTEGER = EXACT_INTEGER | FLONUM
EXACT = NUMBER & ~FLONUM
INEXACT = FLONUM | COMPNUM

ARITHMETIC = Flag.PURE | Flag.OPAQUE
TEST = ARITHMETIC | Flag.NO_ALLOCATION


def _function(
    name: str, params: tuple[Type, ...], result: Type, c_name: str, fold: Folder | None = None
) -> Primitive:
    return Primitive(name, params, result, ARITHMETIC, c_name=c_name, fold=fold)


def _test(name: str, param: Type, c_name: str, fold: Folder) -> Primitive:
    flags = Flag.PREDICATE if param == ANY else TEST
    return Primitive(name, (param,), BOOLEAN, flags, c_name=c_name, fold=fold)


def _chain(
    name: str, least: int, type_: Type, c_name: str, unary: str | None, fold: Folder
) -> Primitive:
    return Primitive(name, (type_,) * least, type_, ARITHMETIC, rest=type_, c_name=c_name,
                     library="numbers", chain=Chain.LEFT, unary=unary, fold=fold)  # fmt: skip


def _comparison(name: str, type_: Type, c_name: str, fold: Folder) -> Primitive:
    return Primitive(name, (type_,), BOOLEAN, TEST, rest=type_, c_name=c_name,
                     library="numbers", chain=Chain.PAIRWISE, fold=fold)  # fmt: skip


def _division(name: str, c_name: str, operation: Folder) -> Primitive:
    return _function(name, (INTEGER, INTEGER), INTEGER, c_name, operation)


def _two_results(name: str, *params: Type) -> Primitive:
    return Primitive(name, params, VALUES, ARITHMETIC, library="numbers")


_QUOTIENT = folding.on_integers(folding.quotient)
_REMAINDER = folding.on_integers(folding.remainder)
_MODULO = folding.on_integers(operator.mod)

_PREDICATES = (
    type_predicate("number?", NUMBER, "scm_is_number"),
    type_predicate("complex?", NUMBER, "scm_is_number"),
    type_predicate("real?", REAL, "scm_is_real"),
    type_predicate("exact-integer?", EXACT_INTEGER, "scm_is_exact_integer"),
    _test("rational?", ANY, "scm_is_rational", folding.is_rational),
    _test("integer?", ANY, "scm_is_integer", folding.is_integer),
    _test("exact?", NUMBER, "scm_is_exact", folding.is_exact),
    _test("inexact?", NUMBER, "scm_is_inexact", lambda z: not folding.is_exact(z)),
    _test("nan?", NUMBER, "scm_is_nan", lambda z: folding.has_part(math.isnan, z)),
    _test("infinite?", NUMBER, "scm_is_infinite", lambda z: folding.has_part(math.isinf, z)),
    _test("finite?", NUMBER, "scm_is_finite",
          lambda z: not folding.has_part(lambda part: not math.isfinite(part), z)),
    _test("zero?", NUMBER, "scm_is_zero", lambda z: folding.equal(z, 0)),
    _test("positive?", REAL, "scm_is_positive", lambda x: x > 0),
    _test("negative?", REAL, "scm_is_negative", lambda x: x < 0),
    _test("even?", INTEGER, "scm_is_even", lambda n: folding.integer(n) % 2 == 0),
    _test("odd?", INTEGER, "scm_is_odd", lambda n: folding.integer(n) % 2 == 1),
    _comparison("=", NUMBER, "scm_numbers_equal", folding.equal),
    _comparison("<", REAL, "scm_less", folding.ordered(operator.lt)),
    _comparison(">", REAL, "scm_greater", folding.ordered(operator.gt)),
    _comparison("<=", REAL, "scm_less_or_equal", folding.ordered(operator.le)),
    _comparison(">=", REAL, "scm_greater_or_equal", folding.ordered(operator.ge)),
)  # fmt: skip

_ARITHMETIC = (
    _chain("+", 0, NUMBER, "scm_add", "%number", folding.chain(operator.add, 0)),
    _chain("*", 0, NUMBER, "scm_multiply", "%number", folding.chain(operator.mul, 1)),
    _chain("-", 1, NUMBER, "scm_subtract", "%negate", folding.subtract),
    _chain("/", 1, NUMBER, "scm_divide", "%reciprocal", folding.divide),
    _chain("min", 1, REAL, "scm_min", None, folding.chain(folding.least)),
    _chain("max", 1, REAL, "scm_max", None, folding.chain(folding.greatest)),
    # (%number z) is z, checked.
    _function("%number", (NUMBER,), NUMBER, "scm_check_number", lambda z: z),
    _function("%negate", (NUMBER,), NUMBER, "scm_negate", folding.negate),
    _function("%reciprocal", (NUMBER,), NUMBER, "scm_reciprocal", folding.divide),
    _function("abs", (REAL,), REAL, "scm_abs", folding.magnitude),
    _function("square", (NUMBER,), NUMBER, "scm_square", folding.square),
    _function("exact", (NUMBER,), EXACT, "scm_exact", folding.exact),
    _function("inexact", (NUMBER,), INEXACT, "scm_inexact", folding.inexact),
)

_INTEGERS = (
    _division("quotient", "scm_quotient", _QUOTIENT),
    _division("remainder", "scm_remainder", _REMAINDER),
    _division("modulo", "scm_modulo", _MODULO),
    _division("truncate-quotient", "scm_quotient", _QUOTIENT),
    _division("truncate-remainder", "scm_remainder", _REMAINDER),
    _division("floor-quotient", "scm_floor_quotient", folding.on_integers(operator.floordiv)),
    _division("floor-remainder", "scm_modulo", _MODULO),
    _two_results("floor/", INTEGER, INTEGER),
    _two_results("truncate/", INTEGER, INTEGER),
    _two_results("exact-integer-sqrt", EXACT_INTEGER),
    _function("%integer-sqrt", (EXACT_INTEGER,), EXACT_INTEGER, "scm_integer_sqrt",
              folding.integer_sqrt),
    _chain("gcd", 0, INTEGER, "scm_gcd", None, folding.integer_chain(math.gcd)),
    _chain("lcm", 0, INTEGER, "scm_lcm", None, folding.integer_chain(math.lcm)),
    _function("floor", (REAL,), INTEGER, "scm_floor", folding.rounding(math.floor)),
    _function("ceiling", (REAL,), INTEGER, "scm_ceiling", folding.rounding(math.ceil)),
    _function("truncate", (REAL,), INTEGER, "scm_truncate", folding.rounding(math.trunc)),
    _function("round", (REAL,), INTEGER, "scm_round", folding.rounding(round)),
    _function("numerator", (REAL,), INTEGER, "scm_numerator", folding.numerator),
    _function("denominator", (REAL,), INTEGER, "scm_denominator", folding.denominator),
    Primitive("rationalize", (REAL, REAL), REAL, ARITHMETIC, library="numbers"),
)  # fmt: skip

_ELEMENTARY = (
    _function("sqrt", (NUMBER,), NUMBER, "scm_sqrt", folding.sqrt),
    _function("expt", (NUMBER, NUMBER), NUMBER, "scm_expt", folding.expt),
    *(
        _function(name, (NUMBER,), INEXACT, f"scm_{name}", folding.libm(getattr(math, name)))
        for name in ("exp", "sin", "cos", "tan", "asin", "acos")
    ),
    Primitive("log", (NUMBER,), INEXACT, ARITHMETIC, optional=(NUMBER,), c_name="scm_log",
              fold=folding.libm(math.log)),
    Primitive("atan", (NUMBER,), INEXACT, ARITHMETIC, optional=(REAL,), c_name="scm_atan",
              fold=folding.atan),
)  # fmt: skip

_COMPLEX = (
    _function("make-rectangular", (REAL, REAL), NUMBER, "scm_make_rectangular",
              folding.make_rectangular),
    _function("make-polar", (REAL, REAL), NUMBER, "scm_make_polar"),
    _function("real-part", (NUMBER,), REAL, "scm_real_part", folding.real_part),
    _function("imag-part", (NUMBER,), REAL, "scm_imag_part", folding.imag_part),
    _function("magnitude", (NUMBER,), REAL, "scm_magnitude", folding.magnitude),
    _function("angle", (NUMBER,), FIXNUM | FLONUM, "scm_angle"),
)  # fmt: skip

# Not PURE: one makes a mutable string, and the other reads one.
_TEXT = (
    Primitive("number->string", (NUMBER,), STRING, Flag.DISCARD | Flag.OPAQUE,
              optional=(FIXNUM,), c_name="scm_number_to_string"),
    Primitive("string->number", (STRING,), NUMBER | FALSE, Flag.DISCARD | Flag.OPAQUE,
              optional=(FIXNUM,), c_name="scm_string_to_number"),
)  # fmt: skip

# The first argument is the generator's state, of 32 bytes.
_RANDOM = (
    Primitive("%random-integer", (BYTEVECTOR, EXACT_INTEGER), EXACT_INTEGER, Flag.OPAQUE,
              c_name="scm_random_integer"),
    Primitive("%random-real", (BYTEVECTOR,), FLONUM, Flag.OPAQUE, c_name="scm_random_real"),
    # Stirs an integer into the state; #f stands for the system's entropy.
    Primitive("%random-stir!", (BYTEVECTOR, EXACT_INTEGER | FALSE), UNSPECIFIED,
              Flag.OPAQUE | Flag.NO_ALLOCATION, c_name="scm_random_stir"),
)  # fmt: skip

ROWS = (*_PREDICATES, *_ARITHMETIC, *_INTEGERS, *_ELEMENTARY, *_COMPLEX, *_TEXT, *_RANDOM)
