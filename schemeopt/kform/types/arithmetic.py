"""What arithmetic returns for operands of given types: surely, and as a rule."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from functools import cache

from schemeopt.primitives import primitive
from schemeopt.primitives.types import (
    BIGNUM,
    COMPNUM,
    EXACT_INTEGER,
    FIXNUM,
    FLONUM,
    NOTHING,
    NUMBER,
    RATNUM,
    Type,
)

_RATIONAL = EXACT_INTEGER | RATNUM
_KINDS = (FIXNUM, BIGNUM, RATNUM, FLONUM, COMPNUM)


def _sum(*kinds: Type) -> Type:
    if FLONUM in kinds:
        return FLONUM
    return _RATIONAL if RATNUM in kinds else EXACT_INTEGER


def _ratio(*kinds: Type) -> Type:
    return FLONUM if FLONUM in kinds else _RATIONAL


def _either(left: Type, right: Type) -> Type:
    return FLONUM if FLONUM in (left, right) else left | right


def _remainder(dividend: Type, divisor: Type) -> Type:
    return FIXNUM if divisor == FIXNUM and dividend != FLONUM else _sum(dividend, divisor)


def _signed(kind: Type) -> Type:
    # The least fixnum has no opposite among the fixnums.
    return EXACT_INTEGER if kind & EXACT_INTEGER else kind


def _rounded(kind: Type) -> Type:
    return EXACT_INTEGER if kind == RATNUM else kind


def _logical(*kinds: Type) -> Type:
    return EXACT_INTEGER if BIGNUM in kinds else FIXNUM


def _named(rule: Callable[..., Type], names: str) -> dict[str, Callable[..., Type]]:
    return dict.fromkeys(names.split(), rule)


# Each takes one real kind for each operand.
_RULES: dict[str, Callable[..., Type]] = {
    **_named(_sum, "+ - * square quotient truncate-quotient floor-quotient gcd lcm"),
    **_named(_sum, "numerator denominator"),
    **_named(_ratio, "/ %reciprocal"),
    **_named(_either, "min max"),
    **_named(_remainder, "remainder modulo truncate-remainder floor-remainder"),
    **_named(_signed, "%negate abs magnitude"),
    **_named(_rounded, "floor ceiling truncate round"),
    **_named(_logical, "bitwise-and bitwise-ior bitwise-xor bitwise-not"),
    **_named(lambda kind: kind, "%number real-part"),
    **_named(lambda kind: _RATIONAL if kind == FLONUM else kind, "exact"),
    **_named(lambda *kinds: FLONUM, "inexact exp sin cos tan atan"),
    # A negative operand makes these complex.
    **_named(lambda *kinds: FLONUM | COMPNUM, "log asin acos"),
    "sqrt": lambda kind: FLONUM | COMPNUM if kind == FLONUM else NUMBER,
    "expt": lambda base, exponent: NUMBER,
    "arithmetic-shift": lambda number, count: EXACT_INTEGER,
}
ARITHMETIC = frozenset(_RULES)

_ALWAYS_INEXACT = frozenset(("inexact", "exp", "sin", "cos", "tan", "atan", "log", "asin", "acos"))


def result_type(name: str, operand_types: Sequence[Type]) -> Type:
    """Every kind that the row can return. NOTHING means that it surely fails."""
    if name not in _RULES:
        return primitive(name).result
    return _result_type(name, tuple([type_ & NUMBER for type_ in operand_types]))


@cache
def _result_type(name: str, operand_types: tuple[Type, ...]) -> Type:
    row = primitive(name)
    accepted = [
        [kind for kind in _KINDS if kind & type_ & row.param_type(index)]
        for index, type_ in enumerate(operand_types)
    ]
    result = NOTHING
    for kinds in itertools.product(*accepted):
        if COMPNUM not in kinds:
            result |= _RULES[name](*kinds)
        elif FLONUM in kinds and row.chain:
            result |= FLONUM | COMPNUM
        else:
            result |= row.result
    return result


@cache
def usual_result(name: str, hints: tuple[Type, ...]) -> Type:
    """What a row of ARITHMETIC returns if nothing overflows or turns complex.

    A hint of NOTHING is an operand of which nothing is known. Beside a flonum it cannot matter.
    Beside a fixnum it does, so then nothing is known of the result.
    """
    declared = primitive(name).result
    together = NOTHING
    for hint in hints:
        together |= hint
    result = together & COMPNUM & declared
    if name in _ALWAYS_INEXACT:
        return result | FLONUM
    if name == "exact":
        return result | FIXNUM | together & _RATIONAL
    result |= together & FLONUM & declared
    if name == "magnitude" and together & COMPNUM:
        result |= FLONUM
    if all(hint & _RATIONAL for hint in hints):
        result |= together & _RATIONAL & declared or FIXNUM
        if _RULES[name] is _ratio:
            result |= RATNUM
        elif name == "sqrt":
            result |= FLONUM
    return result
