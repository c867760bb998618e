"""Make generic arithmetic small, in code that runs once or rarely.

The C function for `+` tests for fixnums inline, which repays its size only where it is often run.
Its slow twin gives the same results and errors through a plain call.
"""

from __future__ import annotations

from dataclasses import replace

from schemeopt.cps.ir import Branch, Continuation
from schemeopt.kform.ir import Op
from schemeopt.primitives import PRIMITIVES
from schemeopt.primitives.row import Flag

_SLOW_TWINS = {
    row: replace(row, c_name=f"{row.c_name}_slowly")
    for row in PRIMITIVES.values()
    if row.has(Flag.HAS_SLOW_TWIN)
}


def move_out_of_line(block: Continuation) -> None:
    for step in block.steps:
        if type(step) is Op:
            step.primitive = _SLOW_TWINS.get(step.primitive, step.primitive)
    if type(block.end) is Branch:
        block.end.predicate = _SLOW_TWINS.get(block.end.predicate, block.end.predicate)
