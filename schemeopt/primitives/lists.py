"""Rows: lists. Loops that call no procedure are C; the others are Scheme."""

from collections.abc import Callable
from itertools import product

from schemeopt.base import datum
from schemeopt.base.datum import Datum, Pair
from schemeopt.primitives.contents import ArgumentOr, Found, Items, NewList, Store, Tails, Term
from schemeopt.primitives.equivalence import fold_eq
from schemeopt.primitives.intervals import LENGTHS
from schemeopt.primitives.machine import OPEN_CODED, type_predicate
from schemeopt.primitives.row import CannotFold, Chain, Flag, PartialTest, Primitive
from schemeopt.primitives.types import (
    ANY,
    BOOLEAN,
    FALSE,
    FIXNUM,
    LIST,
    NULL,
    PAIR,
    PROCEDURE,
    UNSPECIFIED,
)

# None of these is PURE: set-car! and set-cdr! can change the answer.
_READS = Flag.DISCARD | Flag.NO_ALLOCATION
_FOUND = PAIR | FALSE

_Same = Callable[[Datum, Datum], bool]


def _pair(value: Datum) -> Pair:
    if not isinstance(value, Pair):
        raise CannotFold
    return value


def _pairs(value: Datum) -> list[Pair]:
    """The spine of a proper list."""
    pairs = []
    for _ in range(_length(value)):
        pairs.append(_pair(value))
        value = pairs[-1].cdr
    return pairs


def _length(value: Datum) -> int:
    items = datum.list_items(value)
    if items is None:
        raise CannotFold
    return len(items)


def _list_tail(value: Datum, index: int) -> Datum:
    tails: list[Datum] = [*_pairs(value), datum.NULL]
    if not 0 <= index < len(tails):
        raise CannotFold
    return tails[index]


def _list_ref(value: Datum, index: int) -> Datum:
    return _pair(_list_tail(value, index)).car


def _equal(left: Datum, right: Datum) -> bool:
    if datum.eqv(left, right):
        return True
    if isinstance(left, datum.String) and isinstance(right, datum.String):
        return left.text == right.text
    containers = Pair | datum.Vector | datum.Bytevector | datum.NumericVector
    if type(left) is type(right) and isinstance(left, containers):
        raise CannotFold
    return False


def _member(same: _Same) -> Callable[..., Datum]:
    def fold(key: Datum, items: Datum) -> Datum:
        return next((pair for pair in _pairs(items) if same(key, pair.car)), False)

    return fold


def _association(same: _Same) -> Callable[..., Datum]:
    def fold(key: Datum, entries: Datum) -> Datum:
        return next((pair.car for pair in _pairs(entries) if same(key, _pair(pair.car).car)), False)

    return fold


def _search(name: str, compares: Flag, among: Term, fold: Callable[..., Datum]) -> Primitive:
    c_name = f"scm_{name.removeprefix('%')}"
    return Primitive(
        name, (ANY, LIST), _FOUND, _READS | compares, c_name=c_name, fold=fold, returns=Found(among)
    )


def _search_with(name: str, fold: Callable[..., Datum]) -> Primitive:
    # A third argument would be a procedure, which is never a constant.
    return Primitive(name, (ANY, LIST), _FOUND, optional=(PROCEDURE,), library="lists", fold=fold)


def _cxr(path: str) -> Primitive:
    def fold(value: Datum) -> Datum:
        for step in reversed(path):
            value = _pair(value).car if step == "a" else _pair(value).cdr
        return value

    return Primitive(f"c{path}r", (PAIR,), ANY, _READS, c_name=OPEN_CODED, fold=fold, path=path)


ROWS = (
    type_predicate("null?", NULL, "scm_is_null"),
    Primitive("list?", (ANY,), BOOLEAN, Flag.DISCARD | Flag.UNRESTRICTED | Flag.SIMPLE,
              c_name="scm_is_list", fold=lambda value: datum.list_items(value) is not None,
              tests_partly=PartialTest(LIST, ANY & ~NULL)),
    Primitive("%circular-list?", (ANY,), BOOLEAN, Flag.DISCARD | Flag.UNRESTRICTED | Flag.SIMPLE,
              c_name="scm_is_circular_list"),
    *(_cxr("".join(path)) for depth in (2, 3, 4) for path in product("ad", repeat=depth)),
    Primitive("length", (LIST,), FIXNUM, _READS | Flag.OPAQUE | Flag.INSPECTS,
              c_name="scm_list_length", fold=_length, result_range=LENGTHS),
    Primitive("make-list", (FIXNUM,), LIST, Flag.DISCARD, optional=(ANY,), c_name="scm_make_list",
              returns=NewList(ArgumentOr(1, datum.UNSPECIFIED))),
    # The copy of an improper list ends as the list does.
    Primitive("list-copy", (ANY,), ANY, Flag.DISCARD, c_name="scm_list_copy",
              returns=NewList(Items(0), tail=Tails(0))),
    Primitive("append", (), ANY, Flag.DISCARD, rest=ANY, c_name="scm_append", chain=Chain.RIGHT,
              library="lists", returns=NewList(Items(0), tail=1)),
    Primitive("reverse", (LIST,), LIST, Flag.DISCARD, c_name="scm_reverse",
              returns=NewList(Items(0))),
    # (%append-reverse list tail)
    Primitive("%append-reverse", (LIST, ANY), ANY, Flag.DISCARD, c_name="scm_append_reverse",
              returns=NewList(Items(0), tail=1)),
    Primitive("list-tail", (ANY, FIXNUM), ANY, _READS, c_name="scm_list_tail", fold=_list_tail,
              returns=Tails(0)),
    Primitive("list-ref", (PAIR, FIXNUM), ANY, _READS, c_name="scm_list_ref", fold=_list_ref,
              returns=Items(0)),
    Primitive("list-set!", (PAIR, FIXNUM, ANY), UNSPECIFIED, Flag.NO_ALLOCATION,
              c_name="scm_list_set", stores=Store(2, into=Items(0))),
    _search("memq", Flag.COMPARES_IDENTITY, Tails(1), _member(fold_eq)),
    _search("memv", Flag.COMPARES_IDENTITY, Tails(1), _member(datum.eqv)),
    _search("%member", Flag.COMPARES_CONTENTS, Tails(1), _member(_equal)),
    _search_with("member", _member(_equal)),
    _search("assq", Flag.COMPARES_IDENTITY, Items(1), _association(fold_eq)),
    _search("assv", Flag.COMPARES_IDENTITY, Items(1), _association(datum.eqv)),
    _search("%assoc", Flag.COMPARES_CONTENTS, Items(1), _association(_equal)),
    _search_with("assoc", _association(_equal)),
    Primitive("map", (PROCEDURE, LIST), LIST, rest=LIST, library="lists"),
    Primitive("for-each", (PROCEDURE, LIST), UNSPECIFIED, rest=LIST, library="lists"),
)  # fmt: skip
