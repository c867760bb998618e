"""Every row's folder agrees with the runtime, and every result has the type that its row states."""

import os
from functools import cache

import calculator
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from schemeopt.base import datum
from schemeopt.base.notation import write_datum
from schemeopt.primitives import PRIMITIVES, numbers_folding, primitive, types
from schemeopt.primitives.row import CannotFold

EXAMPLES = int(os.environ.get("FOLDER_EXAMPLES", "25"))
FOLDED = [row for row in PRIMITIVES.values() if row.fold]

_letters = st.sampled_from("aAbBzZ09 _ßẞσςΣİıǅ٣\u00a0") | st.characters(exclude_categories=["Cs"])
_texts = st.text(_letters, max_size=3)
_chars = _letters.map(lambda letter: datum.Char(ord(letter)))
_fixnums = st.one_of(
    st.integers(-2, 5),
    st.sampled_from([255, 256, 0xD7FF, 0xD800, 0xDFFF, 0x10FFFF, 0x110000]),
    st.integers(datum.FIXNUM_MIN, datum.FIXNUM_MAX),
)
# Few, so that searches and comparisons often succeed.
_keys = st.sampled_from([0, 1, 1.0, 2**70, True, False, datum.NULL, datum.Symbol("a")])
_trees = st.recursive(_keys, lambda trees: st.builds(datum.Pair, trees, trees), max_leaves=8)


def _full_tree(depth):
    return datum.Pair(_full_tree(depth - 1), _full_tree(depth - 1)) if depth else 0


_lists = st.lists(_keys, min_size=1, max_size=5).map(datum.make_list)
_pairs = st.one_of(
    st.builds(datum.Pair, _trees, _trees),
    _lists,
    st.lists(st.builds(datum.Pair, _keys, _keys), min_size=1, max_size=5).map(datum.make_list),
    st.builds(_full_tree, st.just(4)),
)
_BY_TYPE = {
    types.FIXNUM: _fixnums,
    types.EXACT_INTEGER: calculator.integers,
    types.RATNUM: calculator.rationals,
    types.FLONUM: calculator.flonums,
    types.COMPNUM: calculator.compnums,
    types.PAIR: _pairs,
    types.NULL: st.just(datum.NULL),
    types.BOOLEAN: st.booleans(),
    types.CHAR: _chars,
    types.SYMBOL: _texts.map(datum.Symbol),
    types.STRING: _texts.map(datum.String),
    types.VECTOR: st.lists(_keys, max_size=4).map(datum.Vector),
    types.BYTEVECTOR: st.binary(max_size=4).map(datum.Bytevector),
}


@cache
def constants(type_):
    choices = st.one_of([values for kind, values in _BY_TYPE.items() if kind & type_ == kind])
    return _lists | _keys | choices if type_ == types.ANY else choices


def argument_lists(row):
    most = len(row.params) + len(row.optional) + (3 if row.rest else 0)
    return st.one_of(
        [
            st.tuples(*[constants(row.param_type(index)) for index in range(count)])
            for count in range(len(row.params), most + 1)
        ]
    )


@pytest.mark.parametrize("row", FOLDED, ids=lambda row: row.name)
def test_folder_agrees_with_runtime(row):
    compared = []

    @settings(
        max_examples=EXAMPLES,
        deadline=None,
        derandomize=True,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(argument_lists(row))
    def check(arguments):
        try:
            folded = row.fold(*arguments)
        except CannotFold:
            return
        assert types.type_of(folded) & row.result
        computed = calculator.call_text(row.name, *arguments)
        if not isinstance(folded, datum.Special):
            computed = write_datum(calculator.parse(computed))
        assert computed == write_datum(folded), [write_datum(value) for value in arguments]
        compared.append(arguments)

    check()
    assert compared, "no example folded"


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("expt", (10, 10**12)),
        ("expt", (2, -(10**30))),
        ("arithmetic-shift", (1, 10**12)),
        ("*", (2**numbers_folding.MAX_BITS // 2, 2)),
        ("/", (1, 0)),
        ("modulo", (1.0, 0.0)),
        ("exact", (float("inf"),)),
        ("sqrt", (-1.0,)),
    ],
)
def test_huge_or_failing_calls_do_not_fold(name, arguments):
    with pytest.raises(CannotFold):
        primitive(name).fold(*arguments)
