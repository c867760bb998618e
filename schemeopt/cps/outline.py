"""Cut a very large function into pieces that tail-call each other.

The C compiler's time grows faster than a function's size, and a long top level is one function.
A piece is a continuation with all that it dominates, provided that control never leaves them but
by leaving the function.
"""

from __future__ import annotations

from schemeopt.base.options import Build
from schemeopt.cps.graph import continuations, dominators, in_order, size, successors
from schemeopt.cps.ir import Call, Continuation, Function, Jump, Kind, Procedure, Program
from schemeopt.cps.liveness import find_liveness

_PIECE_SIZE = 300
_MOST_ARGUMENTS = 16


def outline(program: Program, build: Build) -> Program:
    for function in program.functions:
        if size(continuations(function)) > 2 * _PIECE_SIZE:
            program.procedures += _cut(function)
    return program


def _cut(function: Function) -> list[Procedure]:
    for block in continuations(function):
        while len(block.steps) > _PIECE_SIZE:
            rest = Continuation([], block.steps[-_PIECE_SIZE:], block.end)
            block.steps, block.end = block.steps[:-_PIECE_SIZE], Jump(rest)
    order = continuations(function)
    live_in = find_liveness(order)
    parents = dominators(order, successors)
    depth = {function.entry: 0}
    for block in order[1:]:
        depth[block] = depth[parents[block]] + 1
    # Over each subtree of dominators: its size, and the depth of the highest join it jumps to.
    sizes = {block: size([block]) for block in order}
    reach = {
        block: min([depth[k] for k in successors(block)], default=len(order)) for block in order
    }
    pieces = []
    for block in reversed(order[1:]):
        is_closed = reach[block] > depth[block]
        if is_closed and sizes[block] >= _PIECE_SIZE and len(live_in[block]) <= _MOST_ARGUMENTS:
            source = function.procedure
            procedure = Procedure(source.variable, source.name, source.position, inner=True)
            params = [*block.params, *in_order(live_in[block])]
            entry = Continuation(params, block.steps, block.end)
            piece = Function(
                procedure, entry, len(params), False, function.results, Kind.KNOWN_TAIL
            )
            procedure.functions.append(piece)
            pieces.append(procedure)
            block.steps, block.end = [], Call(None, tuple(params), function.site, piece, None)
            sizes[block] = 1
        parent = parents[block]
        sizes[parent] += sizes[block]
        reach[parent] = min(reach[parent], reach[block])
    return pieces[::-1]
