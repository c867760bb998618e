"""What generic arithmetic becomes when its operands are fixnums or flonums (runtime/unboxed.h)."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from schemeopt.primitives import primitive
from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.types import BOOLEAN, DOUBLE, FIXNUM, FLONUM, Type

_EXACT = Flag.PURE | Flag.SIMPLE


class Rule(NamedTuple):
    fast: Primitive
    # Holds of the operands exactly when `fast` gives the right answer.
    guard: Primitive | None = None
    # The guard only rules out overflow, so a result known to be a fixnum needs none.
    overflows: bool = False


def _row(name: str, params: tuple[Type, ...], result: Type) -> Primitive:
    return Primitive(f"%{name.replace('_', '-')}", params, result, _EXACT, c_name=f"scm_{name}")


def _fixnum(name: str, count: int, result: Type = FIXNUM) -> Primitive:
    return _row(f"fx_{name}", (FIXNUM,) * count, result)


def _flonum(name: str, count: int, result: Type = DOUBLE) -> Primitive:
    return _row(f"fl_{name}", (DOUBLE,) * count, result)


def _overflowing(name: str, count: int) -> Rule:
    return Rule(_fixnum(name, count), _fixnum(f"can_{name}", count, BOOLEAN), overflows=True)


UNBOX_FLONUM = _row("flonum_value", (FLONUM,), DOUBLE)
# It allocates for the few flonums that do not fit in a word.
BOX_FLONUM = Primitive(
    "%flonum", (DOUBLE,), FLONUM, Flag.DISCARD | Flag.INFALLIBLE, c_name="scm_flonum"
)
TO_DOUBLE = _row("fx_to_double", (FIXNUM,), DOUBLE)
COPY_DOUBLE = _flonum("same", 1)

_COMPARISONS = {"=": "equal", "<": "less", ">": "greater", "<=": "at_most", ">=": "at_least"}
_SIGN_TESTS = {"zero?": "is_zero", "positive?": "is_positive", "negative?": "is_negative"}
_DIVISIONS = {
    **dict.fromkeys(["quotient", "truncate-quotient"], "quotient"),
    **dict.fromkeys(["remainder", "truncate-remainder"], "remainder"),
    **dict.fromkeys(["modulo", "floor-remainder"], "modulo"),
    "floor-quotient": "floor_quotient",
}
_CAN_DIVIDE = _fixnum("can_divide", 2, BOOLEAN)

# By the generic row's name and its number of operands.
FIXNUM_RULES: dict[tuple[str, int], Rule] = {
    ("+", 2): _overflowing("add", 2),
    ("-", 2): _overflowing("subtract", 2),
    ("*", 2): _overflowing("multiply", 2),
    ("%negate", 1): _overflowing("negate", 1),
    ("abs", 1): _overflowing("abs", 1),
    ("square", 1): _overflowing("square", 1),
    **{(name, 2): Rule(_fixnum(name, 2)) for name in ("min", "max")},
    **{(f"bitwise-{name}", 2): Rule(_fixnum(name, 2)) for name in ("and", "ior", "xor")},
    **{(name, 2): Rule(_fixnum(c_name, 2), _CAN_DIVIDE) for name, c_name in _DIVISIONS.items()},
    **{(name, 2): Rule(_fixnum(c_name, 2, BOOLEAN)) for name, c_name in _COMPARISONS.items()},
    **{(name, 1): Rule(_fixnum(c_name, 1, BOOLEAN)) for name, c_name in _SIGN_TESTS.items()},
    **{(f"{name}?", 1): Rule(_fixnum(f"is_{name}", 1, BOOLEAN)) for name in ("even", "odd")},
    ("inexact", 1): Rule(TO_DOUBLE),
    **{(name, 1): Rule(_fixnum("same", 1)) for name in ("%number", "exact")},
}

_OPERATORS = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide"}
_FUNCTIONS = "abs square exp sin cos tan atan floor ceiling truncate round"
_IS_REAL = _flonum("is_not_negative", 1, BOOLEAN)
_EXACT_FLONUM = Rule(_row("fl_to_fixnum", (DOUBLE,), FIXNUM), _flonum("is_fixnum", 1, BOOLEAN))

FLONUM_RULES: dict[tuple[str, int], Rule] = {
    **{(name, 2): Rule(_flonum(c_name, 2)) for name, c_name in _OPERATORS.items()},
    **{(name, 2): Rule(_flonum(name, 2)) for name in ("min", "max")},
    **{(name, 1): Rule(_flonum(name, 1)) for name in _FUNCTIONS.split()},
    **{(f"%{name}", 1): Rule(_flonum(name, 1)) for name in ("negate", "reciprocal")},
    **{(name, 1): Rule(_flonum(name, 1), _IS_REAL) for name in ("sqrt", "log")},
    **{(name, 2): Rule(_flonum(c_name, 2, BOOLEAN)) for name, c_name in _COMPARISONS.items()},
    **{(name, 1): Rule(_flonum(c_name, 1, BOOLEAN)) for name, c_name in _SIGN_TESTS.items()},
    **{(name, 1): Rule(COPY_DOUBLE) for name in ("%number", "inexact")},
    ("exact", 1): _EXACT_FLONUM,
}

_HAS_SLOW_TWIN = (
    *("+", "-", "*", "%negate", "abs", "min", "max", "even?", "odd?"),
    *("bitwise-and", "bitwise-ior", "bitwise-xor", *_DIVISIONS, *_COMPARISONS, *_SIGN_TESTS),
)
# The same rows without their inline test for fixnums, for code that runs once or rarely.
OUT_OF_LINE: dict[Primitive, Primitive] = {
    row: replace(row, c_name=f"{row.c_name}_slowly") for row in map(primitive, _HAS_SLOW_TWIN)
}
