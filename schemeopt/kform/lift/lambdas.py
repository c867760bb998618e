"""Lambda lifting (Johnsson), selective as in F#'s top-level representation pass.

Passing free variables as arguments is left to cps/closure/, which does it for a procedure whose
calls are all known. This pass reshapes procedures so that more of them qualify and fewer values
are held. No step makes a frame or a closure larger. Most steps need the known calls that type
inference finds.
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
    """Each rewrite works in place. One that returns True has made the census out of date."""
    remarks, census = build.remarks, Census(program)
    # Each round removes one more level of currying.
    while uncurry(census, remarks):
        census = Census(program)
    # This leaves parameters unused, and so comes before they are dropped.
    if lift_closed(program, census, remarks):
        census = Census(program)
    # Lifting constants leaves every argument in its position, so one census serves both.
    made_static = lift_constants(census, build)
    dropped = drop_unused_parameters(census)
    if made_static or dropped:
        sweep(program)
        census = Census(program)
    # This comes last, since the others remove uses of procedures as values.
    split_wrappers(census, remarks)
    sweep(program)
    return program
