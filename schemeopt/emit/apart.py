"""Finds the loops that are written as C functions of their own, and what passes in and out.

The C compiler allocates registers well for a small function without calls, and badly for one loop
of many in a large one. So each bare loop (see cps/loops/) that cannot collect is set apart. Its
function takes the variables that it reads. It returns the number of the way by which it left, with
the variables that it assigned, and that are still needed there, in the buffer of arguments.
"""

from __future__ import annotations

from typing import NamedTuple

from schemeopt.cps.graph import find_loops, in_order, nodes, variables_read
from schemeopt.cps.ir import Continuation, End, Move, Poll, Step
from schemeopt.cps.liveness import propagate_reads
from schemeopt.kform.ir import Op, Var


class LoopApart(NamedTuple):
    # The header comes first.
    blocks: list[Continuation]
    inputs: list[Var]
    assigned: set[Var]
    # What is live in each block of the function around it.
    live_in: dict[Continuation, set[Var]]

    def outputs(self, way_out: Continuation) -> list[Var]:
        return in_order(self.assigned & self.live_in[way_out])


def loops_apart(order: list[Continuation]) -> dict[Continuation, LoopApart]:
    """By header, for a function that has its frames."""
    if not any(block.is_bounded for block in order):
        return {}
    written = {block: set(block.params) for block in order}
    read_first: dict[Continuation, set[Var]] = {block: set() for block in order}
    for block in order:
        for node in nodes(block):
            read_first[block].update(set(_reads(node)) - written[block])
            written[block].update(_writes(node))
    live_in = propagate_reads(order, read_first, written)
    found = {}
    for header, body in find_loops(order).items():
        within = [node for block in body for node in nodes(block)]
        if header.is_bounded and not any(type(node) is Poll for node in within):
            assigned = set().union(*[written[block] for block in body])
            touched = assigned.union(*map(_reads, within))
            inputs = [*header.params, *in_order(live_in[header] & touched)]
            blocks = [block for block in order if block in body]
            found[header] = LoopApart(blocks, inputs, assigned, live_in)
    return found


def _reads(node: Step | End) -> list[Var]:
    if type(node) is Move:
        return [node.variable] * node.stores
    return list(node.reloaded) if type(node) is Poll else variables_read(node)


def _writes(node: Step | End) -> list[Var]:
    if type(node) is Move:
        return [node.variable] * (not node.stores)
    return [node.target] if type(node) is Op and node.target else []
