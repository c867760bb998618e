"""Abstract values. Each stands for a set of Scheme values, and also carries a guess.

An abstract value is one integer, used as a bit set: `|` joins two and `&` narrows one. From the
lowest bit up, it has five parts:

    hints     the kinds of number that are expected here, and OTHER_HINT if other values are
    bands     the ranges of the exact integers: see bands.py
    kinds     every other kind. For a kind of object, such as PAIR, the bit means an unknown object
    signs     whether its flonums or ratnums may be below zero, or minus zero: see signs.py
    objects   a bit for each abstract object that the analysis follows: see graph.py

The last four parts err by holding too much: whatever a run can produce is in the set. Hints
promise nothing either way, and add nothing to the set. So a value is empty exactly if it is
`<= HINTS`. Otherwise it is called inhabited.
"""

from __future__ import annotations

import math
from functools import cache
from typing import TypeAlias

from schemeopt.base.datum import Datum
from schemeopt.kform.types import bands
from schemeopt.primitives import types
from schemeopt.primitives.types import BIGNUM, EXACT_INTEGER, FIXNUM, FLONUM, NUMBER, RATNUM, Type

Value: TypeAlias = int

# The kinds of number are the lowest bits of a Type, so each is also its own hint.
OTHER_HINT = NUMBER + 1
HINTS = NUMBER | OTHER_HINT
_BANDS_AT = HINTS.bit_length()
_KINDS_AT = _BANDS_AT + bands.COUNT
_SIGNS_AT = _KINDS_AT + len(types.KIND_NAMES)
# Each sign belongs to one kind, so that narrowing a kind away leaves nothing of it.
_NEGATIVE_RATNUM, _NEGATIVE_FLONUM, MINUS_ZERO = 1 << _SIGNS_AT, 2 << _SIGNS_AT, 4 << _SIGNS_AT
BELOW_ZERO = _NEGATIVE_RATNUM | _NEGATIVE_FLONUM
OBJECTS_AT = _SIGNS_AT + 3
# Every part but the objects.
PLAIN = (1 << OBJECTS_AT) - 1


def of_bands(members: bands.Bands) -> Value:
    return members << _BANDS_AT


def bands_of(value: Value) -> bands.Bands:
    return (value & PLAIN) >> _BANDS_AT & bands.ALL


@cache
def of_type(type_: Type) -> Value:
    """Any value of the type, with no hint."""
    members = (bands.FIXNUMS if type_ & FIXNUM else 0) | (bands.BIGNUMS if type_ & BIGNUM else 0)
    signs = _NEGATIVE_RATNUM if type_ & RATNUM else 0
    signs |= _NEGATIVE_FLONUM | MINUS_ZERO if type_ & FLONUM else 0
    return of_bands(members) | (type_ & ~EXACT_INTEGER) << _KINDS_AT | signs


def hint_for(type_: Type) -> Value:
    return type_ & NUMBER | (OTHER_HINT if type_ & ~NUMBER else 0)


def number_hint(value: Value) -> Type:
    """The kinds of number that are expected, or NOTHING if there is no evidence."""
    return value & NUMBER


def of_range(low: int, high: int) -> Value:
    """Any exact integer from `low` to `high`, with a fixnum as the hint."""
    return of_bands(bands.covering(low, high)) | FIXNUM


def of_atom(datum: Datum) -> Value:
    """A constant that the analysis does not follow as an object, with its kind as the hint."""
    type_ = types.type_of(datum)
    if type_ & EXACT_INTEGER:
        assert isinstance(datum, int)
        return of_bands(bands.covering(datum, datum)) | type_
    if isinstance(datum, float) and math.copysign(1, datum) > 0:
        return of_type(FLONUM) & ~(BELOW_ZERO | MINUS_ZERO) | FLONUM
    return of_type(type_) | hint_for(type_)


def plain_type(value: Value) -> Type:
    """The kinds in a value, leaving out the objects that are followed."""
    members = bands_of(value)
    integers = (FIXNUM if members & bands.FIXNUMS else 0) | (
        BIGNUM if members & bands.BIGNUMS else 0
    )
    return integers | (value & PLAIN) >> _KINDS_AT & types.ANY


UNKNOWN = of_type(types.ANY)
# A mask that keeps the numbers of a value, and their hints.
NUMERIC = of_type(NUMBER) | NUMBER
