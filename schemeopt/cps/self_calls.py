"""The `self-calls` pass: a function that calls itself in just one place does so by jumps.

    push frame; call self(x) then k   =>   push frame; jump entry(x)
    return r                          =>   if k's frame is on top, pop it and jump k(r); else return

The frame is pushed as ever, so the collector, `call/cc` and backtraces see no difference. Only the
C call and return are saved, and the memory of their frames. With two such calls the choice between
their return points would be predicted worse than a return is.
"""

from __future__ import annotations

from schemeopt.base.options import Build
from schemeopt.cps.graph import continuations
from schemeopt.cps.ir import Call, Program


def jump_for_self_calls(program: Program, build: Build) -> Program:
    for function in program.functions:
        ends = [block.end for block in continuations(function)]
        calls = [end for end in ends if type(end) is Call and end.callee is function and end.then]
        if len(calls) == 1:
            calls[0].by_jump = True
            text = f"{function.procedure.name or 'this lambda'} calls itself by a jump"
            build.remarks.add(calls[0].site.position, "loop", text)
    return program
