"""Move the loads of a closure's fields from a function's entry to their uses.

    a = %free(self, 0); b = %free(self, 1)           call f() then k
    call f() then k;  k(): cons(a, b)          =>    k(): a = %free(self, 0); b = %free(self, 1) ...

A late load is right because a field never changes once the function can run. It spares the paths
that do not use the field, and lets one frame slot stand for all the fields. But it keeps the
closure alive, with all that it holds. That is harmless until the function makes a call or enters a
loop, either of which may run for any time. To be safe for space, the function keeps the closure
beyond those only if the closure is live anyway, or all its fields are. Otherwise it loads the live
fields first, and lets the closure go. Environment records are treated in the same way.
"""

from __future__ import annotations

from collections.abc import Iterable

from schemeopt.cps.graph import (
    continuations,
    find_loops,
    in_order,
    makes_call,
    predecessors,
    successors,
    variables_read,
)
from schemeopt.cps.ir import Continuation, Function, Step
from schemeopt.cps.liveness import find_liveness, live_after
from schemeopt.kform.ir import Atom, Op, Var
from schemeopt.primitives import lowered, raw

# The load that tags a raw double may allocate, so it is not moved into a loop that cannot poll.
_LOADS = (lowered.FREE, lowered.SHARED, raw.FREE_DOUBLE)


def record_sizes(blocks: list[Continuation]) -> dict[Atom, int]:
    """The number of fields of each closure and environment record that the blocks make."""
    sizes: dict[Atom, int] = {}
    for block in blocks:
        for step in block.steps:
            if type(step) is Op and step.target is not None:
                if raw.makes_closure(step.primitive):
                    # The first operand is the code.
                    sizes[step.target] = len(step.args) - 1
                elif step.primitive is lowered.ENVIRONMENT:
                    sizes[step.target] = len(step.args)
    return sizes


def place_field_loads(function: Function, sizes: dict[Atom, int]) -> None:
    """`sizes` are the whole program's `record_sizes`. The function's edges must be split."""
    by_record: dict[Atom, dict[Var, Op]] = {}
    for step in function.entry.steps:
        if type(step) is Op and step.primitive in _LOADS and step.target:
            by_record.setdefault(step.args[0], {})[step.target] = step
    # Inner records first: placing their loads adds uses of a field of an outer one.
    for record, loads in reversed(by_record.items()):
        moved = set(loads.values())
        function.entry.steps = [step for step in function.entry.steps if step not in moved]
        _Placer(function, record, loads, sizes.get(record)).place()


class _Placer:
    """Puts back the loads from one record, which have been taken out of the function's entry."""

    def __init__(
        self, function: Function, record: Atom, loads: dict[Var, Op], size: int | None
    ) -> None:
        self.record = record
        self.loads = loads
        self.size = size
        self.order = continuations(function)
        # With the loads gone, the record is live only where it is used for its own sake.
        self.live_in = find_liveness(self.order)
        self.sources = predecessors(self.order, successors)
        self.loops = find_loops(self.order)

    def follows_call_or_turn(self, block: Continuation) -> bool:
        return block in self.loops or any(map(makes_call, self.sources[block]))

    def may_keep(self, block: Continuation) -> bool:
        """Should the record be carried into this continuation, if it has come so far?"""
        live = self.live_in[block]
        if not self.follows_call_or_turn(block) or self.record in live:
            return True
        # A record of one field would save no slot.
        return len(self.loads) == self.size and self.size > 1 and live >= self.loads.keys()

    def find_keepers(self) -> set[Continuation]:
        """The continuations that have the record: no path to them has let it go."""
        dropped = [block for block in self.order if not self.may_keep(block)]
        keepers = set(self.order).difference(dropped)
        while dropped:
            following = keepers.intersection(successors(dropped.pop()))
            keepers -= following
            dropped += following
        return keepers

    def place(self) -> None:
        """Load each field before its first use, and all live ones where the record is let go.

        A field counts as loaded if every path here has loaded it since the last call or loop
        header. After a call it is loaded again, so that the frame need not hold it.
        """
        keepers = self.find_keepers()
        loaded_after: dict[Continuation, set[Var]] = {}
        for block in [block for block in self.order if block in keepers]:
            loaded: set[Var] = set()
            if self.sources[block] and not self.follows_call_or_turn(block):
                loaded = set.intersection(*[loaded_after[each] for each in self.sources[block]])
            steps: list[Step] = []
            for step in block.steps:
                self.load_missing(variables_read(step), loaded, steps)
                steps.append(step)
            wanted = set(variables_read(block.end))
            if not keepers.issuperset(successors(block)):
                wanted |= live_after(block, self.live_in)
            self.load_missing(wanted, loaded, steps)
            block.steps = steps
            loaded_after[block] = loaded

    def load_missing(self, wanted: Iterable[Var], loaded: set[Var], steps: list[Step]) -> None:
        for variable in in_order((self.loads.keys() & wanted) - loaded):
            load = self.loads[variable]
            steps.append(Op(variable, load.primitive, load.args, load.site))
            loaded.add(variable)
