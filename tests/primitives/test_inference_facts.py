"""What the rows tell type inference is true of the runtime.

The rules for arithmetic are tested with the pass, in tests/kform/test_types_arithmetic.py.
"""

import itertools
import operator

import calculator
import pytest

from schemeopt.base import datum
from schemeopt.base.datum import Pair, Vector
from schemeopt.base.notation import write_datum
from schemeopt.primitives import PRIMITIVES, contents, types
from schemeopt.primitives.row import Flag

from support import run_scheme

ROWS = PRIMITIVES.values()
RELATIONS = {
    **{"<": operator.lt, "<=": operator.le, "=": operator.eq},
    **{">=": operator.ge, ">": operator.gt},
}
REALS = [-(2**70), -1, 0, 1, 255, 256, 2**70, -0.5, 0.0, 1.0, float("inf"), float("nan")]
# Values of most kinds, and of each kind of number both those that a test accepts and refuses.
VALUES = REALS + [
    calculator.parse(text)
    for text in ("1/2", "1+2i", "1.0+2.0i", "()", "(1)", "(1 . 2)", "#t", "#f", "a", '"a"', "#(1)")
]


def for_each(rows):
    rows = list(rows)
    assert rows
    return pytest.mark.parametrize("row", rows, ids=lambda row: row.name)


def accepted(row, index=0):
    return [value for value in VALUES if types.type_of(value) & row.param_type(index)]


def evaluate_all(expressions):
    """The value of each expression, or `error`, from a program that is not optimized."""
    thunks = "\n".join(f"(lambda () {expression})" for expression in expressions)
    result = run_scheme(
        f"""(import (schemeopt primitives) (schemeopt syntax))
            (for-each (lambda (thunk) (write (guard (e (#t 'error)) (thunk))) (newline))
                      (list {thunks}))""",
        "-O0",
    )
    assert result.returncode == 0, result.stderr
    return [calculator.parse(line) for line in result.stdout.splitlines()]


@for_each(row for row in ROWS if row.tests_partly)
def test_a_partial_test_accepts_and_refuses_only_the_kinds_that_it_states(row):
    may_accept, may_refuse = row.tests_partly
    for value in accepted(row):
        allowed = may_accept if calculator.call(row.name, value) is True else may_refuse
        assert types.type_of(value) & allowed, write_datum(value)


@for_each(row for row in ROWS if row.tests_range)
def test_a_test_of_a_range_is_true_of_exactly_that_range(row):
    low, high = row.tests_range
    answers = [calculator.call(row.name, number) for number in (low - 1, low, high, high + 1)]
    assert answers == [False, True, True, False]


@for_each(row for row in ROWS if row.relation)
def test_a_comparison_is_its_relation(row):
    for left, right in itertools.product(REALS, repeat=2):
        assert calculator.call(row.name, left, right) is RELATIONS[row.relation](left, right)


@for_each(row for row in ROWS if row.sign)
def test_a_sign_test_is_its_relation_to_zero(row):
    for number in REALS:
        assert calculator.call(row.name, number) is RELATIONS[row.sign](number, 0)


@for_each(row for row in ROWS if row.has(Flag.TESTS_SAMENESS))
def test_values_of_two_kinds_are_never_the_same(row):
    for left, right in itertools.combinations(VALUES, 2):
        if types.type_of(left) != types.type_of(right):
            assert calculator.call(row.name, left, right) is False


def extreme_calls(row):
    """Calls that reach for each end of the row's range, and for beyond it. Some may fail."""
    container = row.name.partition("-")[0]
    if row.name.endswith("-ref"):
        low, high = row.result_range
        fills = (low - 1, low, high, high + 1)
        return [f"({row.name} (make-{container} 1 {fill}) 0)" for fill in fills]
    if row.params == (types.EXACT_INTEGER,):
        arguments = ("0", "-1", "(- (expt 2 100000) 1)", "(- (expt 2 100000))")
    elif row.params == (types.CHAR,):
        arguments = ("#\\x0", "#\\x10FFFF", "(integer->char #x110000)")
    else:
        maker = "make-list" if row.name == "length" else f"make-{container}"
        arguments = (f"({maker} 0)", f"({maker} 70000)")
    return [f"({row.name} {argument})" for argument in arguments]


def test_results_are_in_their_ranges():
    calls = [(row, call) for row in ROWS if row.result_range for call in extreme_calls(row)]
    results = evaluate_all([call for _, call in calls])
    returned = set()
    for (row, call), result in zip(calls, results, strict=True):
        if result != calculator.ERROR:
            assert row.result_range.low <= result <= row.result_range.high, call
            returned.add(row)
    assert returned == {row for row, _ in calls}


def test_makers_lengths_and_tests_of_an_index_agree():
    def row_with(flag, maker):
        rows = [row.name for row in ROWS if row.has(flag) and row.params[0] == maker.result]
        # The vectors of SRFI 4 share one type, and differ by name.
        kind = maker.name.lstrip("%").removeprefix("make-")
        (name,) = [name for name in rows if kind in name] if len(rows) > 1 else rows
        return name

    expressions = [
        f"""(let ((made ({maker.name} 3)))
              (cons ({row_with(Flag.GIVES_LENGTH, maker)} made)
                    (map (lambda (index) ({row_with(Flag.TESTS_INDEX, maker)} made index))
                         '(-1 0 2 3))))"""
        for maker in ROWS
        if maker.has(Flag.TAKES_LENGTH)
    ]
    assert {write_datum(result) for result in evaluate_all(expressions)} == {"(3 #f #t #t #f)"}


# The terms of contents.py, on real data. Every symbol in the arguments is distinct, so two values
# that print alike are taken to be the same value.


def tails(value):
    return [value, *tails(value.cdr)] if isinstance(value, Pair) else [value]


def slots(place, args):
    """Each object and index that a place may mean. A pair's indexes are "car" and "cdr"."""
    match place:
        case contents.Car(pair):
            return [(each, "car") for each in values_of(pair, args)]
        case contents.Cdr(pair):
            return [(each, "cdr") for each in values_of(pair, args)]
        case contents.Items(whole):
            pairs = values_of(contents.Tails(whole), args)
            return [(each, "car") for each in pairs if isinstance(each, Pair)]
        case contents.Element(vector, at):
            (found,) = values_of(vector, args)
            indexes = range(len(found.items)) if at is None else [args[at]]
            return [(found, index) for index in indexes]


def load(owner, index):
    return owner.items[index] if isinstance(owner, Vector) else getattr(owner, index)


def values_of(term, args):
    """All that a term may mean, if it makes no new object."""
    match term:
        case int(argument):
            return [args[argument]]
        case contents.ArgumentOr(argument, default):
            return [args[argument] if argument < len(args) else default]
        case contents.Tails(whole):
            return [tail for value in values_of(whole, args) for tail in tails(value)]
        case contents.Found(among):
            return [False, *[each for each in values_of(among, args) if isinstance(each, Pair)]]
    return [load(*slot) for slot in slots(term, args)]


def covers(term, args, value):
    match term:
        case contents.NewPair(car, cdr):
            return covers(car, args, value.car) and covers(cdr, args, value.cdr)
        case contents.NewList(items, tail):
            if value is datum.NULL if tail is None else covers(tail, args, value):
                return True
            is_pair = isinstance(value, Pair)
            return is_pair and covers(items, args, value.car) and covers(term, args, value.cdr)
        case contents.NewVector(elements):
            return all(covers(elements, args, item) for item in value.items)
        case contents.VectorOfArguments():
            return write_datum(value) == write_datum(Vector(args))
        case contents.VectorOfAllElements():
            elements = [contents.Element(index) for index in range(len(args))]
            return all(any(covers(each, args, item) for each in elements) for item in value.items)
    return write_datum(value) in [write_datum(each) for each in values_of(term, args)]


def changes(before, after):
    """Each slot of an argument that the call changed, with its new content.

    A cdr of the old length is taken to be the old one, and is searched in turn.
    """
    if isinstance(before, Vector):
        indexes, below = range(len(before.items)), []
    elif not isinstance(before, Pair):
        return []
    elif len(tails(before)) == len(tails(after)):
        indexes, below = ["car"], changes(before.cdr, after.cdr)
    else:
        indexes, below = ["car", "cdr"], []
    return below + [
        ((before, index), load(after, index))
        for index in indexes
        if write_datum(load(before, index)) != write_datum(load(after, index))
    ]


def sample_calls(row):
    """Argument lists, as text. Each argument is made of symbols that carry its position."""

    def samples(index):
        by_kind = {
            types.FIXNUM: ["1", "2"],
            types.PAIR: [f"((a{index} . b{index}) (c{index} . d{index}) (e{index} . f{index}))"],
            types.VECTOR: [f"#(a{index} b{index} c{index})"],
            # The key of a search: absent, and present in the list that follows it.
            types.SYMBOL: [f"x{index}", f"c{index + 1}"],
        }
        wanted = row.param_type(index)
        return [text for kind, texts in by_kind.items() if kind & wanted for text in texts]

    most = len(row.params) + len(row.optional) + (2 if row.rest else 0)
    counts = [2] if row.chain else range(len(row.params), most + 1)
    for count in counts:
        yield from itertools.product(*[samples(index) for index in range(count)])
    if row.has(Flag.COMPARES_CONTENTS):
        yield "(c1 . d1)", *samples(1)


def test_terms_cover_what_is_returned_and_stored():
    # The vector that these two share has unfilled slots, which cannot be written out.
    unwritable = ("%make-results", "%add-result!")
    described = [row for row in ROWS if row.returns is not None or row.stores is not None]
    rows = [row for row in described if row.name not in unwritable]
    calls = [(row, texts) for row in rows for texts in sample_calls(row)]
    # An unspecified value cannot be read back, so it is written as a symbol.
    results = evaluate_all(
        f"""(let* ((args (read (open-input-string "({" ".join(texts)})")))
                   (result (apply {row.name} args))
                   (plain (lambda (x) (if (eq? x (if #f #f)) 'unspecified x))))
              (cons (if (list? result) (map plain result) (plain result)) args))"""
        for row, texts in calls
    )
    exercised = set()
    for (row, texts), outcome in zip(calls, results, strict=True):
        if outcome == calculator.ERROR:
            continue
        args = [calculator.parse(text) for text in texts]
        after = datum.list_items(outcome.cdr)
        changed = [each for pair in zip(args, after, strict=True) for each in changes(*pair)]
        if row.stores is None:
            assert not changed, (row, texts)
            assert covers(row.returns, args, with_unspecified(outcome.car)), (row, texts)
        for slot, new in changed:
            assert slot in slots(row.stores.into, args), (row, texts)
            assert covers(row.stores.value, args, new), (row, texts)
        if changed or row.stores is None:
            exercised.add(row)
    assert exercised == set(rows)


def with_unspecified(value):
    if isinstance(value, Pair):
        return Pair(with_unspecified(value.car), with_unspecified(value.cdr))
    return datum.UNSPECIFIED if value == datum.Symbol("unspecified") else value
