"""The usual turn of an innermost loop: its ways round on which no guard fails."""

from __future__ import annotations

from collections.abc import Container
from typing import NamedTuple

from schemeopt.cps.graph import dominators, reverse_postorder, successors
from schemeopt.cps.ir import Branch, Continuation, End


class Turn(NamedTuple):
    # The header first, and each block after all that lead to it. Any other block is a way out.
    blocks: list[Continuation]
    # For each block, those that the turn can go on to. The header is never among them.
    onward: dict[Continuation, list[Continuation]]
    # The ends that lead back to the header. They are jumps, if that has parameters.
    latches: dict[Continuation, End]
    # The blocks that every complete turn passes.
    always: set[Continuation]


def usual_successors(block: Continuation) -> tuple[Continuation, ...]:
    end = block.end
    return (end.then,) if type(end) is Branch and end.guard else successors(block)


def usual_turn(header: Continuation, body: set[Continuation], assumed: Container[End] = ()) -> Turn:
    """`body` is that of a loop over the usual edges. The `assumed` branches count as guards."""

    def usual(block: Continuation) -> list[Continuation]:
        targets = usual_successors(block)[: 1 if block.end in assumed else None]
        return [each for each in targets if each in body and each is not header]

    reached = reverse_postorder(header, usual)
    latches = {block: block.end for block in reached if header in usual_successors(block)}
    onward: dict[Continuation, list[Continuation]] = {}
    for block in reversed(reached):
        targets = [each for each in usual(block) if each in onward]
        if targets or block in latches:
            onward[block] = targets
    blocks = list(reversed(onward))
    parents = dominators(blocks, onward.__getitem__)
    always = set.intersection(*[_with_ancestors(latch, parents) for latch in latches])
    return Turn(blocks, onward, latches, always)


def _with_ancestors(
    block: Continuation, parents: dict[Continuation, Continuation]
) -> set[Continuation]:
    found = set()
    while block not in found:
        found.add(block)
        block = parents[block]
    return found
