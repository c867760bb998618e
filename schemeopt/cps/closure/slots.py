"""Give each variable that is ever stored in a function's frame one slot, for the whole function.

This is greedy graph colouring. With one slot for each variable, a value that one call has stored is
in place for the next, and paths that meet never have to shuffle their frames.
"""

from __future__ import annotations

from schemeopt.cps.graph import in_order
from schemeopt.kform.ir import Var


def assign_slots(variables: set[Var], groups: list[set[Var]]) -> dict[Var, int]:
    """Number the variables from 1, so that no two in one group have the same number.

    Those in the most groups choose first, and each takes the lowest slot that it can. So the
    variables that stay longest lie lowest, and frames are short.
    """
    # Each group has one set of the slots taken in it, which all its members refer to.
    taken_around: dict[Var, list[set[int]]] = {variable: [] for variable in variables}
    for group in groups:
        taken: set[int] = set()
        for variable in group & variables:
            taken_around[variable].append(taken)
    slots = {}
    for variable in sorted(in_order(variables), key=lambda each: -len(taken_around[each])):
        [slots[variable]] = free_slots(1, set().union(*taken_around[variable]))
        for taken in taken_around[variable]:
            taken.add(slots[variable])
    return slots


def free_slots(count: int, taken: set[int]) -> list[int]:
    """The lowest `count` slots that are not taken."""
    return sorted(set(range(1, len(taken) + count + 1)) - taken)[:count]
