"""Which variables may still be read, at each point of a closed function that has no frames yet.

A variable is *live* at a point if some path from there reads it before binding it. Every path of
the graph counts, even one that no run takes, so the analysis errs towards live. It does not assume
that a variable is bound once.
"""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.cps.graph import predecessors, successors, variables_read
from schemeopt.cps.ir import Continuation, Step
from schemeopt.kform.ir import Op, Var


def step_back(step: Step, live: set[Var]) -> None:
    """Turns what is live after the step into what is live before it."""
    if type(step) is Op and step.target is not None:
        live.discard(step.target)
    live.update(variables_read(step))


def live_after(block: Continuation, live_in: dict[Continuation, set[Var]]) -> set[Var]:
    """What is live in the block's successors. The operands of its own end are not added."""
    live: set[Var] = set()
    for successor in successors(block):
        live |= live_in[successor]
    return live


def find_liveness(order: Sequence[Continuation]) -> dict[Continuation, set[Var]]:
    """The variables live on entry to each continuation, its own parameters aside."""
    live_in: dict[Continuation, set[Var]] = {}
    written: dict[Continuation, set[Var]] = {}
    for block in order:
        live = set(variables_read(block.end))
        written[block] = set(block.params)
        for step in reversed(block.steps):
            step_back(step, live)
            if type(step) is Op and step.target is not None:
                written[block].add(step.target)
        live_in[block] = live.difference(block.params)
    return propagate_reads(order, live_in, written)


def propagate_reads(
    order: Sequence[Continuation],
    live_in: dict[Continuation, set[Var]],
    written: dict[Continuation, set[Var]],
) -> dict[Continuation, set[Var]]:
    """Completes and returns `live_in`, which starts as what each block reads before writing it.

    What is live in a block is live in its predecessors too, except in one that has `written` it.
    The sets only grow, so the iteration ends. Going backwards, one round settles all but loops.
    """
    sources = predecessors(order, successors)
    pending = set(order)
    while pending:
        for block in reversed(order):
            if block in pending:
                pending.remove(block)
                for source in sources[block]:
                    if new := live_in[block] - written[source] - live_in[source]:
                        live_in[source] |= new
                        pending.add(source)
    return live_in
