"""The specializer's rewrites in order, with cp0 after them to collect what they expose.

Each rewrite returns its very argument if it finds nothing to do, and then cp0 is spared a round.
Assumes a linked program whose `letrec`s are split, and leaves one.
"""

from __future__ import annotations

from schemeopt.core.ir import Expr
from schemeopt.core.letrec import split_letrec
from schemeopt.cp0.optimize import optimize_linked
from schemeopt.options import Build
from schemeopt.specialize.budget import Budget
from schemeopt.specialize.copies import copy_procedures
from schemeopt.specialize.expose import expose_calls
from schemeopt.specialize.fusion import fuse_lists
from schemeopt.specialize.structures import take_apart
from schemeopt.specialize.unshare import unshare_accumulators
from schemeopt.specialize.unused import drop_unused

# Inlining a procedure argument can show a second round new calls with known arguments.
_COPY_ROUNDS = 2


def specialize(program: Expr, build: Build) -> Expr:
    def simplify(program: Expr) -> Expr:
        return split_letrec(optimize_linked(program, build), build)

    budget = Budget(program)
    exposed = expose_calls(program)
    for _ in range(_COPY_ROUNDS):
        copied = copy_procedures(exposed, build, budget)
        if copied is exposed:
            break
        # Splitting first drops the originals that have no use left, so cp0 counts uses truly.
        program = simplify(split_letrec(copied, build))
        exposed = expose_calls(program)

    # Fusion goes first, since it leaves fewer loops. Dropping goes last: an unused field of a
    # structure is by then an unused argument or result.
    result = fuse_lists(exposed, build, budget)
    if result is not exposed:
        result = split_letrec(result, build)
    result = take_apart(unshare_accumulators(result), build)
    result = drop_unused(result, build)
    return program if result is exposed else simplify(result)
