"""The `outline` pass: cut a large function into pieces, but only where that cannot slow a loop.

The C compiler's time grows faster than a function's size, and `numbers` has made functions larger.
A piece here is a continuation with all that it dominates, and has no edge out or back to its top.
So it is entered at most once in each call of the function.
"""

from __future__ import annotations

from schemeopt.base.options import Build
from schemeopt.cps.graph import continuations, dominators, size, successors
from schemeopt.cps.ir import Continuation, Program
from schemeopt.cps.large.pieces import cut_pieces, split_long_blocks
from schemeopt.cps.liveness import find_liveness
from schemeopt.kform.ir import Var
from schemeopt.primitives.types import ADDRESS, LANES

# The fewest nodes in a piece. A function is cut only if it has more than twice as many.
_PIECE_SIZE = 300
# No cut is made where more variables than this are live.
_MOST_ARGUMENTS = 16


def outline(program: Program, build: Build) -> Program:
    for function in program.functions:
        order = continuations(function)
        if size(order) > 2 * _PIECE_SIZE:
            split_long_blocks(order, _PIECE_SIZE)
            order = continuations(function)
            live_in = find_liveness(order)
            program.procedures += cut_pieces(function, order, _choose_tops(order, live_in), live_in)
    return program


def _choose_tops(
    order: list[Continuation], live_in: dict[Continuation, set[Var]]
) -> list[Continuation]:
    """Goes up the dominator tree, and cuts off each subtree that can be a piece and is big enough.

    An edge that leaves a block's subtree, or returns to the block, has a target no deeper in the
    tree than the block. Every other edge of the subtree has a deeper one. So the least depth of any
    target tells whether the subtree can be a piece.
    """
    parents = dominators(order, successors)
    depth = {order[0]: 0}
    for block in order[1:]:
        depth[block] = depth[parents[block]] + 1
    # Both start as facts about one block, and cover its subtree by the time that it is visited.
    sizes = {block: size([block]) for block in order}
    least_target_depth = {
        block: min([depth[k] for k in successors(block)], default=len(order)) for block in order
    }
    tops = []
    for block in reversed(order[1:]):
        can_cut = least_target_depth[block] > depth[block]
        if can_cut and sizes[block] >= _PIECE_SIZE and _can_pass(live_in[block]):
            tops.append(block)
            sizes[block] = 1
        parent = parents[block]
        sizes[parent] += sizes[block]
        least_target_depth[parent] = min(least_target_depth[parent], least_target_depth[block])
    return tops


def _can_pass(live: set[Var]) -> bool:
    """A piece may poll on entry, and the collector would not update a raw address."""
    return len(live) <= _MOST_ARGUMENTS and all(each.type not in (ADDRESS, LANES) for each in live)
