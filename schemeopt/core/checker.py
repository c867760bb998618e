"""The invariants of the core tree: it is closed, and binds each variable once."""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.core.forms import children, scopes, subexpressions
from schemeopt.core.ir import Expr, Lambda, Letrec, Ref, Set, Variable


def check(program: Expr) -> None:
    """Assert that each variable is bound exactly once, and is mentioned only in its scope."""
    bound: set[Variable] = set()
    in_scope: set[Variable] = set()

    def visit_scope(variables: Sequence[Variable], parts: Sequence[Expr]) -> None:
        for variable in variables:
            assert variable not in bound, f"{variable.name} is bound twice"
            bound.add(variable)
        in_scope.update(variables)
        for part in parts:
            visit(part)
        in_scope.difference_update(variables)

    def visit(expr: Expr) -> None:
        assert isinstance(expr, Expr), f"{expr!r} is not an expression"
        if type(expr) is Lambda or type(expr) is Letrec:
            for variables, parts in scopes(expr):
                visit_scope(variables, parts)
        else:
            if type(expr) is Ref or type(expr) is Set:
                assert expr.variable in in_scope, f"{expr.variable.name} is out of scope"
            for child in children(expr):
                visit(child)

    visit(program)


def check_split(program: Expr) -> None:
    """After splitting, a `letrec` also binds only lambdas, to unassigned variables."""
    check(program)
    nodes = list(subexpressions(program))
    assigned = {node.variable for node in nodes if type(node) is Set}
    for node in nodes:
        if type(node) is Letrec:
            for variable, value in node.bindings:
                assert type(value) is Lambda, f"letrec binds {variable.name} to no lambda"
                assert variable not in assigned, f"letrec binds {variable.name}, which is assigned"
