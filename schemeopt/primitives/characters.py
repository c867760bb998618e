"""Rows: characters.

Unicode properties fold only on ASCII, since Python's tables may differ from the runtime's.
"""

import operator
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from schemeopt.base.datum import Char, Datum
from schemeopt.primitives.intervals import Interval
from schemeopt.primitives.machine import type_predicate
from schemeopt.primitives.row import CannotFold, Chain, Flag, Primitive, Requirement
from schemeopt.primitives.types import BOOLEAN, CHAR, FALSE, FIXNUM, VECTOR, Type

_PURE = Flag.PURE | Flag.SIMPLE

# How each comparison's name ends, in Scheme and in C, and what it computes.
ORDERINGS = (
    ("=?", "equal", operator.eq),
    ("<?", "less", operator.lt),
    (">?", "greater", operator.gt),
    ("<=?", "at_most", operator.le),
    (">=?", "at_least", operator.ge),
)


def c_name_of(name: str) -> str:
    """A C function's name from its row's: `%list->string` gives `scm_list_to_string`."""
    for scheme, c in (("->", "_to_"), ("-", "_"), ("%", ""), ("?", ""), ("!", "")):
        name = name.replace(scheme, c)
    return f"scm_{name}"


def ascii_only(text: str) -> str:
    if not text.isascii():
        raise CannotFold
    return text


def comparisons(
    stem: str, operand: Type, flags: Flag, key: Callable[[Any], object]
) -> list[Primitive]:
    """The five comparisons whose names start with `stem`, which order operands as `key` does."""

    def folder(holds: Callable[[Any, Any], bool]) -> Callable[..., Datum]:
        return lambda *operands: all(holds(key(a), key(b)) for a, b in pairwise(operands))

    return [
        Primitive(
            stem + ending,
            (operand,),
            BOOLEAN,
            flags,
            rest=operand,
            c_name=f"{c_name_of(stem)}_{c_ending}",
            library="strings",
            chain=Chain.PAIRWISE,
            fold=folder(holds),
        )
        for ending, c_ending, holds in ORDERINGS
    ]


def _is_scalar_value(code: int) -> bool:
    return 0 <= code < 0xD800 or 0xE000 <= code <= 0x10FFFF


def _integer_to_char(code: int) -> Char:
    if not _is_scalar_value(code):
        raise CannotFold
    return Char(code)


def _unicode(name: str, result: Type, on_ascii: Callable[[str], Datum]) -> Primitive:
    def fold(char: Char) -> Datum:
        return on_ascii(ascii_only(chr(char.code)))

    return Primitive(name, (CHAR,), result, _PURE, c_name=c_name_of(name), fold=fold)


ROWS = (
    type_predicate("char?", CHAR, "scm_is_char"),
    Primitive("char->integer", (CHAR,), FIXNUM, _PURE, c_name="scm_char_to_integer",
              fold=lambda char: char.code, result_range=Interval(0, 0x10FFFF)),
    Primitive("%scalar-value?", (FIXNUM,), BOOLEAN, _PURE, c_name="scm_is_scalar_value",
              fold=_is_scalar_value, demand="a Unicode scalar value"),
    Primitive("integer->char", (FIXNUM,), CHAR, _PURE, c_name="scm_integer_to_char",
              requires=(Requirement("%scalar-value?", (0,), "not a Unicode scalar value"),),
              fold=_integer_to_char),
    *comparisons("char", CHAR, _PURE, lambda char: char.code),
    *comparisons("char-ci", CHAR, _PURE, lambda char: ascii_only(chr(char.code)).lower()),
    _unicode("char-alphabetic?", BOOLEAN, str.isalpha),
    _unicode("char-numeric?", BOOLEAN, str.isdigit),
    _unicode("char-whitespace?", BOOLEAN, lambda text: text in " \t\n\v\f\r"),
    _unicode("char-upper-case?", BOOLEAN, str.isupper),
    _unicode("char-lower-case?", BOOLEAN, str.islower),
    _unicode("digit-value", FIXNUM | FALSE, lambda text: text.isdigit() and int(text)),
    _unicode("char-upcase", CHAR, lambda text: Char(ord(text.upper()))),
    _unicode("char-downcase", CHAR, lambda text: Char(ord(text.lower()))),
    _unicode("char-foldcase", CHAR, lambda text: Char(ord(text.lower()))),
    Primitive("%property-edges", (FIXNUM,), VECTOR, Flag.REMOVABLE | Flag.OPAQUE,
              c_name="scm_property_edges"),
)  # fmt: skip
