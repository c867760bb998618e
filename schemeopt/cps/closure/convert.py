"""The closure pass's last stage: decide where each continuation keeps its free variables.

    k(r): ... x ... y      =>      frame[1] = x; cs0 = y; call f(...) then k
                                   k(r): x = frame[1]; y = cs0; ...

After Shao and Appel's closure pass for SML/NJ, with continuation closures on a stack.
"""

from __future__ import annotations

from schemeopt.base.options import Build
from schemeopt.cps.closure.fields import place_field_loads
from schemeopt.cps.closure.frames import build_frames
from schemeopt.cps.closure.polls import place_polls
from schemeopt.cps.graph import continuations, makes_call, split_edges
from schemeopt.cps.ir import Program
from schemeopt.cps.tidy import straighten
from schemeopt.kform.ir import Atom, Op
from schemeopt.primitives import lowered


def close(program: Program, build: Build) -> Program:
    callers = set()
    sizes: dict[Atom, int] = {}
    for function in program.functions:
        split_edges(function)
        for block in continuations(function):
            if makes_call(block):
                callers.add(function)
            for step in block.steps:
                if type(step) is Op and step.target is not None:
                    if step.primitive is lowered.CLOSURE:
                        sizes[step.target] = len(step.args) - 1
                    elif step.primitive is lowered.ENVIRONMENT:
                        sizes[step.target] = len(step.args)
    for function in program.functions:
        place_field_loads(function, sizes)
        place_polls(function, callers, interruptible=build.options.module)
        build_frames(function, build.options.callee_saves)
        straighten(function)
    return program
