"""Values as the numbers that runtime/heap/value.h makes of them.

The assembler lays out the constants that hold values, since the C compiler takes twenty times as
long over a word. It knows no macros, so these are copies, which agreements.py has confirmed.
"""

from __future__ import annotations

import struct
from collections.abc import Collection
from typing import NamedTuple

from schemeopt.base import datum

NAMED = {
    "SCM_TAG_PAIR": 1,
    "SCM_TAG_FLONUM": 2,
    "SCM_TAG_VECTOR": 5,
    "SCM_TAG_OBJECT": 7,
    "SCM_FALSE": 0x24,
    "SCM_TRUE": 0x2C,
    "SCM_NULL": 0x34,
    "SCM_EOF": 0x004,
    "SCM_UNSPECIFIED": 0x104,
    "SCM_VECTOR": 0x0E,
    "SCM_RATNUM": 0x1E,
    "SCM_COMPNUM": 0x26,
    "SCM_FLONUM_OFFSET": 5 << 58,
}
_SPECIALS = {datum.NULL: "SCM_NULL", datum.EOF: "SCM_EOF", datum.UNSPECIFIED: "SCM_UNSPECIFIED"}
_MASK = (1 << 64) - 1


class Word(NamedTuple):
    """One value for C, and for the assembler."""

    expression: str
    number: int


def named(value: bool | datum.Special) -> Word:
    name = ("SCM_TRUE" if value else "SCM_FALSE") if isinstance(value, bool) else _SPECIALS[value]
    return Word(name, NAMED[name])


def fixnum(value: int) -> Word:
    return Word(f"scm_fixnum({value})", value << 3 & _MASK)


def char(code: int) -> Word:
    return Word(f"scm_char({code})", code << 8 | 0x0C)


def symbol(number: int) -> Word:
    return Word(f"scm_symbol({number:#x})", number << 8 | 0x14)


def record_type(index: int, count: int, raw_fields: Collection[int]) -> Word:
    plain = Word(f"SCM_STATIC_RECORD_TYPE({index}, {count})", (index << 10 | count) << 8 | 0x1C)
    if not raw_fields:
        return plain
    raw_count, mask = len(raw_fields), sum([1 << field for field in raw_fields])
    expression = f"SCM_WITH_RAW_FIELDS({plain.expression}, {raw_count}, {mask:#x})"
    return Word(expression, plain.number | 1 << 63 | mask << 37 | raw_count << 32)


def header(kind: str, length: int) -> Word:
    return Word(f"SCM_HEADER({kind}, {length})", length << 8 | NAMED[kind])


def bits_of(real: float) -> int:
    return int.from_bytes(struct.pack(">d", real))


def flonum(real: float) -> Word | None:
    """None if it needs a box."""
    moved = bits_of(real) + NAMED["SCM_FLONUM_OFFSET"] & _MASK
    if moved >> 59 & 7 != NAMED["SCM_TAG_FLONUM"]:
        return None
    return Word(f"scm_encode_flonum((Value){bits_of(real):#x})", moved << 5 & _MASK | moved >> 59)


def samples() -> list[Word]:
    """A word of each sort, for the C compiler to check."""
    made = [fixnum(-3), char(5), symbol(7), record_type(9, 11, (1, 4)), header("SCM_VECTOR", 13)]
    return [*[Word(*pair) for pair in NAMED.items()], *made, *filter(None, [flonum(-1.5)])]
