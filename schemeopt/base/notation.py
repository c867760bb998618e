"""Write constants as R7RS reads them."""

from __future__ import annotations

import math
import re
from array import array
from collections.abc import Iterable, Sequence

from schemeopt.base.datum import (
    ELEMENT_CODES,
    NULL,
    Bytevector,
    Char,
    Complex,
    Datum,
    NumericVector,
    Pair,
    RecordType,
    Special,
    String,
    Symbol,
    Vector,
)

# The identifiers of R7RS section 7.1.1, which need no bars unless they could be read as numbers.
_INITIAL = r"(?:[^\W\d]|[!$%&*/:<=>?^~])"
_SUBSEQUENT = r"[\w!$%&*/:<=>?^~+.@-]"
_AFTER_SIGN = rf"(?:{_INITIAL}|[+@-])"
_START = rf"(?:{_INITIAL}|[+-]{_AFTER_SIGN}|[+-]?\.(?:{_AFTER_SIGN}|\.))"
_IDENTIFIER = re.compile(rf"{_START}{_SUBSEQUENT}*|[+-]")
_NUMBER_LIKE = re.compile(r"[+-](?:i$|inf\.0|nan\.0)", re.IGNORECASE)
_CHAR_NAMES = {9: "tab", 10: "newline", 13: "return", 32: "space"}
_ESCAPES = {"\n": "\\n", "\t": "\\t", "\r": "\\r", "\\": "\\\\"}
# Python refuses to write longer integers in decimal.
_MAX_DECIMAL_BITS = 14_000


def write_symbol(name: str) -> str:
    plain = _IDENTIFIER.fullmatch(name) and not _NUMBER_LIKE.match(name)
    return name if plain else _delimit(name, "|")


def _delimit(text: str, quote: str) -> str:
    def escape(char: str) -> str:
        if char == quote:
            return "\\" + quote
        return _ESCAPES.get(char, char if char.isprintable() else f"\\x{ord(char):x};")

    return quote + "".join([escape(char) for char in text]) + quote


def _write_atom(datum: Datum) -> str:
    """Write anything but a pair or a vector. Python prints the remaining numbers as Scheme does."""
    match datum:
        case bool():
            return "#t" if datum else "#f"
        case int() if datum.bit_length() > _MAX_DECIMAL_BITS:
            return f"#x{datum:x}"
        case float() if math.isnan(datum):
            return "+nan.0"
        case float() if math.isinf(datum):
            return "+inf.0" if datum > 0 else "-inf.0"
        case Complex(real, imag):
            imaginary = _write_atom(imag)
            return f"{_write_atom(real)}{'' if imaginary[0] in '+-' else '+'}{imaginary}i"
        case Special():
            return str(datum.value)
        case Symbol(name):
            return write_symbol(name)
        case Char(code):
            plain = chr(code) if chr(code).isprintable() else f"x{code:x}"
            return "#\\" + _CHAR_NAMES.get(code, plain)
        case String(text):
            return _delimit(text, '"')
        case Bytevector(data):
            return f"#u8({' '.join(map(str, data))})"
        case NumericVector(element, data):
            items = [_write_atom(item) for item in array(ELEMENT_CODES[element], data)]
            return f"#{element}({' '.join(items)})"
        case RecordType(name):
            return f"#<record-type {name}>"
    return str(datum)


def has_identity(datum: Datum) -> bool:
    """Can `eqv?` tell this datum from a copy of it?"""
    return isinstance(datum, Pair | Vector | String | Bytevector | NumericVector | RecordType)


def parts(datum: Datum) -> Sequence[Datum]:
    if isinstance(datum, Pair):
        return (datum.car, datum.cdr)
    return datum.items if isinstance(datum, Vector) else ()


def shared_objects(roots: Iterable[Datum]) -> set[int]:
    """The ids of the objects that can be reached in more than one way."""
    seen: set[int] = set()
    shared: set[int] = set()
    pending = list(roots)
    while pending:
        datum = pending.pop()
        if id(datum) in seen:
            shared.add(id(datum))
        elif has_identity(datum):
            seen.add(id(datum))
            pending += parts(datum)
    return shared


def write_datum(root: Datum) -> str:
    """The text of `root`, with a datum label on each shared object, as by `write-shared`."""
    shared = shared_objects([root])
    labels: dict[int, int] = {}

    def write(datum: Datum) -> str:
        """Write a shared object in full the first time, and as a reference after that."""
        if id(datum) in labels:
            return f"#{labels[id(datum)]}#"
        label = f"#{labels.setdefault(id(datum), len(labels))}=" if id(datum) in shared else ""
        if isinstance(datum, Vector):
            return f"{label}#({' '.join([write(item) for item in datum.items])})"
        if not isinstance(datum, Pair):
            return label + _write_atom(datum)
        items = [write(datum.car)]
        tail = datum.cdr
        # A shared tail needs a label, so it is written after a dot.
        while isinstance(tail, Pair) and id(tail) not in shared:
            items.append(write(tail.car))
            tail = tail.cdr
        if tail is not NULL:
            items += [".", write(tail)]
        return f"{label}({' '.join(items)})"

    return write(root)
