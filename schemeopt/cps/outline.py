"""Cuts a very large function into pieces that tail-call each other.

    k(x): ... x ... y ...  =>  k(x): tail call piece(x, y),  where  piece(x, y): ... x ... y ...

The C compiler's time grows faster than a function's size, and a long top level is one function.

A piece is a continuation with all that it dominates, so control enters it only at the top. It must
also have no edge out, or back to its top: control then leaves it only by leaving the function,
which makes the tail call right. It takes its live variables as arguments. Assumes closed functions.
"""

from __future__ import annotations

from schemeopt.base.options import Build
from schemeopt.cps.graph import continuations, dominators, in_order, size, successors
from schemeopt.cps.ir import Call, Continuation, Function, Jump, Kind, Procedure, Program
from schemeopt.cps.liveness import find_liveness
from schemeopt.kform.ir import Var

# The fewest nodes in a piece. A function is cut only if it has more than twice as many.
_PIECE_SIZE = 300
# No cut is made where more variables than this are live.
_MOST_ARGUMENTS = 16


def outline(program: Program, build: Build) -> Program:
    for function in program.functions:
        if size(continuations(function)) > 2 * _PIECE_SIZE:
            _split_long_blocks(function)
            program.procedures += _cut(function)
    return program


def _split_long_blocks(function: Function) -> None:
    """A cut is made only at a continuation, so long straight code is given some."""
    for block in continuations(function):
        while len(block.steps) > _PIECE_SIZE:
            rest = Continuation([], block.steps[-_PIECE_SIZE:], block.end)
            block.steps, block.end = block.steps[:-_PIECE_SIZE], Jump(rest)


def _cut(function: Function) -> list[Procedure]:
    """Goes up the dominator tree, and cuts off each subtree that can be a piece and is big enough.

    An edge that leaves a block's subtree, or returns to the block, has a target no deeper in the
    tree than the block. Every other edge of the subtree has a deeper one. So the least depth of any
    target tells whether the subtree can be a piece.
    """
    order = continuations(function)
    live_in = find_liveness(order)
    parents = dominators(order, successors)
    depth = {function.entry: 0}
    for block in order[1:]:
        depth[block] = depth[parents[block]] + 1
    # Both start as facts about one block, and cover its subtree by the time that it is visited.
    sizes = {block: size([block]) for block in order}
    least_target_depth = {
        block: min([depth[k] for k in successors(block)], default=len(order)) for block in order
    }
    pieces = []
    for block in reversed(order[1:]):
        can_cut = least_target_depth[block] > depth[block]
        if can_cut and sizes[block] >= _PIECE_SIZE and len(live_in[block]) <= _MOST_ARGUMENTS:
            pieces.append(_make_piece(function, block, live_in[block]))
            sizes[block] = 1
        parent = parents[block]
        sizes[parent] += sizes[block]
        least_target_depth[parent] = min(least_target_depth[parent], least_target_depth[block])
    return pieces[::-1]


def _make_piece(function: Function, block: Continuation, live: set[Var]) -> Procedure:
    """Moves the block's code to the entry of a new procedure, and leaves a tail call of that."""
    source = function.procedure
    procedure = Procedure(source.variable, source.name, source.position, inner=True)
    params = [*block.params, *in_order(live)]
    entry = Continuation(params, block.steps, block.end)
    piece = Function(procedure, entry, len(params), False, function.results, Kind.KNOWN_TAIL)
    procedure.functions.append(piece)
    block.steps, block.end = [], Call(None, tuple(params), function.site, piece, None)
    return procedure
