"""Rows: the numeric tower, and the generator behind SRFI 27.

Arithmetic on an exact and an inexact operand first rounds the exact one to a double, zero
included. Comparisons are exact.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, TypedDict, Unpack

from schemeopt.primitives import numbers_folding as folding
from schemeopt.primitives.machine import type_predicate
from schemeopt.primitives.numbers_folding import Folder
from schemeopt.primitives.row import Chain, Flag, Primitive, Unboxed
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
from schemeopt.primitives.unboxed import COPY_DOUBLE, TO_DOUBLE, fixnum, flonum, overflowing

INTEGER = EXACT_INTEGER | FLONUM
EXACT = NUMBER & ~FLONUM
INEXACT = FLONUM | COMPNUM

ARITHMETIC = Flag.PURE | Flag.OPAQUE
TEST = ARITHMETIC | Flag.NO_ALLOCATION
_TWIN = Flag.HAS_SLOW_TWIN
_CLOSED = Flag.CLOSED | _TWIN


class Facts(TypedDict, total=False):
    """The fields of a row that differ from one operation of a kind to the next."""

    total_on: Type
    identity: int
    on_fixnums: Unboxed
    on_flonums: Unboxed


def _function(
    name: str, params: tuple[Type, ...], result: Type, c_name: str, fold: Folder | None = None,
    flags: Flag = Flag.NONE, **facts: Unpack[Facts],
) -> Primitive:  # fmt: skip
    return Primitive(name, params, result, ARITHMETIC | flags, c_name=c_name, fold=fold, **facts)


def _test(
    name: str, param: Type, c_name: str, fold: Folder, flags: Flag = Flag.NONE,
    **facts: Unpack[Facts],
) -> Primitive:  # fmt: skip
    flags |= Flag.PREDICATE if param == ANY else TEST
    return Primitive(name, (param,), BOOLEAN, flags, c_name=c_name, fold=fold, **facts)


def _sign_test(sign: str, param: Type, fold: Folder) -> Primitive:
    return _test(f"{sign}?", param, f"scm_is_{sign}", fold, _TWIN, total_on=param,
                 on_fixnums=fixnum(f"is_{sign}", 1, BOOLEAN),
                 on_flonums=flonum(f"is_{sign}", 1, BOOLEAN))  # fmt: skip


def _parity_test(parity: str, remainder: int) -> Primitive:
    return _test(f"{parity}?", INTEGER, f"scm_is_{parity}",
                 lambda n: folding.integer(n) % 2 == remainder, _TWIN, total_on=EXACT_INTEGER,
                 on_fixnums=fixnum(f"is_{parity}", 1, BOOLEAN))  # fmt: skip


def _chain(
    name: str, least: int, type_: Type, c_name: str, unary: str | None, fold: Folder,
    flags: Flag = Flag.NONE, **facts: Unpack[Facts],
) -> Primitive:  # fmt: skip
    """An operation on `least` or more operands, taken from the left."""
    return Primitive(name, (type_,) * least, type_, ARITHMETIC | flags, rest=type_, c_name=c_name,
                     library="numbers", chain=Chain.LEFT, unary=unary, fold=fold,
                     **facts)  # fmt: skip


def _comparison(name: str, type_: Type, c_name: str, unboxed: str, fold: Folder) -> Primitive:
    return Primitive(name, (type_,), BOOLEAN, TEST | _TWIN, rest=type_, c_name=c_name,
                     library="numbers", chain=Chain.PAIRWISE, fold=fold, total_on=type_,
                     on_fixnums=fixnum(unboxed, 2, BOOLEAN),
                     on_flonums=flonum(unboxed, 2, BOOLEAN))  # fmt: skip


def _division(name: str, operation: str, fold: Folder) -> Primitive:
    return _function(name, (INTEGER, INTEGER), INTEGER, f"scm_{operation}", fold, _TWIN,
                     on_fixnums=fixnum(operation, 2, guard="can_divide"))  # fmt: skip


def _rounding(name: str, operation: Callable[[Any], int]) -> Primitive:
    fold = folding.rounding(operation)
    return _function(name, (REAL,), INTEGER, f"scm_{name}", fold, on_flonums=flonum(name, 1))


def _transcendental(name: str, **facts: Unpack[Facts]) -> Primitive:
    fold = folding.libm(getattr(math, name))
    return _function(name, (NUMBER,), INEXACT, f"scm_{name}", fold, **facts)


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
    _sign_test("zero", NUMBER, lambda z: folding.equal(z, 0)),
    _sign_test("positive", REAL, lambda x: x > 0),
    _sign_test("negative", REAL, lambda x: x < 0),
    _parity_test("even", 0),
    _parity_test("odd", 1),
    _comparison("=", NUMBER, "scm_numbers_equal", "equal", folding.equal),
    _comparison("<", REAL, "scm_less", "less", folding.ordered(operator.lt)),
    _comparison(">", REAL, "scm_greater", "greater", folding.ordered(operator.gt)),
    _comparison("<=", REAL, "scm_less_or_equal", "at_most", folding.ordered(operator.le)),
    _comparison(">=", REAL, "scm_greater_or_equal", "at_least", folding.ordered(operator.ge)),
)  # fmt: skip

_ARITHMETIC = (
    # 0 is no identity of `+`, since (+ 0 -0.0) is 0.0.
    _chain("+", 0, NUMBER, "scm_add", "%number", folding.chain(operator.add, 0), _CLOSED,
           total_on=NUMBER, on_fixnums=overflowing("add", 2), on_flonums=flonum("add", 2)),
    _chain("*", 0, NUMBER, "scm_multiply", "%number", folding.chain(operator.mul, 1), _CLOSED,
           total_on=NUMBER, identity=1,
           on_fixnums=overflowing("multiply", 2), on_flonums=flonum("multiply", 2)),
    _chain("-", 1, NUMBER, "scm_subtract", "%negate", folding.subtract, _CLOSED, total_on=NUMBER,
           on_fixnums=overflowing("subtract", 2), on_flonums=flonum("subtract", 2)),
    _chain("/", 1, NUMBER, "scm_divide", "%reciprocal", folding.divide, identity=1,
           on_flonums=flonum("divide", 2)),
    _chain("min", 1, REAL, "scm_min", None, folding.chain(folding.least), _CLOSED, total_on=REAL,
           on_fixnums=fixnum("min", 2), on_flonums=flonum("min", 2)),
    _chain("max", 1, REAL, "scm_max", None, folding.chain(folding.greatest), _CLOSED, total_on=REAL,
           on_fixnums=fixnum("max", 2), on_flonums=flonum("max", 2)),
    # (%number z) is z, checked.
    _function("%number", (NUMBER,), NUMBER, "scm_check_number", lambda z: z,
              on_fixnums=fixnum("same", 1), on_flonums=Unboxed(COPY_DOUBLE)),
    _function("%negate", (NUMBER,), NUMBER, "scm_negate", folding.negate, _TWIN,
              on_fixnums=overflowing("negate", 1), on_flonums=flonum("negate", 1)),
    _function("%reciprocal", (NUMBER,), NUMBER, "scm_reciprocal", folding.divide,
              on_flonums=flonum("reciprocal", 1)),
    _function("abs", (REAL,), REAL, "scm_abs", folding.magnitude, _CLOSED, total_on=REAL,
              on_fixnums=overflowing("abs", 1), on_flonums=flonum("abs", 1)),
    _function("square", (NUMBER,), NUMBER, "scm_square", folding.square, Flag.CLOSED,
              total_on=NUMBER, on_fixnums=overflowing("square", 1), on_flonums=flonum("square", 1)),
    _function("exact", (NUMBER,), EXACT, "scm_exact", folding.exact, on_fixnums=fixnum("same", 1),
              on_flonums=flonum("to_fixnum", 1, FIXNUM, guard="is_fixnum")),
    _function("inexact", (NUMBER,), INEXACT, "scm_inexact", folding.inexact,
              on_fixnums=Unboxed(TO_DOUBLE), on_flonums=Unboxed(COPY_DOUBLE)),
)  # fmt: skip

_INTEGERS = (
    _division("quotient", "quotient", _QUOTIENT),
    _division("remainder", "remainder", _REMAINDER),
    _division("modulo", "modulo", _MODULO),
    _division("truncate-quotient", "quotient", _QUOTIENT),
    _division("truncate-remainder", "remainder", _REMAINDER),
    _division("floor-quotient", "floor_quotient", folding.on_integers(operator.floordiv)),
    _division("floor-remainder", "modulo", _MODULO),
    _two_results("floor/", INTEGER, INTEGER),
    _two_results("truncate/", INTEGER, INTEGER),
    _two_results("exact-integer-sqrt", EXACT_INTEGER),
    _function("%integer-sqrt", (EXACT_INTEGER,), EXACT_INTEGER, "scm_integer_sqrt",
              folding.integer_sqrt),
    _chain("gcd", 0, INTEGER, "scm_gcd", None, folding.integer_chain(math.gcd)),
    _chain("lcm", 0, INTEGER, "scm_lcm", None, folding.integer_chain(math.lcm)),
    _rounding("floor", math.floor),
    _rounding("ceiling", math.ceil),
    _rounding("truncate", math.trunc),
    _rounding("round", round),
    _function("numerator", (REAL,), INTEGER, "scm_numerator", folding.numerator),
    _function("denominator", (REAL,), INTEGER, "scm_denominator", folding.denominator),
    Primitive("rationalize", (REAL, REAL), REAL, ARITHMETIC, library="numbers"),
)  # fmt: skip

_ELEMENTARY = (
    _function("sqrt", (NUMBER,), NUMBER, "scm_sqrt", folding.sqrt,
              on_flonums=flonum("sqrt", 1, guard="is_not_negative")),
    _function("expt", (NUMBER, NUMBER), NUMBER, "scm_expt", folding.expt),
    *(_transcendental(name, on_flonums=flonum(name, 1)) for name in ("exp", "sin", "cos", "tan")),
    _transcendental("asin"),
    _transcendental("acos"),
    Primitive("log", (NUMBER,), INEXACT, ARITHMETIC, optional=(NUMBER,), c_name="scm_log",
              fold=folding.libm(math.log), on_flonums=flonum("log", 1, guard="is_not_negative")),
    Primitive("atan", (NUMBER,), INEXACT, ARITHMETIC, optional=(REAL,), c_name="scm_atan",
              fold=folding.atan, on_flonums=flonum("atan", 1)),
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
