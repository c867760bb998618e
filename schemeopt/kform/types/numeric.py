"""Arithmetic and comparison on abstract values.

An operand comes with its constant, if it is an exact integer, since that is finer than its band.
"""

from __future__ import annotations

import itertools
from functools import cache
from typing import TypeAlias

from schemeopt.kform.ir import Atom, Const
from schemeopt.kform.types import bands, values
from schemeopt.kform.types.arithmetic import result_type, usual_result
from schemeopt.kform.types.values import Value
from schemeopt.primitives.types import EXACT_INTEGER, NUMBER

Operand: TypeAlias = tuple[Value, int | None]

_INTEGERS = values.of_type(EXACT_INTEGER)
_NOT_INTEGERS = values.of_type(NUMBER & ~EXACT_INTEGER)


def integer_of(atom: Atom) -> int | None:
    return atom.value if isinstance(atom, Const) and type(atom.value) is int else None


def _interval(operand: Operand) -> bands.Interval:
    value, constant = operand
    return bands.hull(values.bands_of(value)) if constant is None else bands.exactly(constant)


def _on_integers(name: str, operands: tuple[Operand, ...]) -> bands.Bands:
    if name in ("+", "-"):
        (left, first), (right, second) = operands
        if second is not None and abs(second) <= bands.LONGEST_STEP:
            return bands.stepped(values.bands_of(left), second if name == "+" else -second)
        if first is not None and abs(first) <= bands.LONGEST_STEP and name == "+":
            return bands.stepped(values.bands_of(right), first)
    return bands.covering(*bands.RULES[name](*[_interval(operand) for operand in operands]))


@cache
def calculate(name: str, *operands: Operand) -> Value:
    """The result of a row of ARITHMETIC, given values that are within NUMERIC."""
    result = 0
    choices = [(value & _INTEGERS, value & _NOT_INTEGERS) for value, _ in operands]
    for parts in itertools.product(*choices):
        if name in bands.RULES and all(part & _INTEGERS for part in parts):
            result |= values.of_bands(_on_integers(name, operands))
        else:
            result |= values.of_type(result_type(name, [values.plain_type(p) for p in parts]))
    hints = tuple([value & NUMBER for value, _ in operands])
    return result | usual_result(name, hints) & values.plain_type(result)


@cache
def related(value: Value, relation: str, other: Operand) -> Value:
    """The part of a number that can stand in the relation, such as "<" or "!=", to another."""
    if other[0] & _NOT_INTEGERS:
        return value
    if not other[0] & _INTEGERS:
        return 0
    return value & (~_INTEGERS | values.of_bands(bands.satisfying(relation, _interval(other))))
