"""Rows: the numeric tower, and the generator behind SRFI 27.

Arithmetic on an exact and an inexact operand first rounds the exact one to a double, zero
included. Comparisons are exact.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, TypedDict, Unpack

from schemeopt.primitives import intervals, kinds
from schemeopt.primitives import numbers_folding as folding
from schemeopt.primitives.intervals import IntervalRule
from schemeopt.primitives.kinds import KindRule, Operands
from schemeopt.primitives.machine import type_predicate
from schemeopt.primitives.numbers_folding import Folder
from schemeopt.primitives.row import Chain, Flag, PartialTest, Primitive, Unboxed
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
    RATNUM,
    REAL,
    STRING,
    UNSPECIFIED,
    VALUES,
    Type,
)
from schemeopt.primitives.unboxed import COPY_DOUBLE, TO_DOUBLE, fixnum, flonum, overflowing

INTEGER = EXACT_INTEGER | FLONUM
# A complex number may be exact or inexact.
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
    tests_partly: PartialTest
    sign: str
    usual_result: Type
    kinds: KindRule
    interval: IntervalRule
    operands: Operands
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


def _sign_test(word: str, sign: str, param: Type, fold: Folder) -> Primitive:
    return _test(f"{word}?", param, f"scm_is_{word}", fold, _TWIN, total_on=param, sign=sign,
                 on_fixnums=fixnum(f"is_{word}", 1, BOOLEAN),
                 on_flonums=flonum(f"is_{word}", 1, BOOLEAN))  # fmt: skip


def _class_test(word: str, fold: Folder) -> Primitive:
    on_flonums = flonum(f"is_{word}", 1, BOOLEAN)
    return _test(f"{word}?", NUMBER, f"scm_is_{word}", fold, on_flonums=on_flonums)


def _parity_test(parity: str, remainder: int) -> Primitive:
    return _test(f"{parity}?", INTEGER, f"scm_is_{parity}",
                 lambda n: folding.integer(n) % 2 == remainder, _TWIN, total_on=EXACT_INTEGER,
                 operands=Operands.INTEGERS,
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
                     relation=name, operands=Operands.ALIKE,
                     on_fixnums=fixnum(unboxed, 2, BOOLEAN),
                     on_flonums=flonum(unboxed, 2, BOOLEAN))  # fmt: skip


def _division(name: str, operation: str, fold: Folder, **facts: Unpack[Facts]) -> Primitive:
    facts["on_fixnums"] = fixnum(operation, 2, guard="can_divide")
    return _function(name, (INTEGER, INTEGER), INTEGER, f"scm_{operation}", fold, _TWIN, **facts)


def _rounding(name: str, operation: Callable[[Any], int]) -> Primitive:
    return _function(name, (REAL,), INTEGER, f"scm_{name}", folding.rounding(operation),
                     kinds=kinds.ROUNDED, interval=intervals.same,
                     on_flonums=flonum(name, 1))  # fmt: skip


def _transcendental(name: str, **facts: Unpack[Facts]) -> Primitive:
    fold = folding.libm(getattr(math, name))
    facts["operands"] = Operands.FLONUMS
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
    _test("rational?", ANY, "scm_is_rational", folding.is_rational,
          tests_partly=PartialTest(REAL, ANY & ~(EXACT_INTEGER | RATNUM))),
    _test("integer?", ANY, "scm_is_integer", folding.is_integer,
          tests_partly=PartialTest(INTEGER, ANY & ~EXACT_INTEGER)),
    _test("exact?", NUMBER, "scm_is_exact", folding.is_exact,
          tests_partly=PartialTest(EXACT, INEXACT)),
    _test("inexact?", NUMBER, "scm_is_inexact", lambda z: not folding.is_exact(z),
          tests_partly=PartialTest(INEXACT, EXACT)),
    _class_test("nan", lambda z: folding.has_part(math.isnan, z)),
    _class_test("infinite", lambda z: folding.has_part(math.isinf, z)),
    _class_test("finite", lambda z: not folding.has_part(lambda part: not math.isfinite(part), z)),
    _sign_test("zero", "=", NUMBER, lambda z: folding.equal(z, 0)),
    _sign_test("positive", ">", REAL, lambda x: x > 0),
    _sign_test("negative", "<", REAL, lambda x: x < 0),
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
           total_on=NUMBER,
           kinds=kinds.SUM, interval=intervals.add, operands=Operands.ALIKE,
           on_fixnums=overflowing("add", 2), on_flonums=flonum("add", 2)),
    _chain("*", 0, NUMBER, "scm_multiply", "%number", folding.chain(operator.mul, 1), _CLOSED,
           total_on=NUMBER, identity=1,
           kinds=kinds.SUM, interval=intervals.multiply, operands=Operands.SCALED,
           on_fixnums=overflowing("multiply", 2), on_flonums=flonum("multiply", 2)),
    _chain("-", 1, NUMBER, "scm_subtract", "%negate", folding.subtract, _CLOSED, total_on=NUMBER,
           kinds=kinds.SUM, interval=intervals.subtract, operands=Operands.ALIKE,
           on_fixnums=overflowing("subtract", 2), on_flonums=flonum("subtract", 2)),
    _chain("/", 1, NUMBER, "scm_divide", "%reciprocal", folding.divide, _TWIN, identity=1,
           kinds=kinds.RATIO, operands=Operands.DIVIDED,
           on_flonums=flonum("divide", 2)),
    _chain("min", 1, REAL, "scm_min", None, folding.chain(folding.least), _CLOSED, total_on=REAL,
           kinds=kinds.EITHER, interval=intervals.least, operands=Operands.ALIKE,
           on_fixnums=fixnum("min", 2), on_flonums=flonum("min", 2)),
    _chain("max", 1, REAL, "scm_max", None, folding.chain(folding.greatest), _CLOSED, total_on=REAL,
           kinds=kinds.EITHER, interval=intervals.greatest, operands=Operands.ALIKE,
           on_fixnums=fixnum("max", 2), on_flonums=flonum("max", 2)),
    # (%number z) is z, checked.
    _function("%number", (NUMBER,), NUMBER, "scm_check_number", lambda z: z,
              kinds=kinds.SAME, interval=intervals.same,
              on_fixnums=fixnum("same", 1), on_flonums=Unboxed(COPY_DOUBLE)),
    _function("%negate", (NUMBER,), NUMBER, "scm_negate", folding.negate, _TWIN,
              kinds=kinds.SIGNED, interval=intervals.negate, operands=Operands.ALIKE,
              on_fixnums=overflowing("negate", 1), on_flonums=flonum("negate", 1)),
    _function("%reciprocal", (NUMBER,), NUMBER, "scm_reciprocal", folding.divide,
              kinds=kinds.RATIO,
              on_flonums=flonum("reciprocal", 1)),
    _function("abs", (REAL,), REAL, "scm_abs", folding.magnitude, _CLOSED, total_on=REAL,
              kinds=kinds.SIGNED, interval=intervals.absolute, operands=Operands.ALIKE,
              on_fixnums=overflowing("abs", 1), on_flonums=flonum("abs", 1)),
    _function("square", (NUMBER,), NUMBER, "scm_square", folding.square, Flag.CLOSED,
              total_on=NUMBER,
              kinds=kinds.SUM, interval=intervals.square, operands=Operands.SCALED,
              on_fixnums=overflowing("square", 1), on_flonums=flonum("square", 1)),
    _function("exact", (NUMBER,), EXACT, "scm_exact", folding.exact,
              kinds=kinds.TO_EXACT, interval=intervals.same,
              on_fixnums=fixnum("same", 1),
              on_flonums=flonum("to_fixnum", 1, FIXNUM, guard="is_fixnum")),
    _function("inexact", (NUMBER,), INEXACT, "scm_inexact", folding.inexact,
              kinds=kinds.TO_FLONUM, operands=Operands.INTEGERS,
              on_fixnums=Unboxed(TO_DOUBLE), on_flonums=Unboxed(COPY_DOUBLE)),
)  # fmt: skip

_INTEGERS = (
    _division("quotient", "quotient", _QUOTIENT,
              kinds=kinds.SUM, interval=intervals.quotient, operands=Operands.INTEGERS),
    _division("remainder", "remainder", _REMAINDER,
              kinds=kinds.REMAINDER, interval=intervals.remainder, operands=Operands.INTEGERS),
    _division("modulo", "modulo", _MODULO,
              kinds=kinds.REMAINDER, interval=intervals.modulo, operands=Operands.INTEGERS),
    _division("truncate-quotient", "quotient", _QUOTIENT,
              kinds=kinds.SUM, interval=intervals.quotient),
    _division("truncate-remainder", "remainder", _REMAINDER,
              kinds=kinds.REMAINDER, interval=intervals.remainder),
    _division("floor-quotient", "floor_quotient", folding.on_integers(operator.floordiv),
              kinds=kinds.SUM, interval=intervals.quotient),
    _division("floor-remainder", "modulo", _MODULO,
              kinds=kinds.REMAINDER, interval=intervals.modulo),
    _two_results("floor/", INTEGER, INTEGER),
    _two_results("truncate/", INTEGER, INTEGER),
    _two_results("exact-integer-sqrt", EXACT_INTEGER),
    _function("%integer-sqrt", (EXACT_INTEGER,), EXACT_INTEGER, "scm_integer_sqrt",
              folding.integer_sqrt),
    _chain("gcd", 0, INTEGER, "scm_gcd", None, folding.integer_chain(math.gcd),
           kinds=kinds.SUM, operands=Operands.INTEGERS),
    _chain("lcm", 0, INTEGER, "scm_lcm", None, folding.integer_chain(math.lcm), kinds=kinds.SUM),
    _rounding("floor", math.floor),
    _rounding("ceiling", math.ceil),
    _rounding("truncate", math.trunc),
    _rounding("round", round),
    _function("numerator", (REAL,), INTEGER, "scm_numerator", folding.numerator, kinds=kinds.SUM),
    _function("denominator", (REAL,), INTEGER, "scm_denominator", folding.denominator,
              kinds=kinds.SUM),
    Primitive("rationalize", (REAL, REAL), REAL, ARITHMETIC, library="numbers"),
)  # fmt: skip

_ELEMENTARY = (
    _function("sqrt", (NUMBER,), NUMBER, "scm_sqrt", folding.sqrt,
              kinds=kinds.ROOT, operands=Operands.FLONUMS,
              on_flonums=flonum("sqrt", 1, guard="is_not_negative")),
    _function("expt", (NUMBER, NUMBER), NUMBER, "scm_expt", folding.expt, kinds=kinds.POWER,
              on_fixnums=fixnum("expt", 2, guard="can_expt"),
              on_flonums=flonum("expt", 2, guard="can_expt")),
    *(_transcendental(name, kinds=kinds.TO_FLONUM, on_flonums=flonum(name, 1))
      for name in ("exp", "sin", "cos", "tan")),
    _transcendental("asin", kinds=kinds.TO_FLONUM_OR_COMPLEX),
    _transcendental("acos", kinds=kinds.TO_FLONUM_OR_COMPLEX),
    Primitive("log", (NUMBER,), INEXACT, ARITHMETIC, optional=(NUMBER,), c_name="scm_log",
              fold=folding.libm(math.log),
              kinds=kinds.TO_FLONUM_OR_COMPLEX, operands=Operands.FLONUMS,
              on_flonums=flonum("log", 1, guard="is_positive")),
    Primitive("atan", (NUMBER,), INEXACT, ARITHMETIC, optional=(REAL,), c_name="scm_atan",
              fold=folding.atan,
              kinds=kinds.TO_FLONUM, operands=Operands.FLONUMS,
              on_flonums=flonum("atan", 1)),
)  # fmt: skip

_COMPLEX = (
    _function("make-rectangular", (REAL, REAL), NUMBER, "scm_make_rectangular",
              folding.make_rectangular, usual_result=COMPNUM),
    _function("make-polar", (REAL, REAL), NUMBER, "scm_make_polar", usual_result=COMPNUM),
    _function("real-part", (NUMBER,), REAL, "scm_real_part", folding.real_part, kinds=kinds.SAME),
    _function("imag-part", (NUMBER,), REAL, "scm_imag_part", folding.imag_part),
    _function("magnitude", (NUMBER,), REAL, "scm_magnitude", folding.magnitude,
              kinds=kinds.MAGNITUDE),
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
