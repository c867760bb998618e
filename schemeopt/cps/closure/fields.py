"""Move the loads of a closure's fields from a function's entry to their uses.

Until it makes a call, a function can keep its closure for free. Beyond a call, or round a loop, it
keeps it only if the closure is live anyway or all it holds is: then one frame slot stands for all
the fields, and nothing dead stays alive. Elsewhere the live fields are loaded before it is let go.
"""

from __future__ import annotations

from schemeopt.cps.graph import (
    continuations,
    find_loops,
    in_order,
    makes_call,
    nodes,
    predecessors,
    successors,
    variables_read,
)
from schemeopt.cps.ir import Continuation, Function, Step
from schemeopt.cps.liveness import find_liveness, live_after
from schemeopt.kform.ir import Atom, Op, Var
from schemeopt.primitives import lowered


def place_field_loads(function: Function, sizes: dict[Atom, int]) -> None:
    """`sizes` gives each record's number of fields. The function's edges must be split."""
    loads: dict[Atom, dict[Var, Op]] = {}
    for step in function.entry.steps:
        if type(step) is Op and step.primitive in (lowered.FREE, lowered.SHARED) and step.target:
            loads.setdefault(step.args[0], {})[step.target] = step
    # Inner records first: placing their loads adds uses of a field of an outer one.
    for holder, fields in reversed(loads.items()):
        moved = set(fields.values())
        function.entry.steps = [step for step in function.entry.steps if step not in moved]
        _place(function, holder, fields, len(fields) == sizes.get(holder))


def _place(function: Function, holder: Atom, fields: dict[Var, Op], complete: bool) -> None:
    order = continuations(function)
    live_in = find_liveness(order)
    sources = predecessors(order, successors)
    loops = find_loops(order)

    def may_keep(block: Continuation) -> bool:
        if block not in loops and not any(makes_call(source) for source in sources[block]):
            return True
        live = live_in[block]
        return holder in live or (complete and len(fields) > 1 and live >= fields.keys())

    dropped = [block for block in order if not may_keep(block)]
    keeping = set(order).difference(dropped)
    while dropped:
        following = keeping.intersection(successors(dropped.pop()))
        keeping -= following
        dropped += following

    loaded_after: dict[Continuation, set[Var]] = {}
    for block in order:
        if block not in keeping:
            continue
        loaded: set[Var] = set()
        if sources[block] and block not in loops and not makes_call(sources[block][0]):
            loaded = set.intersection(*[loaded_after[source] for source in sources[block]])
        steps: list[Step] = []
        for node in nodes(block):
            wanted = set(variables_read(node))
            if node is block.end and not keeping.issuperset(successors(block)):
                wanted |= live_after(block, live_in)
            for variable in in_order((wanted & fields.keys()) - loaded):
                load = fields[variable]
                steps.append(Op(variable, load.primitive, load.args, load.site))
                loaded.add(variable)
            if node is not block.end:
                steps.append(node)  # type: ignore[arg-type]
        block.steps = steps
        loaded_after[block] = loaded
