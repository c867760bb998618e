"""The copy of a closed function's body that takes the place of a call.

Assumes that the function binds each variable once, so that a copy needs only the arguments.
"""

from __future__ import annotations

from schemeopt.cps.graph import continuations, copy_blocks, nodes, return_to
from schemeopt.cps.ir import Abort, Branch, Call, Continuation, Function
from schemeopt.kform.ir import Check, Op


def body_for(call: Call, callee: Function) -> list[Continuation]:
    """A copy with new variables, its entry first, which returns to where `call` would.

    Backtraces show it as called from there.
    """
    copies = copy_blocks(continuations(callee))
    for copy in copies.values():
        copy.name = ""
        for node in nodes(copy):
            if not callee.procedure.inner and isinstance(node, (Op, Check, Branch, Call, Abort)):
                node.site = node.site.inlined_at(call.site)
    if call.then is not None:
        return_to(call.then, copies.values())
    return list(copies.values())
