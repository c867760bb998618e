"""The specializer's rewrites in order, with cp0 after them to collect what they expose.

Each rewrite returns its very argument if it finds nothing to do, and then cp0 is spared a round.
Assumes a linked program whose `letrec`s are split, and leaves one.
"""

from __future__ import annotations

from collections.abc import Callable

from schemeopt.base.options import Build
from schemeopt.core.cp0.optimize import optimize_linked
from schemeopt.core.ir import Expr
from schemeopt.core.letrec import split_letrec
from schemeopt.core.specialize.budget import Budget
from schemeopt.core.specialize.copies import copy_procedures
from schemeopt.core.specialize.expose import expose_calls
from schemeopt.core.specialize.fusion import fuse_lists
from schemeopt.core.specialize.structures import take_apart
from schemeopt.core.specialize.trees import size_of
from schemeopt.core.specialize.unshare import unshare_accumulators
from schemeopt.core.specialize.unused import drop_unused

# In nodes. A larger program gets one round of cp0 here, not two, since that is most of our time.
_LARGE_PROGRAM = 30_000


def specialize(program: Expr, build: Build) -> Expr:
    size = size_of(program)
    budget = Budget(size)

    def simplify(program: Expr) -> Expr:
        return split_letrec(optimize_linked(program, build), build)

    def add_procedures(rewrite: Callable[[Expr, Build, Budget], Expr], program: Expr) -> Expr:
        result = rewrite(program, build, budget)
        # Splitting drops the originals that have no use left, so that uses are counted truly.
        return program if result is program else split_letrec(result, build)

    exposed = expose_calls(program)
    result = add_procedures(copy_procedures, exposed)
    if result is not exposed and size < _LARGE_PROGRAM:
        # Inlining the arguments shows the other rewrites what the loops do, and new known calls.
        program = simplify(result)
        exposed = expose_calls(program)
        result = add_procedures(copy_procedures, exposed)

    # Fusion goes first, since it leaves fewer loops. Dropping goes last: an unused field of a
    # structure is by then an unused argument or result.
    result = add_procedures(fuse_lists, result)
    result = take_apart(unshare_accumulators(result), build)
    result = drop_unused(result, build)
    return program if result is exposed else simplify(result)
