"""Which numbers cannot be negative. The point is to prove that a square root is not complex.

    (sqrt (+ (* dx dx) (* dy dy)))

Without that, every value computed from this one might be complex, and none could be stored raw.
A NaN counts as not negative, since its root is a NaN. Minus zero is followed apart from the
negative flonums: its root is real, but a number divided by it is negative.
"""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.base.datum import eqv
from schemeopt.kform.ir import Atom, Check, Const, Op, Step
from schemeopt.kform.types import bands, values
from schemeopt.kform.types.values import BELOW_ZERO, MINUS_ZERO, Value
from schemeopt.primitives import types
from schemeopt.primitives.row import Flag

# Of real operands, these give neither a negative result nor minus zero.
_UNSIGNED = {"abs", "magnitude", "square", "exp"}
# These give a negative result only for a negative operand, and minus zero only for a signed one.
_KEEP_SIGNS = {"+", "*", "/", "min", "max", "sqrt", "inexact"}
_COMPLEX = values.of_type(types.COMPNUM)
_NEGATIVE = BELOW_ZERO | values.of_bands(bands.NEGATIVE)
_EXACT = values.of_type(types.EXACT_INTEGER | types.RATNUM)
_NOT_INTEGERS = values.of_type(types.NUMBER & ~types.EXACT_INTEGER)
# How many steps back `is_square` looks.
_REACH = 12


def ruled_out(name: str, operands: Sequence[tuple[Value, int | None]]) -> Value:
    """What the row's result cannot be, given each operand's value, and its integer if constant."""
    together = 0
    for value, _ in operands:
        together |= value
    if together & _COMPLEX:
        return 0
    if name == "expt":
        return _ruled_out_of_power(operands[0][0], *operands[1])
    if name in _UNSIGNED:
        return _NEGATIVE | MINUS_ZERO
    if together & _NEGATIVE or (together & MINUS_ZERO and name in ("/", "log")):
        return 0
    if name in _KEEP_SIGNS:
        return _COMPLEX | _NEGATIVE | (0 if together & MINUS_ZERO else MINUS_ZERO)
    return _COMPLEX if name == "log" else 0


def _ruled_out_of_power(base: Value, exponent: Value, constant: int | None) -> Value:
    """A flonum's power is inexact too, unless the exponent may be an exact zero."""
    exact = _EXACT if constant and not base & _EXACT else 0
    if not base & (_NEGATIVE | MINUS_ZERO) or (constant is not None and constant % 2 == 0):
        return exact | _COMPLEX | _NEGATIVE | MINUS_ZERO
    return 0 if exponent & _NOT_INTEGERS else exact | _COMPLEX


def is_square(steps: Sequence[Step], index: int) -> bool:
    """Does this step multiply a value by itself, even one that was loaded twice just before?"""
    product = steps[index]
    if not (isinstance(product, Op) and product.primitive.name == "*"):
        return False
    left, right = product.args
    loads: dict[Atom | None, Op] = {}
    for step in reversed(steps[max(0, index - _REACH) : index]):
        if isinstance(step, Op) and step.primitive.has(Flag.DISCARD):
            loads[step.target] = step
        elif not isinstance(step, Check):
            break
    return _are_same(left, right, loads)


def _are_same(left: Atom, right: Atom, loads: dict[Atom | None, Op]) -> bool:
    if isinstance(left, Const) and isinstance(right, Const):
        return eqv(left.value, right.value)
    one, other = loads.get(left), loads.get(right)
    if left is right or one is None or other is None:
        return left is right
    is_same_load = one.primitive is other.primitive and one.primitive.slot is not None
    return is_same_load and all(
        [_are_same(*pair, loads) for pair in zip(one.args, other.args, strict=True)]
    )
