"""Runs the specializer's rewrites in order, and then cp0 to simplify what they leave.

A rewrite that finds nothing to do returns the very object that it was given, which spares cp0 a
round. The pass takes and gives a linked program whose `letrec`s are split.
"""

from __future__ import annotations

from collections.abc import Callable

from schemeopt.base.options import Build
from schemeopt.core.cp0.optimize import optimize_linked
from schemeopt.core.ir import Expr
from schemeopt.core.letrec import split_letrec
from schemeopt.core.once import calls_that_run_once
from schemeopt.core.specialize.budget import Budget
from schemeopt.core.specialize.copies import copy_procedures
from schemeopt.core.specialize.expose import expose_calls
from schemeopt.core.specialize.fusion import fuse_lists
from schemeopt.core.specialize.structures import take_apart
from schemeopt.core.specialize.trees import size_of
from schemeopt.core.specialize.unshare import unshare_accumulators
from schemeopt.core.specialize.unused import drop_unused

# In nodes. A larger program gets one round of cp0 here, not two: cp0 is most of this pass's time.
_LARGE_PROGRAM = 30_000


def specialize(program: Expr, build: Build) -> Expr:
    """Copy, simplify and copy again; then fuse, take apart, drop and simplify.

    Exposing only serves the other rewrites, so its result is thrown away if none of them fires.
    """
    size = size_of(program)
    budget = Budget(size, {call.site for call in calls_that_run_once(program)})

    exposed = expose_calls(program)
    result = _add_procedures(copy_procedures, exposed, build, budget)
    if result is not exposed and size < _LARGE_PROGRAM:
        # Inlining the arguments shows the other rewrites what the loops do, and new known calls.
        program = _simplify(result, build)
        exposed = expose_calls(program)
        result = _add_procedures(copy_procedures, exposed, build, budget)

    # Fusion goes first, since it leaves fewer loops. Dropping goes last: an unused field of a
    # structure is by then an unused argument or result.
    result = _add_procedures(fuse_lists, result, build, budget)
    result = take_apart(unshare_accumulators(result), build)
    result = drop_unused(result, build)
    return program if result is exposed else _simplify(result, build)


def _add_procedures(
    rewrite: Callable[[Expr, Build, Budget], Expr], program: Expr, build: Build, budget: Budget
) -> Expr:
    """Run a rewrite that makes new procedures from old ones, and split the `letrec`s again.

    Splitting drops the old procedures that are left unused, so the next census ignores their calls.
    """
    result = rewrite(program, build, budget)
    return program if result is program else split_letrec(result, build)


def _simplify(program: Expr, build: Build) -> Expr:
    return split_letrec(optimize_linked(program, build), build)
