"""Measuring, searching and copying pieces of the core tree."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from schemeopt.core.forms import (
    called_primitive,
    clause_variables,
    let_clause,
    make_let,
    map_children,
    subexpressions,
)
from schemeopt.core.ir import (
    Call,
    Clause,
    Const,
    Expr,
    If,
    Lambda,
    Letrec,
    Ref,
    Seq,
    Set,
    Variable,
)
from schemeopt.primitives import PRIMITIVES, types


def size_of(expr: Expr) -> int:
    return len(list(subexpressions(expr)))


def refers_to(expr: Expr, variable: Variable) -> bool:
    """Is `expr` itself a reference to `variable`?"""
    return type(expr) is Ref and expr.variable is variable


def mentions(expr: Expr, *variables: Variable) -> bool:
    """Does `expr` contain a reference to any of `variables`?"""
    wanted = set(variables)
    return any(type(node) is Ref and node.variable in wanted for node in subexpressions(expr))


def never_returns(expr: Expr) -> bool:
    """Does `expr` call a primitive that has no result, such as `error`?"""
    name = called_primitive(expr)
    return name is not None and PRIMITIVES[name].result == types.NOTHING


def with_clause(procedure: Lambda, params: Sequence[Variable], body: Expr) -> Lambda:
    """A lambda with the name and position of `procedure`, and this one clause."""
    clause = Clause(tuple(params), None, body)
    return Lambda((clause,), procedure.name, procedure.position, procedure.inner)


def bind_in_order(bindings: Sequence[tuple[Variable, Expr]], body: Expr) -> Expr:
    """(let* bindings body)"""
    for variable, value in reversed(bindings):
        body = make_let([variable], [value], body)
    return body


def last_part(expr: Expr) -> Expr | None:
    """The part in tail position of a `begin`, `let` or `letrec`; None for any other form."""
    if type(expr) is Seq:
        return expr.second
    if type(expr) is Letrec:
        return expr.body
    clause = let_clause(expr)
    return clause and clause.body


def with_last_part(expr: Expr, last: Expr) -> Expr:
    if type(expr) is Seq:
        return Seq(expr.first, last)
    if type(expr) is Letrec:
        return Letrec(expr.bindings, last, expr.ordered)
    assert type(expr) is Call and type(expr.operator) is Lambda
    binder = with_clause(expr.operator, expr.operator.clauses[0].params, last)
    return Call(binder, expr.operands, expr.site)


def tails(expr: Expr) -> list[Expr]:
    """The innermost expressions in tail position, apart from those that never return.

    The tails of (if a (begin b c) (if d e (error "no"))) are c and e.
    """
    if type(expr) is If:
        return tails(expr.then) + tails(expr.otherwise)
    if last := last_part(expr):
        return tails(last)
    return [] if never_returns(expr) else [expr]


def map_tails(rewrite: Callable[[Expr], Expr], expr: Expr) -> Expr:
    """`expr` with each of its `tails` rewritten."""
    if type(expr) is If:
        return If(expr.test, map_tails(rewrite, expr.then), map_tails(rewrite, expr.otherwise))
    if last := last_part(expr):
        return with_last_part(expr, map_tails(rewrite, last))
    return expr if never_returns(expr) else rewrite(expr)


class Cloner:
    """Copies code, with a new variable for each one that the code binds.

    `replaced` maps unassigned variables to the constants or references that take their place.
    `renamed` collects the new variable for each old one.
    """

    def __init__(self, replaced: dict[Variable, Expr]) -> None:
        self.replaced = replaced
        self.renamed: dict[Variable, Variable] = {}

    def bind(self, variable: Variable) -> Variable:
        new = self.renamed[variable] = Variable(variable.name, variable.top_level)
        return new

    def clause(self, clause: Clause) -> Clause:
        """A copy of `clause` without the parameters that are replaced."""
        kept = [each for each in clause_variables(clause) if each not in self.replaced]
        params = [self.bind(each) for each in kept]
        rest = params.pop() if clause.rest else None
        return Clause(tuple(params), rest, self.copy(clause.body))

    def copy(self, expr: Expr) -> Expr:
        """Of an `if` whose test turns out constant, only the branch that runs is copied."""
        if type(expr) is Ref:
            if expr.variable in self.replaced:
                return self.replaced[expr.variable]
            return Ref(self.renamed.get(expr.variable, expr.variable), expr.site)
        if type(expr) is Set:
            variable = self.renamed.get(expr.variable, expr.variable)
            return Set(variable, self.copy(expr.value), expr.site)
        if type(expr) is If:
            test = self.copy(expr.test)
            if type(test) is Const:
                return self.copy(expr.otherwise if test.value is False else expr.then)
            return If(test, self.copy(expr.then), self.copy(expr.otherwise))
        if type(expr) is Lambda:
            clauses = [self.clause(clause) for clause in expr.clauses]
            return Lambda(tuple(clauses), expr.name, expr.position, expr.inner)
        if type(expr) is Letrec:
            variables = [self.bind(variable) for variable, _ in expr.bindings]
            values = [self.copy(value) for _, value in expr.bindings]
            return Letrec(tuple(zip(variables, values, strict=True)), self.copy(expr.body))
        return map_children(self.copy, expr)
