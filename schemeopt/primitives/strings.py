"""Rows: strings and symbols. A row that must return a new string has no `fold`."""

from schemeopt.base.datum import Char, String, Symbol
from schemeopt.primitives.characters import ascii_only, c_name_of, comparisons
from schemeopt.primitives.intervals import LENGTHS
from schemeopt.primitives.machine import type_predicate
from schemeopt.primitives.row import INDEX_IN_RANGE, CannotFold, Chain, Flag, Primitive, Requirement
from schemeopt.primitives.types import (
    BOOLEAN,
    BYTEVECTOR,
    CHAR,
    FALSE,
    FIXNUM,
    LIST,
    PROCEDURE,
    STRING,
    SYMBOL,
    UNSPECIFIED,
    VECTOR,
    Type,
)

_PURE = Flag.PURE | Flag.SIMPLE
# Not PURE: string-set! can change the answer.
_READS = Flag.DISCARD | Flag.SIMPLE
_MAKES = Flag.DISCARD | Flag.OPAQUE
_CHANGES = Flag.NO_ALLOCATION | Flag.OPAQUE

_RANGE = (FIXNUM, FIXNUM)
_IN_BOUNDS = (Requirement("%string-index?", (0, 1), "index out of range"),)


def _is_index(string: String, index: int) -> bool:
    return 0 <= index < len(string.text)


def _string_ref(string: String, index: int) -> Char:
    if not _is_index(string, index):
        raise CannotFold
    return Char(ord(string.text[index]))


def _maker(
    name: str, params: tuple[Type, ...], result: Type, optional: tuple[Type, ...] = ()
) -> Primitive:
    return Primitive(name, params, result, _MAKES, optional=optional, c_name=c_name_of(name))


def _finder(name: str, sought: Type) -> Primitive:
    flags = Flag.DISCARD | Flag.NO_ALLOCATION | Flag.OPAQUE
    return Primitive(name, (STRING, sought, *_RANGE), FIXNUM | FALSE, flags, c_name=c_name_of(name))


ROWS = (
    type_predicate("symbol?", SYMBOL, "scm_is_symbol"),
    Primitive("symbol=?", (SYMBOL,), BOOLEAN, _PURE, rest=SYMBOL, c_name="scm_symbol_equal",
              library="strings", chain=Chain.PAIRWISE, fold=lambda *names: len(set(names)) == 1),
    Primitive("symbol->string", (SYMBOL,), STRING, _MAKES, c_name="scm_symbol_to_string",
              fold=lambda symbol: String(symbol.name)),
    # A new name counts towards the heap limit, so it is treated as an allocation.
    Primitive("string->symbol", (STRING,), SYMBOL, _MAKES, c_name="scm_string_to_symbol",
              fold=lambda string: Symbol(string.text)),

    type_predicate("string?", STRING, "scm_is_string"),
    Primitive("string-length", (STRING,), FIXNUM, _PURE | Flag.GIVES_LENGTH,
              c_name="scm_string_length", fold=lambda string: len(string.text),
              result_range=LENGTHS),
    Primitive("%string-index?", (STRING, FIXNUM), BOOLEAN, _PURE | Flag.TESTS_INDEX,
              c_name="scm_is_string_index", fold=_is_index, demand=INDEX_IN_RANGE),
    Primitive("string-ref", (STRING, FIXNUM), CHAR, _READS, c_name="scm_string_ref",
              requires=_IN_BOUNDS, fold=_string_ref),
    Primitive("string-set!", (STRING, FIXNUM, CHAR), UNSPECIFIED, Flag.SIMPLE,
              c_name="scm_string_set", requires=_IN_BOUNDS),
    Primitive("string-fill!", (STRING, CHAR), UNSPECIFIED, _CHANGES, optional=_RANGE,
              c_name="scm_string_fill"),
    Primitive("string-copy!", (STRING, FIXNUM, STRING), UNSPECIFIED, _CHANGES, optional=_RANGE,
              c_name="scm_string_copy_into"),
    *comparisons("string", STRING, _READS, lambda string: string.text),
    *comparisons("string-ci", STRING, _READS, lambda string: ascii_only(string.text).lower()),

    Primitive("string", (), STRING, _MAKES, rest=CHAR, c_name="scm_string", library="strings"),
    Primitive("string-append", (), STRING, _MAKES, rest=STRING, c_name="scm_string_append",
              library="strings"),
    _maker("%string-concatenate", (LIST,), STRING),
    Primitive("make-string", (FIXNUM,), STRING, _MAKES | Flag.TAKES_LENGTH, optional=(CHAR,),
              c_name="scm_make_string"),
    _maker("substring", (STRING, *_RANGE), STRING),
    _maker("string-copy", (STRING,), STRING, _RANGE),
    _maker("string-upcase", (STRING,), STRING, _RANGE),
    _maker("string-downcase", (STRING,), STRING, _RANGE),
    _maker("string-foldcase", (STRING,), STRING),
    _maker("string->list", (STRING,), LIST, _RANGE),
    _maker("list->string", (LIST,), STRING),
    _maker("%reversed-list->string", (LIST,), STRING),
    _maker("string->vector", (STRING,), VECTOR, _RANGE),
    _maker("vector->string", (VECTOR,), STRING, _RANGE),
    _maker("string->utf8", (STRING,), BYTEVECTOR, _RANGE),
    _maker("utf8->string", (BYTEVECTOR,), STRING, _RANGE),

    _finder("%string-find-char", CHAR),
    _finder("%string-find-ends", STRING),

    # More strings may follow the first, as in R7RS, or else a start and an end, as in SRFI 13.
    Primitive("string-map", (PROCEDURE, STRING), STRING, rest=STRING | FIXNUM, library="strings"),
    Primitive("string-for-each", (PROCEDURE, STRING), UNSPECIFIED, rest=STRING | FIXNUM,
              library="strings"),
)  # fmt: skip
