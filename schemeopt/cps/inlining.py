"""The copy of a closed function's body that takes the place of a call.

Assumes that the function binds each variable once, so that a copy needs only the arguments.
"""

from __future__ import annotations

from schemeopt.cps.graph import (
    continuations,
    copy_end,
    copy_steps,
    fresh,
    nodes,
    redirect,
    return_to,
)
from schemeopt.cps.ir import Abort, Branch, Call, Continuation, Function
from schemeopt.kform.ir import Atom, Check, Op


def body_for(call: Call, callee: Function) -> list[Continuation]:
    """A copy with new variables, its entry first, which returns to where `call` would.

    Backtraces show it as called from there.
    """
    renaming: dict[Atom, Atom] = {}
    copies: dict[Continuation, Continuation] = {}
    for block in continuations(callee):
        params = [fresh(param) for param in block.params]
        renaming.update(zip(block.params, params, strict=True))
        steps = copy_steps(block.steps, renaming)
        copies[block] = Continuation(params, steps, copy_end(block.end, renaming))
    for copy in copies.values():
        redirect(copy.end, copies)
        for node in nodes(copy):
            if not callee.procedure.inner and isinstance(node, (Op, Check, Branch, Call, Abort)):
                node.site = node.site.inlined_at(call.site)
    if call.then is not None:
        return_to(call.then, copies.values())
    return list(copies.values())
