"""Makes parts of a closed function into *pieces*: functions that tail-call each other.

    k(x): ... x ... y ...  =>  k(x): tail call piece(x, y),  where  piece(x, y): ... x ... y ...

A piece takes its live variables as arguments, and returns where the whole function would.
"""

from __future__ import annotations

from collections.abc import Collection

from schemeopt.cps.graph import fresh, in_order, predecessors, redirect, successors
from schemeopt.cps.ir import Call, Continuation, Function, Jump, Kind, Procedure
from schemeopt.kform.ir import Var


def split_long_blocks(order: list[Continuation], longest: int) -> None:
    """A cut is made only at a continuation, so long straight code is given some."""
    for block in order:
        steps = block.steps
        for end in range(len(steps), longest, -longest):
            rest = Continuation([], steps[end - longest : end], block.end)
            block.steps, block.end = steps[: end - longest], Jump(rest)


def cut_pieces(
    function: Function,
    order: list[Continuation],
    tops: Collection[Continuation],
    live_in: dict[Continuation, set[Var]],
) -> list[Procedure]:
    """Starts a piece at each of `tops`, and wherever control would else enter one in its middle."""
    owners = _find_owners(order, set(tops))
    pieces = {
        block: _start_piece(function, block, in_order(live_in[block]))
        for block in order[1:]
        if owners[block] is block
    }
    loop_to_top = set()
    for block in order:
        stubs = {}
        for target in successors(block):
            if owners[block] is not owners[target]:
                params = [fresh(param) for param in target.params]
                piece = pieces[target]
                args = (*params, *piece.entry.params[len(params) :])
                stubs[target] = Continuation(params, [], Call(None, args, piece.site, piece, None))
            elif target in pieces:
                loop_to_top.add(target)
        redirect(block.end, stubs)
    for block, piece in pieces.items():
        if block in loop_to_top:
            # No edge may lead to a function's entry.
            params = [fresh(param) for param in block.params]
            piece.entry.params[: len(params)] = params
            piece.entry.end = Jump(block, tuple(params))
        else:
            piece.entry.steps, piece.entry.end = block.steps, block.end
    return [piece.procedure for piece in pieces.values()]


def _find_owners(
    order: list[Continuation], tops: set[Continuation]
) -> dict[Continuation, Continuation]:
    """The top of each block's piece. A block that two pieces lead to becomes a top itself.

    A round sees the edges that close loops only at its end, so each nested loop may take another.
    """
    sources = predecessors(order, successors)
    while True:
        owners: dict[Continuation, Continuation] = {}
        for block in order:
            arriving = {owners[source] for source in sources[block] if source in owners}
            owners[block] = arriving.pop() if len(arriving) == 1 and block not in tops else block
        entered = {
            block
            for block in order
            if owners[block] is not block
            and any(owners[source] is not owners[block] for source in sources[block])
        }
        if not entered:
            return owners
        tops |= entered


def _start_piece(function: Function, block: Continuation, live: list[Var]) -> Function:
    source = function.procedure
    procedure = Procedure(source.variable, source.name, source.position, inner=True)
    entry = Continuation([*block.params, *live], [], block.end)
    piece = Function(procedure, entry, len(entry.params), False, function.results, Kind.KNOWN_TAIL)
    piece.effort, piece.runs_once = function.effort, function.runs_once
    procedure.functions.append(piece)
    return piece
