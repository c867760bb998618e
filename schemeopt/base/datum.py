"""Scheme values at compile time.

Python's `1 == 1.0 == True` and `0.0 == -0.0`, so compare data with `eqv`, never with `==`.
Pairs, strings, vectors and bytevectors have identity: one Python object is one Scheme object,
however often a pass copies the reference. Pairs and vectors may form cycles.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from typing import TypeAlias, final

from schemeopt.base.plain import plain, plain_without_repr

FIXNUM_MIN = -(2**60)
FIXNUM_MAX = 2**60 - 1
# A record's header has ten bits for its number of fields.
MAX_RECORD_FIELDS = 1023
# Only so many of the first fields can hold raw doubles.
MAX_RAW_FIELDS = 26


class Special(Enum):
    NULL = "()"
    EOF = "#<eof>"
    UNSPECIFIED = "#<unspecified>"


NULL = Special.NULL
EOF = Special.EOF
UNSPECIFIED = Special.UNSPECIFIED


@final
@dataclass(frozen=True, slots=True)
class Symbol:
    name: str


@final
@dataclass(frozen=True, slots=True)
class Char:
    code: int


@final
@plain
class Complex:
    """Both parts are exact, and `imag` is not zero; or both are floats."""

    real: int | Fraction | float
    imag: int | Fraction | float


@final
@plain
class String:
    text: str


@final
@plain_without_repr
class Pair:
    car: Datum
    cdr: Datum


@final
@plain_without_repr
class Vector:
    items: list[Datum]


@final
@plain
class Bytevector:
    data: bytes


# SRFI 4's element types, each with its code in Python's `array`.
ELEMENT_CODES = {
    **{"u8": "B", "s8": "b", "u16": "H", "s16": "h", "u32": "I", "s32": "i"},
    **{"u64": "Q", "s64": "q", "f32": "f", "f64": "d"},
}


@final
@plain
class NumericVector:
    """A vector of SRFI 4. `element` is never "u8", since that kind is a Bytevector."""

    element: str
    data: bytes


@final
@plain
class RecordType:
    """One `define-record-type` form. `mutable` holds the indexes of fields with a modifier."""

    name: str
    fields: tuple[str, ...]
    mutable: frozenset[int]
    # The indexes of the fields that hold raw doubles. Only the `storage` pass sets any.
    raw: frozenset[int] = frozenset()


# A Fraction's denominator is never 1.
Number: TypeAlias = int | Fraction | float | Complex
Atom: TypeAlias = bool | Number | Special | Symbol | Char
Datum: TypeAlias = Atom | String | Pair | Vector | Bytevector | NumericVector | RecordType


def eqv(left: Datum, right: Datum) -> bool:
    """Scheme's `eqv?`. 0.0 differs from -0.0, and all NaNs are the same."""
    if isinstance(left, float) and isinstance(right, float):
        return left.hex() == right.hex()
    if isinstance(left, Complex) and isinstance(right, Complex):
        return eqv(left.real, right.real) and eqv(left.imag, right.imag)
    return type(left) is type(right) and left == right


def make_list(items: list[Datum], tail: Datum = NULL) -> Datum:
    for item in reversed(items):
        tail = Pair(item, tail)
    return tail


def list_items(datum: Datum) -> list[Datum] | None:
    """The elements of a proper list; None for anything else, a cyclic list included."""
    items: list[Datum] = []
    seen: set[Pair] = set()
    while isinstance(datum, Pair) and datum not in seen:
        seen.add(datum)
        items.append(datum.car)
        datum = datum.cdr
    return items if datum is NULL else None
