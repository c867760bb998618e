"""One round of cp0 over a whole program, in which no variable is used before it has a value."""

from __future__ import annotations

from schemeopt.base.options import Build
from schemeopt.core.cp0.effects import Effects
from schemeopt.core.cp0.journal import Journal
from schemeopt.core.cp0.meters import Meter
from schemeopt.core.cp0.simplify import RULES
from schemeopt.core.cp0.state import VALUE, Round, Scope, Usage
from schemeopt.core.forms import clause_variables, subexpressions
from schemeopt.core.ir import Expr, Lambda, Letrec, Ref, Set, Variable
from schemeopt.core.letrec import split_letrec
from schemeopt.core.once import calls_that_run_once
from schemeopt.core.validate import guard_letrec

# A program with more variables than this is large: a call that one round refuses stays refused.
_MANY_VARIABLES = 1200


def optimize(program: Expr, build: Build) -> Expr:
    """A round as Chez Scheme runs it, while every standard procedure is still a primitive."""
    return _run(program, build, linked=False)


def optimize_again(program: Expr, build: Build) -> Expr:
    """A large program does without Chez Scheme's second round, since another follows linking."""
    return program if build.refused_calls else optimize(program, build)


def optimize_linked(program: Expr, build: Build) -> Expr:
    """A round after linking, with a few folds that Chez lacks.

    No library will be linked after it, so it introduces only those calls of primitives that the
    back end compiles directly. It also allows for library code that holds several values in one
    variable, as `dynamic-wind` does with the results of its thunk.
    """
    return _run(program, build, linked=True)


def _run(program: Expr, build: Build, linked: bool) -> Expr:
    usages = _take_census(program)
    effects = Effects(build.options.unsafe, lambda variable: not usages[variable].was_assigned)
    options = build.options
    journal = Journal(options) if build.remarks.wanted else None
    once = calls_that_run_once(program)
    is_large = len(usages) > _MANY_VARIABLES or once or build.refused_calls
    refused = build.refused_calls if is_large else None
    round = Round(options, linked, RULES, usages, effects, journal, once, refused)
    scope = Scope(round, renamed={}, scorer=Meter(), watchdog=Meter())
    result = scope.simplify(program, VALUE)
    if journal:
        journal.report(result, build.remarks)
    # Operands and scopes point at each other, and the cycle collector is off.
    for usage in usages.values():
        usage.operand = None
    usages.clear()
    return result


def _take_census(program: Expr) -> dict[Variable, Usage]:
    """Set the flags of the input's variables. The walk meets each binding before its uses."""
    usages: dict[Variable, Usage] = {}
    for node in subexpressions(program):
        if type(node) is Ref:
            usage = usages[node.variable]
            usage.multiply_referenced = usage.referenced
            usage.referenced = True
        elif type(node) is Set:
            usages[node.variable].assigned = True
        elif type(node) is Lambda:
            for clause in node.clauses:
                usages.update({variable: Usage(variable) for variable in clause_variables(clause)})
        elif type(node) is Letrec:
            usages.update({variable: Usage(variable) for variable, _ in node.bindings})
    return usages


def both_rounds(expr: Expr, build: Build) -> Expr:
    """The passes from `validate` to the second `letrec`, as pipeline.py orders them."""
    expr = guard_letrec(expr, build)
    for _ in range(2):
        if build.options.optimize and "cp0" not in build.options.disable:
            expr = optimize(expr, build)
        expr = split_letrec(expr, build)
    return expr
