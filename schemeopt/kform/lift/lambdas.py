"""Lambda lifting (Johnsson), selective as in F#'s top-level representation pass.

The closure pass closes a known procedure's needs over its callees' and passes them as arguments.
This pass reshapes procedures so that more of them are known and fewer values are held. No step
makes a frame or a closure larger. Assumes the known calls that inference finds.
"""

from __future__ import annotations

from schemeopt.base.options import Build
from schemeopt.kform.ir import Program
from schemeopt.kform.lift.census import Census
from schemeopt.kform.lift.closed import lift_closed
from schemeopt.kform.lift.constants import lift_constants
from schemeopt.kform.lift.parameters import drop_unused_parameters
from schemeopt.kform.lift.uncurry import uncurry
from schemeopt.kform.lift.wrappers import split_wrappers
from schemeopt.kform.sweep import sweep


def lift_lambdas(program: Program, build: Build) -> Program:
    remarks, census = build.remarks, Census(program)
    # Each round takes one more level of currying.
    while uncurry(census, remarks):
        census = Census(program)
    if lift_closed(program, census, remarks):
        census = Census(program)
    # The first leaves every argument in its position, so the census serves the second too.
    if lift_constants(census, build) | drop_unused_parameters(census):
        sweep(program)
        census = Census(program)
    split_wrappers(census, remarks)
    sweep(program)
    return program
