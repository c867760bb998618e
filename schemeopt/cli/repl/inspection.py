"""What the REPL shows of an expression, in place of running it."""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.base.options import Build
from schemeopt.core.forms import NOWHERE, assigned_in, free_variables, is_inert
from schemeopt.core.ir import Clause, Definition, Expr, Lambda, Letrec, Variable
from schemeopt.core.printer import show_expression


def show_expansion(definitions: Sequence[Definition], result: Expr) -> str:
    return show_expression(_joined(definitions, result))


def _joined(definitions: Sequence[Definition], result: Expr) -> Expr:
    return Letrec(tuple(definitions), result, ordered=True) if definitions else result


def show_residual(
    definitions: Sequence[Definition], result: Expr, earlier: Sequence[Definition], build: Build
) -> str:
    """What cp0 leaves, if it may use the procedures and constants among the `earlier` definitions.

    Any other variable is unknown to it, as a parameter would be.
    """
    # Only this command waits for the optimizer to load.
    from schemeopt.core.cp0.optimize import both_rounds

    assigned = {variable for _, value in earlier for variable in assigned_in(value)}
    known = {
        variable: value
        for variable, value in dict(earlier).items()
        if is_inert(value) and variable not in assigned
    }
    expr = _joined(definitions, result)
    reached: dict[Variable, None] = {}
    pending = [expr]
    while pending:
        new = [variable for variable in free_variables(pending.pop()) if variable not in reached]
        reached.update(dict.fromkeys(new))
        pending += [known[variable] for variable in new if variable in known]
    # Lambdas first, so that a stand-in never reads a procedure before it is defined.
    used = [(variable, value) for variable, value in known.items() if variable in reached]
    used.sort(key=lambda definition: type(definition[1]) is not Lambda)
    unknown = tuple([variable for variable in reached if variable not in known])
    closed = Lambda((Clause(unknown, None, _joined(used, expr)),), "", NOWHERE.position)
    optimized = both_rounds(closed, build)
    return show_expression(optimized.clauses[0].body if type(optimized) is Lambda else optimized)
