"""The `closure` pass: decide where each continuation keeps its free variables.

    call f(...) then k             frame[1] = x; cs0 = y; call f(...) then k
    k(r): ... x ... y      =>      k(r): x = frame[1]; y = cs0; ...

The functions must be closed already. Afterwards, every value that outlives a call or a collection
is in a frame slot or a callee-save register, where the collector and `call/cc` can find it.
"""

from __future__ import annotations

from schemeopt.base.options import Build
from schemeopt.cps.closure.clobbers import Clobbers
from schemeopt.cps.closure.fields import place_field_loads, record_sizes
from schemeopt.cps.closure.frames import build_frames
from schemeopt.cps.closure.polls import place_polls
from schemeopt.cps.graph import continuations, makes_call, split_edges
from schemeopt.cps.ir import Program
from schemeopt.cps.tidy import straighten


def close(program: Program, build: Build) -> Program:
    """Frames come last, since both field loads and polls decide what a frame must hold."""
    for function in program.functions:
        split_edges(function)
    blocks = {function: continuations(function) for function in program.functions}
    sizes = record_sizes([block for order in blocks.values() for block in order])
    callers = {function for function, order in blocks.items() if any(map(makes_call, order))}
    for function in program.functions:
        place_field_loads(function, sizes)
        place_polls(function, callers, interruptible=build.options.module)
    # An executable's main procedure returns only to the runtime, which keeps nothing in registers.
    entered = program.procedures if build.options.module else program.procedures[1:]
    escaping = [function for each in entered if each.label for function in each.functions]
    clobbers = Clobbers(blocks, escaping)
    for group in clobbers.groups:
        used = [build_frames(function, build.options.callee_saves, clobbers) for function in group]
        clobbers.settle(group, used)
    for function in program.functions:
        straighten(function)
    return program
