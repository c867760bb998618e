"""Which calls of a closed program may return more than once.

A call returns twice only if a continuation is captured while it runs, and is entered later. So a
function *captures* if it calls %call/cc, or a function that captures, even by a tail call. A call
of an unknown procedure may reach any function that escapes.

%call/ec makes nothing return twice, unless some other continuation leads back into its receiver:

    (guard (e (#t 0)) (with-exception-handler (lambda (e) (call/cc keep) (raise e)) fail))

That one is captured by a function that escapes, be it a handler or the receiver, or by one that
those call. So %call/ec counts as an unknown call, as every other control primitive does. A failed
check is no call at all here: its handler may capture, but can never return to it.
"""

from __future__ import annotations

from collections import defaultdict

from schemeopt.base.graphs import reachable
from schemeopt.base.options import Build
from schemeopt.cps.graph import continuations
from schemeopt.cps.ir import Call, Continuation, Function, Program
from schemeopt.primitives import primitive
from schemeopt.primitives.row import Flag, Primitive

# It gives procedures that were compiled apart, among them `call/cc`.
_RUN_PART = primitive("%run-part")
# A function, a primitive that captures, or None for any unknown procedure.
_Callee = Function | Primitive | None


class Reentry:
    def __init__(self, program: Program, build: Build) -> None:
        callers: defaultdict[_Callee, list[_Callee]] = defaultdict(list)
        for function in program.functions:
            if function.procedure.label:
                callers[function].append(None)
            for block in continuations(function):
                if type(block.end) is Call:
                    callers[_callee(block.end)].append(function)
        sources: list[_Callee] = [each for each in callers if type(each) is Primitive]
        if build.options.module or _RUN_PART in callers:
            sources.append(None)
        # The main procedure has a label too, but only the runtime calls it.
        for function in program.procedures[0].functions:
            callers[function] = []
        self._capturing = reachable(sources, callers)

    def may_return_twice(self, block: Continuation) -> bool:
        """Does the block end in a call that may?"""
        return type(block.end) is Call and _callee(block.end) in self._capturing


def _callee(call: Call) -> _Callee:
    callee = call.callee
    return None if type(callee) is Primitive and not callee.has(Flag.CAPTURES) else callee
