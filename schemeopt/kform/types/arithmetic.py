"""Arithmetic and comparison on abstract values, by the `kinds` and `interval` rules of a row."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from functools import cache
from typing import TypeAlias

from schemeopt.kform.ir import Atom, Const
from schemeopt.kform.types import bands, signs, values
from schemeopt.kform.types.values import Value
from schemeopt.primitives.intervals import Interval
from schemeopt.primitives.row import Primitive
from schemeopt.primitives.types import (
    BIGNUM,
    COMPNUM,
    EXACT_INTEGER,
    FIXNUM,
    FLONUM,
    NOTHING,
    NUMBER,
    RATNUM,
    Type,
)

# An abstract value within NUMERIC, and the operand itself if it is a constant exact integer. The
# constant says more than its band does.
Operand: TypeAlias = tuple[Value, int | None]

_KINDS = (FIXNUM, BIGNUM, RATNUM, FLONUM, COMPNUM)
_INTEGERS = values.of_type(EXACT_INTEGER)
_NOT_INTEGERS = values.of_type(NUMBER & ~EXACT_INTEGER)


def integer_of(atom: Atom) -> int | None:
    """The atom's value if it is a constant exact integer."""
    return atom.value if isinstance(atom, Const) and type(atom.value) is int else None


def result_type(row: Primitive, operand_types: Sequence[Type]) -> Type:
    """Every kind that the row can return. NOTHING means that it surely fails."""
    if row.kinds is None:
        return row.result
    return _result_type(row, tuple([type_ & NUMBER for type_ in operand_types]))


@cache
def _result_type(row: Primitive, operand_types: tuple[Type, ...]) -> Type:
    """Applies the row's rule to every combination of the kinds that it accepts.

    The rules are for real operands. With a complex one the declared result stands, except that a
    flonum operand of `+`, `-`, `*` or `/` (the chains that take complex numbers) makes it inexact.
    """
    assert row.kinds is not None
    accepted = [
        [kind for kind in _KINDS if kind & type_ & row.param_type(index)]
        for index, type_ in enumerate(operand_types)
    ]
    result = NOTHING
    for kinds in itertools.product(*accepted):
        if COMPNUM not in kinds:
            result |= row.kinds.possible(*kinds)
        elif FLONUM in kinds and row.chain:
            result |= FLONUM | COMPNUM
        else:
            result |= row.result
    return result


@cache
def calculate(row: Primitive, *operands: Operand) -> Value:
    """The result of a row that has a `kinds` rule, with its hint.

    Each operand is split into its exact integers and its other numbers. Where all operands are
    exact integers the result is a range; every other combination gives only kinds.
    """
    assert row.kinds is not None
    result = 0
    choices = [(value & _INTEGERS, value & _NOT_INTEGERS) for value, _ in operands]
    for parts in itertools.product(*choices):
        if row.interval and all([part & _INTEGERS for part in parts]):
            result |= values.of_bands(_on_integers(row, operands))
        else:
            result |= values.of_type(result_type(row, [values.plain_type(p) for p in parts]))
    result &= ~signs.ruled_out(row.name, operands)
    hint = row.kinds.usual(row.result, [values.number_hint(value) for value, _ in operands])
    return result | hint & values.plain_type(result)


def _on_integers(row: Primitive, operands: tuple[Operand, ...]) -> bands.Bands:
    """The bands of the result. A small constant step keeps a counter a fixnum: see bands.py."""
    assert row.interval is not None
    match row.name, operands:
        case "+", [(counter, _), (_, int(step))] if abs(step) <= bands.LONGEST_STEP:
            return bands.stepped(values.bands_of(counter), step)
        case "+", [(_, int(step)), (counter, _)] if abs(step) <= bands.LONGEST_STEP:
            return bands.stepped(values.bands_of(counter), step)
        case "-", [(counter, _), (_, int(step))] if abs(step) <= bands.LONGEST_STEP:
            return bands.stepped(values.bands_of(counter), -step)
    return bands.covering(*row.interval(*[_interval(operand) for operand in operands]))


def _interval(operand: Operand) -> Interval:
    value, constant = operand
    return bands.hull(values.bands_of(value)) if constant is None else bands.exactly(constant)


@cache
def related(value: Value, relation: str, other: Operand) -> Value:
    """The part of a number that can stand in the relation, such as "<" or "!=", to another.

    Only exact integers are dropped, and only if the other is surely an exact integer. So a caller
    may pass the opposite of a comparison that failed, although NaN fails both.
    """
    other_value, _ = other
    if other_value & _NOT_INTEGERS:
        return value
    if not other_value & _INTEGERS:
        return 0
    return value & (~_INTEGERS | values.of_bands(bands.satisfying(relation, _interval(other))))
