"""Divides a program's procedures into units, in a way that an edit seldom changes.

The list is cut in two again and again. Each cut is near the middle, before the procedure whose name
has the least hash there. So it stays in place while the sizes around it drift.
"""

from __future__ import annotations

from bisect import bisect_left
from itertools import accumulate
from typing import NamedTuple

from schemeopt.base.options import Effort
from schemeopt.cps.graph import size
from schemeopt.cps.ir import Procedure
from schemeopt.emit.linkage import Linkage
from schemeopt.emit.text import stable_hash

# In nodes. For a smaller unit, another start of the C compiler costs more than it saves.
_SMALLEST_UNIT = 100
_LARGEST_UNIT = 2500
# How far from the middle a cut may be, as a share of the whole.
_LEEWAY = 0.1


class Group(NamedTuple):
    procedures: list[Procedure]
    effort: Effort


def partition(procedures: list[Procedure], linkage: Linkage) -> list[Group]:
    """A unit's procedures are all worth the same effort, which the C compiler is then told."""
    alike: dict[Effort, list[Procedure]] = {effort: [] for effort in reversed(Effort)}
    for procedure in procedures:
        effort = max([each.effort for each in procedure.functions], default=Effort.FULL)
        alike[effort].append(procedure)
    return [
        Group(group, effort)
        for effort, members in alike.items()
        if members
        for group in _divide(members, linkage)
    ]


def _divide(procedures: list[Procedure], linkage: Linkage) -> list[list[Procedure]]:
    """Any but a tiny list gives at least two units, for two processors."""
    sizes = [sum([size(linkage.blocks[each]) for each in p.functions]) for p in procedures]
    starts = [0, *accumulate(sizes)]
    ranks = [stable_hash(linkage.name_of(procedure)) for procedure in procedures]

    def divide(first: int, end: int, largest: int) -> list[list[Procedure]]:
        total = starts[end] - starts[first]
        if total <= largest or end - first == 1:
            return [procedures[first:end]]
        middle = starts[first] + total / 2
        low, high = [bisect_left(starts, middle + s * total) for s in (-_LEEWAY, _LEEWAY)]
        nearest = min(range(first + 1, end), key=lambda index: abs(starts[index] - middle))
        choices = range(max(low, first + 1), min(high, end))
        cut = min(choices, key=ranks.__getitem__, default=nearest)
        return divide(first, cut, _LARGEST_UNIT) + divide(cut, end, _LARGEST_UNIT)

    return divide(0, len(procedures), 2 * _SMALLEST_UNIT)
