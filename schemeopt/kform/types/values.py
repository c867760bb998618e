"""An abstract value is one integer, a set of bits that `|` joins. From the lowest up:

hints     the kinds of number seen to flow here, and OTHER_HINT for any other value
bands     the ranges of exact integers
kinds     every other kind; for a kind of object, any such object that the analysis does not follow
objects   one for each object that it follows: see graph.py

Hints promise nothing, so a value with no other bit is empty: it is `<= HINTS`.
"""

from __future__ import annotations

from functools import cache
from typing import TypeAlias

from schemeopt.base.datum import Datum
from schemeopt.kform.types import bands
from schemeopt.primitives import types
from schemeopt.primitives.types import BIGNUM, EXACT_INTEGER, FIXNUM, NUMBER, Type

Value: TypeAlias = int

OTHER_HINT = NUMBER + 1
HINTS = NUMBER | OTHER_HINT
_BANDS_AT = HINTS.bit_length()
_KINDS_AT = _BANDS_AT + bands.COUNT
OBJECTS_AT = _KINDS_AT + len(types.KIND_NAMES)
PLAIN = (1 << OBJECTS_AT) - 1


def of_bands(members: bands.Bands) -> Value:
    return members << _BANDS_AT


def bands_of(value: Value) -> bands.Bands:
    return (value & PLAIN) >> _BANDS_AT & bands.ALL


@cache
def of_type(type_: Type) -> Value:
    """Any value of the type, with no hint."""
    members = (bands.FIXNUMS if type_ & FIXNUM else 0) | (bands.BIGNUMS if type_ & BIGNUM else 0)
    return of_bands(members) | (type_ & ~EXACT_INTEGER) << _KINDS_AT


def hint_for(type_: Type) -> Value:
    return type_ & NUMBER | (OTHER_HINT if type_ & ~NUMBER else 0)


def of_range(low: int, high: int) -> Value:
    return of_bands(bands.covering(low, high)) | FIXNUM


def of_atom(datum: Datum) -> Value:
    type_ = types.type_of(datum)
    if type_ & EXACT_INTEGER:
        assert isinstance(datum, int)
        return of_bands(bands.covering(datum, datum)) | type_
    return of_type(type_) | hint_for(type_)


def plain_type(value: Value) -> Type:
    """The kinds in a value, leaving out the objects that are followed."""
    members = bands_of(value)
    integers = (FIXNUM if members & bands.FIXNUMS else 0) | (
        BIGNUM if members & bands.BIGNUMS else 0
    )
    return integers | (value & PLAIN) >> _KINDS_AT


UNKNOWN = of_type(types.ANY)
NUMERIC = of_type(NUMBER) | NUMBER
