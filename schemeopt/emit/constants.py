"""Constants as static data: no code runs to build them.

Constants that hold other values (pairs, vectors, ratios, complex numbers) lie side by side in the
array `scm_constants`, laid out as in the heap. Each of the others is a C struct of its own. One
Python object is placed once, so shared and circular literals keep their shape.

Code never says where a constant or a top-level variable lies, since an edit elsewhere would move
it. It uses an *alias*, a name that the unit of data gives to that word.
"""

from __future__ import annotations

import math
import struct
from array import array
from collections import deque
from fractions import Fraction
from typing import NamedTuple

from schemeopt.base import datum
from schemeopt.base.datum import Datum
from schemeopt.base.source import CompileError, Position
from schemeopt.emit import words
from schemeopt.emit.symbols import Symbols
from schemeopt.emit.tables import Tables
from schemeopt.emit.text import Names, c_bytes, c_struct, c_wide_string, comment
from schemeopt.kform.ir import Global

# A record's header has 14 bits for the index of its type.
MOST_RECORD_TYPES = 1 << 14


class Address(NamedTuple):
    """Where a constant lies: at a word of a C object, with the tag that a pointer to it has."""

    array: str
    word: int
    tag: str


class RawConstant(NamedTuple):
    """A constant that holds bytes and no values: a header, and then a C array."""

    name: str
    kind: str
    item_type: str
    length: int
    initializer: str


def c_double(real: float) -> str:
    """A C expression with exactly these bits. C has no literal for an infinity or a NaN."""
    if not math.isfinite(real):
        return f"scm_bits_to_double({words.bits_of(real):#x}u)"
    return f"({real!r})" if math.copysign(1, real) < 0 else repr(real)


class Constants:
    def __init__(self) -> None:
        self.tables = Tables()
        self.symbols = Symbols()
        self.record_types: dict[datum.RecordType, int] = {}
        self.raw: list[RawConstant] = []
        self.word_count = 0
        # The array and the word that each alias stands for.
        self.aliases: dict[str, tuple[str, int]] = {}
        self._globals: dict[Global, str] = {}
        self._global_names = Names("scm_global_")
        self._own_aliases: dict[str, dict[Address, str]] = {}
        # The first words of scm_constants, and the kind and the items of each object after those.
        self._words: list[str] = []
        self._unwritten: deque[tuple[str | None, list[Datum]]] = deque()
        # By identity; each entry keeps its datum alive, so that no identity is reused.
        self._placed: dict[int, tuple[Datum, Address]] = {}

    def global_name(self, variable: Global) -> str:
        """A C lvalue for a top-level variable."""
        if variable not in self._globals:
            name = self._global_names.fresh(variable.name)
            self.aliases[name] = ("scm_globals", len(self._globals))
            self._globals[variable] = f"*{name}"
        return self._globals[variable]

    def in_code(self, value: Datum, function: str) -> str:
        """A C expression for `value`. Each C function has its own aliases, counted from 1."""
        if immediate := self._immediate(value):
            shown = value.name[:40] if isinstance(value, datum.Symbol) else repr(value)
            is_obscure = isinstance(value, datum.Symbol | float)
            return immediate.expression + f" /* {comment(shown)} */" * is_obscure
        address, own = self._address(value), self._own_aliases.setdefault(function, {})
        if address not in own:
            own[address] = f"{function}_constant{len(own) + 1}"
            self.aliases[own[address]] = address[:2]
        return f"SCM_TAGGED({own[address]}, {address.tag})"

    def _in_data(self, value: Datum) -> str:
        """The same for the assembler."""
        if type(value) is not datum.Pair and (immediate := self._immediate(value)):
            return hex(immediate.number)
        array, word, tag = self._address(value)
        return f"{array}+{8 * word + words.NAMED[tag]}"

    def _immediate(self, value: Datum) -> words.Word | None:
        """None unless the value fits in a word."""
        if isinstance(value, datum.Symbol):
            return words.symbol(self.symbols.number(value.name))
        if isinstance(value, bool | datum.Special):
            return words.named(value)
        if isinstance(value, int) and datum.FIXNUM_MIN <= value <= datum.FIXNUM_MAX:
            return words.fixnum(value)
        if isinstance(value, datum.Char):
            return words.char(value.code)
        if isinstance(value, datum.RecordType):
            index = self.record_types.setdefault(value, len(self.record_types))
            return words.record_type(index, len(value.fields), value.raw)
        return words.flonum(value) if isinstance(value, float) else None

    def _address(self, value: Datum) -> Address:
        if id(value) not in self._placed:
            self._placed[id(value)] = (value, self._place(value))
        return self._placed[id(value)][1]

    def _place(self, value: Datum) -> Address:
        """Reserves static data for a value that fits in no word."""
        match value:
            case datum.Pair():
                return self._object("SCM_TAG_PAIR", None, [value.car, value.cdr])
            case datum.Vector():
                return self._object("SCM_TAG_VECTOR", "SCM_VECTOR", value.items)
            case Fraction():
                parts: list[Datum] = [value.numerator, value.denominator]
                return self._object("SCM_TAG_OBJECT", "SCM_RATNUM", parts)
            case datum.Complex():
                parts = [value.real, value.imag]
                return self._object("SCM_TAG_OBJECT", "SCM_COMPNUM", parts)
            case datum.String():
                return self._raw("STRING", "uint32_t", len(value.text), c_wide_string(value.text))
            case datum.Bytevector():
                return self._raw("BYTEVECTOR", "uint8_t", len(value.data), c_bytes(value.data))
            case datum.NumericVector(element, data):
                count = len(array(datum.ELEMENT_CODES[element], data))
                raw = [f"{word:#x}u" for word in array("Q", data + bytes(-len(data) % 8))]
                fields = (f"SCM_{element.upper()}", count, 0, *raw)
                return self._raw("NUMERIC_VECTOR", "uint64_t", len(fields), c_struct(fields))
            case float():
                return self._raw("BOXED_FLONUM", "uint64_t", 1, f"{{{words.bits_of(value):#x}u}}")
        assert isinstance(value, int)
        count = -(-value.bit_length() // 64)
        limbs = struct.unpack(f"<{count}Q", abs(value).to_bytes(8 * count, "little"))
        kind = "NEGATIVE_BIGNUM" if value < 0 else "POSITIVE_BIGNUM"
        return self._raw(
            kind, "uint64_t", count, c_struct(tuple([f"{limb:#x}u" for limb in limbs]))
        )

    def _object(self, tag: str, kind: str | None, items: list[Datum]) -> Address:
        address = Address("scm_constants", self.word_count, tag)
        self.word_count += (kind is not None) + len(items)
        self._unwritten.append((kind, items))
        return address

    def _raw(self, kind: str, item_type: str, count: int, initializer: str) -> Address:
        name = f"scm_raw_{len(self.raw)}"
        self.raw.append(RawConstant(name, f"SCM_{kind}", item_type, count, initializer))
        return Address(name, 0, "SCM_TAG_OBJECT")

    def settle(self) -> None:
        """Writes every object's items. What is left refers to no datum, and so can be pickled.

        Writing an object's items may place further objects, which the same loop then reaches. So
        long lists need no recursion, and a circular literal finds its own address reserved.
        """
        while self._unwritten:
            kind, items = self._unwritten.popleft()
            if kind is not None:
                self._words.append(hex(words.header(kind, len(items)).number))
            self._words += map(self._in_data, items)
        self._placed = {}

    def finish(self, main: Position) -> dict[str, object]:
        """What the template of the data unit needs to know about the constants."""
        self.settle()
        if len(self.record_types) > MOST_RECORD_TYPES:
            raise CompileError(main, f"more than {MOST_RECORD_TYPES} record types")
        if self.symbols.is_full():
            raise CompileError(main, "too many symbols")
        text = self.tables.text
        return {
            "constants": [self._words[at : at + 4] for at in range(0, self.word_count, 4)],
            "constant_words": self.word_count,
            "raw_constants": self.raw,
            "aliases": self.aliases,
            "global_count": len(self._globals),
            "symbols": self.symbols.rows(self.tables),
            "record_types": [
                (text(each.name), text("\0".join(each.fields))) for each in self.record_types
            ],
        }
