"""Types, as sets of the disjoint kinds of value: `|` is union and `&` intersection.

Types are plain integers, with a bit for each kind, because inference spends most of its time
combining them.
"""

from __future__ import annotations

from fractions import Fraction
from typing import TypeAlias

from schemeopt.base import datum

Type: TypeAlias = int

KIND_NAMES = (
    *("fixnum", "bignum", "ratnum", "flonum", "compnum"),
    *("pair", "null", "true", "false", "char", "symbol", "string"),
    *("vector", "bytevector", "numeric-vector", "procedure", "record", "port"),
    *("eof", "unspecified", "values", "other"),
)
(
    FIXNUM, BIGNUM, RATNUM, FLONUM, COMPNUM,
    PAIR, NULL, TRUE, FALSE, CHAR, SYMBOL, STRING,
    VECTOR, BYTEVECTOR, NUMERIC_VECTOR, PROCEDURE, RECORD, PORT,
    EOF, UNSPECIFIED, VALUES, OTHER,
) = (1 << bit for bit in range(len(KIND_NAMES)))  # fmt: skip

NOTHING = 0
ANY = (1 << len(KIND_NAMES)) - 1
BOOLEAN = TRUE | FALSE
LIST = PAIR | NULL
EXACT_INTEGER = FIXNUM | BIGNUM
REAL = EXACT_INTEGER | RATNUM | FLONUM
NUMBER = REAL | COMPNUM
# A flonum outside any tagged word. It is not a kind of value, so no union includes it.
DOUBLE = 1 << len(KIND_NAMES)
# Nor is the address of a vector's raw elements, which must not be live at a poll or a call.
ADDRESS = DOUBLE << 1
# Nor are several raw doubles in one vector register, of which the same holds.
LANES = DOUBLE << 2
# The kinds whose values are never pointers.
IMMEDIATE = FIXNUM | NULL | BOOLEAN | CHAR | SYMBOL | EOF | UNSPECIFIED

# A parameter of one of these types is tested by compiled code, where inference can remove the
# test. Every other demand is checked by the primitive's own C function or Scheme definition.
INLINE_TESTS = {
    FIXNUM: ("%fixnum?", "a small exact integer"),
    PAIR: ("pair?", "a pair"),
    CHAR: ("char?", "a character"),
    SYMBOL: ("symbol?", "a symbol"),
    STRING: ("string?", "a string"),
    VECTOR: ("vector?", "a vector"),
    BYTEVECTOR: ("bytevector?", "a bytevector"),
    PROCEDURE: ("procedure?", "a procedure"),
    PORT: ("port?", "a port"),
}

_UNION_NAMES = (
    (DOUBLE, "double"),
    (ADDRESS, "address"),
    (LANES, "lanes"),
    (ANY, "any"),
    (NUMBER, "number"),
    (REAL, "real"),
    (EXACT_INTEGER, "integer"),
    (LIST, "list"),
    (BOOLEAN, "boolean"),
    *((1 << bit, name) for bit, name in enumerate(KIND_NAMES)),
)
_SPECIAL_TYPES = {datum.NULL: NULL, datum.EOF: EOF, datum.UNSPECIFIED: UNSPECIFIED}
_CLASS_TYPES: dict[type, Type] = {
    float: FLONUM,
    Fraction: RATNUM,
    datum.Complex: COMPNUM,
    datum.Pair: PAIR,
    datum.Char: CHAR,
    datum.Symbol: SYMBOL,
    datum.String: STRING,
    datum.Vector: VECTOR,
    datum.Bytevector: BYTEVECTOR,
    datum.NumericVector: NUMERIC_VECTOR,
    datum.RecordType: OTHER,
}


def type_of(value: datum.Datum) -> Type:
    if isinstance(value, bool):
        return TRUE if value else FALSE
    if isinstance(value, int):
        return FIXNUM if datum.FIXNUM_MIN <= value <= datum.FIXNUM_MAX else BIGNUM
    if isinstance(value, datum.Special):
        return _SPECIAL_TYPES[value]
    return _CLASS_TYPES[type(value)]


def type_name(type_: Type) -> str:
    names = []
    for part, name in _UNION_NAMES:
        if type_ & part == part:
            names.append(name)
            type_ &= ~part
    return "|".join(names) or "nothing"
