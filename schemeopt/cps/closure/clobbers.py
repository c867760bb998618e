"""Which functions must restore the callee-save registers, and which ones the others change.

Unknown code expects them back, so a function that escapes *preserves* them. A known function need
not: its callers are told its *clobber set*, the registers that it or its callees may change, and
keep nothing there. So it uses a register for nothing, where a claim costs a store and a load.
Frames are built callees first, which gives the innermost functions the first choice.

A preserving function must save whatever its callees clobber. It cannot do so round a tail call,
and only a loop is sure to repay it. So it makes the functions that it calls outside its loops
preserve the registers too.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from schemeopt.base.graphs import reachable, strong_components
from schemeopt.base.options import MAX_CALLEE_SAVES
from schemeopt.cps.graph import blocks_in_loops
from schemeopt.cps.ir import Call, Continuation, Function

Registers = frozenset[int]
_ALL: Registers = frozenset(range(MAX_CALLEE_SAVES))


class Clobbers:
    def __init__(
        self, blocks: Mapping[Function, list[Continuation]], escaping: Iterable[Function]
    ) -> None:
        self._callees = {function: _callees(order) for function, order in blocks.items()}
        direct = {function: _callees(_outside_loops(order)) for function, order in blocks.items()}
        self.preserving = reachable(escaping, direct)
        free = {each: self._callees[each] for each in blocks if each not in self.preserving}
        # The order in which to build frames. The functions of a group call each other.
        self.groups = strong_components(free)
        self.groups += [[each] for each in blocks if each in self.preserving]
        self._sets: dict[Function, Registers] = dict.fromkeys(self.preserving, frozenset())

    def of_call(self, block: Continuation) -> Registers:
        """Within a group the set is not known yet, so a recursive call may change any register."""
        callee = block.end.callee if type(block.end) is Call else None
        return self._sets.get(callee, _ALL) if type(callee) is Function else frozenset()

    def settle(self, group: list[Function], used: Iterable[Registers]) -> None:
        """Records a group's set, given the registers that each of its functions uses."""
        if group[0] not in self.preserving:
            called = [self._sets.get(each, ()) for one in group for each in self._callees[one]]
            self._sets.update(dict.fromkeys(group, frozenset().union(*used, *called)))


def _callees(blocks: Iterable[Continuation]) -> list[Function]:
    ends = [block.end for block in blocks]
    return [end.callee for end in ends if type(end) is Call and type(end.callee) is Function]


def _outside_loops(order: list[Continuation]) -> list[Continuation]:
    calls = [block for block in order if _callees([block])]
    in_loops = blocks_in_loops(order) if calls else set()
    return [block for block in calls if block not in in_loops]
