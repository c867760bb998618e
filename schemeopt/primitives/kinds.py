"""Which kinds of number arithmetic gives, for the `kinds` and `operands` of a row."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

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


class Operands(Enum):
    """What programs usually give an operation. Type inference guesses from it what a number is."""

    # The operands, and the result if it is a number, are of one kind: (+ x 1) suggests a fixnum.
    ALIKE = auto()
    # Likewise, but a fixnum operand says nothing: (* x 2) is as common for a flonum.
    SCALED = auto()
    # As SCALED, but the result may be of another kind than the operands.
    DIVIDED = auto()
    FLONUMS = auto()
    INTEGERS = auto()


# The kinds that the result can have. Each rule takes one real kind for each operand.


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
    # The opposite of the least fixnum is a bignum, and the other way round.
    return EXACT_INTEGER if kind & EXACT_INTEGER else kind


def _root(kind: Type) -> Type:
    return FLONUM | COMPNUM if kind == FLONUM else NUMBER


# The kinds that the result usually has. Each rule takes the row's declared result, and the kinds
# that each operand usually has, which are NOTHING if there is no evidence.


def _union(hints: Sequence[Type]) -> Type:
    together = NOTHING
    for hint in hints:
        together |= hint
    return together


def _may_all_be_rational(hints: Sequence[Type]) -> bool:
    return all([hint & _RATIONAL for hint in hints])


def _usually_as_operands(declared: Type, hints: Sequence[Type]) -> Type:
    """One flonum or complex operand makes the result so, but a rational result needs them all.

    So with no evidence for x, (+ x 1.0) is usually a flonum, and (+ x 1) has no usual kind.
    """
    kinds = _union(hints) & declared
    rational = (kinds & _RATIONAL or FIXNUM) if _may_all_be_rational(hints) else NOTHING
    return kinds & (FLONUM | COMPNUM) | rational


def _usual_ratio(declared: Type, hints: Sequence[Type]) -> Type:
    fraction = RATNUM if _may_all_be_rational(hints) else NOTHING
    return _usually_as_operands(declared, hints) | fraction


def _usual_root(declared: Type, hints: Sequence[Type]) -> Type:
    irrational = FLONUM if _may_all_be_rational(hints) else NOTHING
    return _usually_as_operands(declared, hints) | irrational


def _usual_magnitude(declared: Type, hints: Sequence[Type]) -> Type:
    of_complex = FLONUM if _union(hints) & COMPNUM else NOTHING
    return _usually_as_operands(declared, hints) | of_complex


def _usually_exact(declared: Type, hints: Sequence[Type]) -> Type:
    return FIXNUM | _union(hints) & declared


def _usually_inexact(declared: Type, hints: Sequence[Type]) -> Type:
    return FLONUM | _union(hints) & COMPNUM


class KindRule(NamedTuple):
    """`possible` must cover every result. `usual` is a guess, which leaves out results that
    overflow and complex results of real operands."""

    possible: Callable[..., Type]
    usual: Callable[[Type, Sequence[Type]], Type] = _usually_as_operands


SAME = KindRule(lambda kind: kind)
SUM = KindRule(_sum)
RATIO = KindRule(_ratio, _usual_ratio)
EITHER = KindRule(_either)
REMAINDER = KindRule(_remainder)
SIGNED = KindRule(_signed)
MAGNITUDE = KindRule(_signed, _usual_magnitude)
ROUNDED = KindRule(lambda kind: EXACT_INTEGER if kind == RATNUM else kind)
LOGICAL = KindRule(lambda *kinds: EXACT_INTEGER if BIGNUM in kinds else FIXNUM)
SHIFTED = KindRule(lambda number, count: EXACT_INTEGER)
ROOT = KindRule(_root, _usual_root)
POWER = KindRule(lambda base, exponent: NUMBER)
TO_EXACT = KindRule(lambda kind: _RATIONAL if kind == FLONUM else kind, _usually_exact)
TO_FLONUM = KindRule(lambda *kinds: FLONUM, _usually_inexact)
# For a function that is complex on some reals, as (log -1) and (asin 2) are.
TO_FLONUM_OR_COMPLEX = KindRule(lambda *kinds: FLONUM | COMPNUM, _usually_inexact)
