"""Interval arithmetic on the exact integers, for the `interval` and `result_range` of a row.

A rule takes an interval for each operand. It gives an interval that holds every result of the
operation on integers from those intervals, and that may hold more.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias


class Interval(NamedTuple):
    """The integers from `low` to `high`, both included."""

    low: int
    high: int


IntervalRule: TypeAlias = Callable[..., Interval]

# As a bound, this stands for infinity, and the rules compute with it as with any other integer.
# That is safe because an operand's finite bounds are at most one beyond the fixnums: dividing
# INFINITY by such a bound, or subtracting one from it, still gives a bound far among the bignums.
INFINITY = 2**200

# No address space holds a longer list, string or vector.
LONGEST_OBJECT = 2**48
LENGTHS = Interval(0, LONGEST_OBJECT)
BYTES = Interval(0, 255)


def _largest_magnitude(number: Interval) -> int:
    return max(-number.low, number.high)


def same(number: Interval) -> Interval:
    return number


def add(left: Interval, right: Interval) -> Interval:
    return Interval(left.low + right.low, left.high + right.high)


def subtract(left: Interval, right: Interval) -> Interval:
    return Interval(left.low - right.high, left.high - right.low)


def multiply(left: Interval, right: Interval) -> Interval:
    corners = [one * other for one in left for other in right]
    return Interval(min(corners), max(corners))


def square(number: Interval) -> Interval:
    return Interval(0, _largest_magnitude(number) ** 2)


def negate(number: Interval) -> Interval:
    return Interval(-number.high, -number.low)


def absolute(number: Interval) -> Interval:
    return Interval(0, _largest_magnitude(number))


def least(left: Interval, right: Interval) -> Interval:
    return Interval(min(left.low, right.low), min(left.high, right.high))


def greatest(left: Interval, right: Interval) -> Interval:
    return Interval(max(left.low, right.low), max(left.high, right.high))


def quotient(dividend: Interval, divisor: Interval) -> Interval:
    """Holds the quotient whether it is rounded down or towards zero."""
    if divisor.low < 0:
        return Interval(-_largest_magnitude(dividend), _largest_magnitude(dividend))
    smallest = max(divisor.low, 1)
    return Interval(min(dividend.low // smallest, 0), max(dividend.high // smallest, 0))


def remainder(dividend: Interval, divisor: Interval) -> Interval:
    """The result lies between zero and the dividend, and is nearer to zero than the divisor."""
    most = max(_largest_magnitude(divisor) - 1, 0)
    return Interval(max(min(dividend.low, 0), -most), min(max(dividend.high, 0), most))


def modulo(dividend: Interval, divisor: Interval) -> Interval:
    """The result lies between zero and the divisor, and is not the divisor."""
    return Interval(min(divisor.low + 1, 0), max(divisor.high - 1, 0))


def logical(left: Interval, right: Interval) -> Interval:
    """The result has no more bits than the wider operand, and is negative only if an operand is."""
    width = max([max(bound, ~bound).bit_length() for bound in (*left, *right)])
    return Interval(0 if min(left.low, right.low) >= 0 else -(1 << width), (1 << width) - 1)


def mask(left: Interval, right: Interval) -> Interval:
    """The result of `bitwise-and` lies between zero and any operand that is not negative."""
    masks = [operand.high for operand in (left, right) if operand.low >= 0]
    return Interval(0, min(masks)) if masks else logical(left, right)


def shift(number: Interval, count: Interval) -> Interval:
    """The result lies between zero and the number shifted as far left as `count` allows."""
    scale = 1 << max(0, min(count.high, INFINITY.bit_length()))
    return Interval(min(number.low * scale, 0), max(number.high * scale, 0))
