"""Ranges of exact integers. The integers are cut into a few fixed intervals, called bands.

A range is a bit set of bands, and means that the integer lies in one of them. There are so few
ranges that they can flow and join as kinds do, and a loop needs no widening.

That alone would let every counter overflow: in (do ((i 0 (+ i 1))) ((= i n)) ...) each band leads
to the next, up to the bignums. So there are two more bands, the counted ones, for the fixnums above
2^56 and below -2^56 that got there only by steps of at most LONGEST_STEP. Such a step from a
counted band stays in it. This is an assumption and not a proof: to leave the fixnums, the counter
would need about 2^58 more steps, which take years. Other arithmetic treats a counted band as the
interval that it covers, and gives plain bands.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import TypeAlias

from schemeopt.base.datum import FIXNUM_MAX, FIXNUM_MIN
from schemeopt.primitives.intervals import INFINITY, LONGEST_OBJECT, Interval

Bands: TypeAlias = int

LONGEST_STEP = 4
_FAR = 2**56

# The greatest member of each plain band. The cuts are where programs need them: signs, bytes,
# factors whose product is a fixnum, lengths, and fixnums that stay so when 1 is added or taken.
_TOPS = (
    *(FIXNUM_MIN - 1, FIXNUM_MIN, -_FAR - 1, -(2**28) - 1, -2, -1, 0),
    *(255, 2**16, 2**28, 2**32, LONGEST_OBJECT, _FAR, FIXNUM_MAX - 1, FIXNUM_MAX, INFINITY),
)
_PLAIN = [Interval(below + 1, top) for below, top in pairwise((-INFINITY - 1, *_TOPS))]
_BANDS = [*_PLAIN, Interval(FIXNUM_MIN + 1, -_FAR - 1), Interval(_FAR + 1, FIXNUM_MAX - 1)]
_COUNTED_DOWN, _COUNTED_UP = 1 << len(_PLAIN), 2 << len(_PLAIN)
COUNT = len(_BANDS)
ALL: Bands = (1 << COUNT) - 1


def _where(holds: Callable[[Interval], bool]) -> Bands:
    return sum(1 << index for index, band in enumerate(_BANDS) if holds(band))


@cache
def covering(low: int, high: int) -> Bands:
    """The plain bands that hold any integer from `low` to `high`."""
    low, high = (max(-INFINITY, min(bound, INFINITY)) for bound in (low, high))
    touched = _where(lambda band: band.low <= high and low <= band.high)
    return touched & ~(_COUNTED_DOWN | _COUNTED_UP)


@cache
def within(low: int, high: int) -> Bands:
    """The bands that hold only integers from `low` to `high`."""
    return _where(lambda band: low <= band.low and band.high <= high)


BIGNUMS = _where(lambda band: band.high < FIXNUM_MIN or band.low > FIXNUM_MAX)
FIXNUMS = ALL & ~BIGNUMS
NEGATIVE = _where(lambda band: band.high < 0)
_FAR_DOWN = covering(-INFINITY, -_FAR - 1)
_FAR_UP = covering(_FAR + 1, INFINITY)


@cache
def hull(bands: Bands) -> Interval:
    """The least interval that holds these bands, of which there must be at least one."""
    members = [band for index, band in enumerate(_BANDS) if bands >> index & 1]
    return Interval(min(band.low for band in members), max(band.high for band in members))


def exactly(integer: int) -> Interval:
    """A constant's interval. A bignum gets its whole band, so no finite bound nears INFINITY."""
    if FIXNUM_MIN <= integer <= FIXNUM_MAX:
        return Interval(integer, integer)
    return hull(covering(integer, integer))


def stepped(bands: Bands, step: int) -> Bands:
    """The result of adding a constant of at most LONGEST_STEP either way.

    What ends up beyond 2^56 is counted, unless it came from a plain band that was already there.
    """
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
        case _:  # "!="
            return _where(lambda band: not band.low == band.high == other.low == other.high)
