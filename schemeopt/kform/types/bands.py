"""The exact integers, cut into a few bands, and interval arithmetic on sets of them.

A set of bands is a bit set, so ranges flow and join as kinds do and need no widening.

Two bands stand for a history and not only for a range: a counted integer got beyond 2^56 by steps
of at most 4. It would take years of such steps to leave the fixnums, so it is taken never to.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import NamedTuple, TypeAlias

from schemeopt.base.datum import FIXNUM_MAX, FIXNUM_MIN

Bands: TypeAlias = int

LONGEST_STEP = 4
# No address space holds a longer object.
LONGEST_OBJECT = 2**48
# Stands for infinity: no operation brings it back near the fixnums, save by a zero or a remainder.
_HUGE = 2**200
_FAR = 2**56


class Interval(NamedTuple):
    low: int
    high: int


_TOPS = (
    *(FIXNUM_MIN - 1, FIXNUM_MIN, -_FAR - 1, -(2**28) - 1, -2, -1, 0),
    *(255, 2**16, 2**28, 2**32, LONGEST_OBJECT, _FAR, FIXNUM_MAX - 1, FIXNUM_MAX, _HUGE),
)
_PLAIN = [Interval(below + 1, top) for below, top in zip((-_HUGE - 1, *_TOPS), _TOPS, strict=False)]
_BANDS = [*_PLAIN, Interval(FIXNUM_MIN + 1, -_FAR - 1), Interval(_FAR + 1, FIXNUM_MAX - 1)]
COUNT = len(_BANDS)
ALL: Bands = (1 << COUNT) - 1
_COUNTED_DOWN, _COUNTED_UP = 1 << len(_PLAIN), 2 << len(_PLAIN)


def _where(holds: Callable[[Interval], bool]) -> Bands:
    return sum(1 << index for index, band in enumerate(_BANDS) if holds(band))


@cache
def covering(low: int, high: int) -> Bands:
    low, high = (max(-_HUGE, min(bound, _HUGE)) for bound in (low, high))
    touched = _where(lambda band: band.low <= high and low <= band.high)
    return touched & ~(_COUNTED_DOWN | _COUNTED_UP)


BIGNUMS = _where(lambda band: band.high < FIXNUM_MIN or band.low > FIXNUM_MAX)
FIXNUMS = ALL & ~BIGNUMS
NEGATIVE = _where(lambda band: band.high < 0)
_FAR_DOWN = covering(-_HUGE, -_FAR - 1)
_FAR_UP = covering(_FAR + 1, _HUGE)


@cache
def hull(bands: Bands) -> Interval:
    members = [band for index, band in enumerate(_BANDS) if bands >> index & 1]
    return Interval(min(band.low for band in members), max(band.high for band in members))


def stepped(bands: Bands, step: int) -> Bands:
    """The result of adding a constant of at most LONGEST_STEP either way."""
    result = 0
    for index, band in enumerate(_BANDS):
        if bands >> index & 1:
            moved = covering(band.low + step, band.high + step)
            if not (_FAR_DOWN | _FAR_UP) >> index & 1:
                for far, counted in ((_FAR_DOWN, _COUNTED_DOWN), (_FAR_UP, _COUNTED_UP)):
                    if moved & far:
                        moved = moved & ~far | counted
            result |= moved
    return result


def satisfying(relation: str, other: Interval) -> Bands:
    """The bands with a member that stands in this relation to some member of `other`."""
    match relation:
        case "<":
            return _where(lambda band: band.low < other.high)
        case "<=":
            return _where(lambda band: band.low <= other.high)
        case ">":
            return _where(lambda band: band.high > other.low)
        case ">=":
            return _where(lambda band: band.high >= other.low)
        case "=":
            return _where(lambda band: band.low <= other.high and band.high >= other.low)
        case _:
            return _where(lambda band: not band.low == band.high == other.low == other.high)


def exactly(integer: int) -> Interval:
    """A bignum is known only by its sign, which keeps _HUGE beyond every finite bound."""
    if FIXNUM_MIN <= integer <= FIXNUM_MAX:
        return Interval(integer, integer)
    return hull(covering(integer, integer))


def _reach(interval: Interval) -> int:
    return max(-interval.low, interval.high)


def _product(left: Interval, right: Interval) -> tuple[int, int]:
    corners = [one * other for one in left for other in right]
    return min(corners), max(corners)


def _quotient(dividend: Interval, divisor: Interval) -> tuple[int, int]:
    if divisor.low < 0:
        return -_reach(dividend), _reach(dividend)
    least = max(divisor.low, 1)
    return min(dividend.low // least, 0), max(dividend.high // least, 0)


def _remainder(dividend: Interval, divisor: Interval) -> tuple[int, int]:
    most = max(_reach(divisor) - 1, 0)
    return max(min(dividend.low, 0), -most), min(max(dividend.high, 0), most)


def _modulo(dividend: Interval, divisor: Interval) -> tuple[int, int]:
    return min(divisor.low + 1, 0), max(divisor.high - 1, 0)


def _logical(left: Interval, right: Interval) -> tuple[int, int]:
    width = max(max(bound, ~bound).bit_length() for bound in (*left, *right))
    return 0 if min(left.low, right.low) >= 0 else -(1 << width), (1 << width) - 1


def _masked(left: Interval, right: Interval) -> tuple[int, int]:
    masks = [operand.high for operand in (left, right) if operand.low >= 0]
    return (0, min(masks)) if masks else _logical(left, right)


def _shifted(number: Interval, count: Interval) -> tuple[int, int]:
    scale = 1 << max(0, min(count.high, _HUGE.bit_length()))
    return min(number.low * scale, 0), max(number.high * scale, 0)


RULES: dict[str, Callable[..., tuple[int, int]]] = {
    "+": lambda left, right: (left.low + right.low, left.high + right.high),
    "-": lambda left, right: (left.low - right.high, left.high - right.low),
    "*": _product,
    "square": lambda number: (0, _reach(number) ** 2),
    "%negate": lambda number: (-number.high, -number.low),
    "abs": lambda number: (0, _reach(number)),
    "min": lambda left, right: (min(left.low, right.low), min(left.high, right.high)),
    "max": lambda left, right: (max(left.low, right.low), max(left.high, right.high)),
    "bitwise-and": _masked,
    "bitwise-ior": _logical,
    "bitwise-xor": _logical,
    "arithmetic-shift": _shifted,
    **dict.fromkeys(("quotient", "truncate-quotient", "floor-quotient"), _quotient),
    **dict.fromkeys(("remainder", "truncate-remainder"), _remainder),
    **dict.fromkeys(("modulo", "floor-remainder"), _modulo),
    **dict.fromkeys(("%number", "exact", "floor", "ceiling", "truncate", "round"), tuple),
}
