"""Making, recognizing and walking the forms of the core tree."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from schemeopt.base.datum import UNSPECIFIED
from schemeopt.base.source import Position, Site
from schemeopt.core.ir import (
    Call,
    Clause,
    Const,
    Expr,
    If,
    Lambda,
    Letrec,
    PrimRef,
    Ref,
    Seq,
    Set,
    Variable,
)
from schemeopt.primitives import PRIMITIVES
from schemeopt.primitives.row import Flag

VOID = Const(UNSPECIFIED)
TRUE = Const(True)
FALSE = Const(False)
_LEAVES = frozenset({Const, Ref, PrimRef})

# The site of code that a pass made up, and that cannot fail.
NOWHERE = Site(Position("<compiler>", 1, 1, library=True))


def make_let(
    variables: Sequence[Variable], values: Sequence[Expr], body: Expr, site: Site = NOWHERE
) -> Expr:
    """(let ((variable value) ...) body), or only the body if there is nothing to bind."""
    if not variables:
        return body
    binder = Lambda((Clause(tuple(variables), None, body),), "", site.position, inner=True)
    return Call(binder, tuple(values), site)


def call_primitive(name: str, operands: Sequence[Expr], site: Site) -> Call:
    return Call(PrimRef(PRIMITIVES[name]), tuple(operands), site)


def let_clause(expr: Expr) -> Clause | None:
    """If `expr` is a `let`, the clause that holds its variables and body."""
    if type(expr) is Call and type(expr.operator) is Lambda and len(expr.operator.clauses) == 1:
        clause = expr.operator.clauses[0]
        if clause.rest is None and len(clause.params) == len(expr.operands):
            return clause
    return None


def called_primitive(expr: Expr) -> str | None:
    """If `expr` calls a primitive with a number of arguments that it accepts, its name.

    The row of a C function is in no table, so it does not count.
    """
    if type(expr) is Call and type(expr.operator) is PrimRef:
        row = expr.operator.primitive
        if row.name in PRIMITIVES and row.accepts(len(expr.operands)):
            return row.name
    return None


def is_inert(expr: Expr) -> bool:
    """Does evaluating this have no effect, run no procedure, and never fail?

    It errs towards False, and assumes that each variable that is read already has a value.
    """
    if type(expr) is Call:
        return has_inert_operator(expr) and all([is_inert(operand) for operand in expr.operands])
    return isinstance(expr, Const | Ref | PrimRef | Lambda)


def has_inert_operator(call: Call) -> bool:
    """Is this a call of a primitive that has no effect and cannot fail on these operands?"""
    if type(call.operator) is not PrimRef:
        return False
    row = call.operator.primitive
    return row.has(Flag.DISCARD | Flag.UNRESTRICTED) and row.accepts(len(call.operands))


def assimilate(variable: Variable, value: Expr) -> list[tuple[Variable, Expr]]:
    """Flatten a `letrec` binding whose value ends in a lambda into several bindings, in order.

        (f (let ((n 0)) (lambda ...)))  =>  (n 0) (f (lambda ...))

    The last one binds `variable` to the lambda itself, so later passes know it as a procedure. An
    expression that runs for its effect is bound to a dummy variable. If the value does not end in
    a lambda, the result is the one binding as it was.
    """
    prefix: list[tuple[Variable, Expr]] = []
    tail = value
    while type(tail) is not Lambda:
        if type(tail) is Seq:
            prefix.append((Variable("_"), tail.first))
            tail = tail.second
        elif type(tail) is Letrec:
            prefix += tail.bindings
            tail = tail.body
        elif type(tail) is Call and (clause := let_clause(tail)) and _binds_in_sequence(tail):
            prefix += zip(clause.params, tail.operands, strict=True)
            tail = clause.body
        else:
            return [(variable, value)]
    return [*prefix, (variable, tail)]


def _binds_in_sequence(let: Call) -> bool:
    """Does this `let` mean the same as `let*`?

    They differ if an operand after the first returns twice: `let` then gives the earlier
    variables new locations, and `let*` does not.
    """
    return all([isinstance(operand, Const | Ref | Lambda) for operand in let.operands[1:]])


def clause_variables(clause: Clause) -> tuple[Variable, ...]:
    return clause.params if clause.rest is None else (*clause.params, clause.rest)


def scopes(binder: Lambda | Letrec) -> list[tuple[Sequence[Variable], Sequence[Expr]]]:
    """Each group of variables that the form binds, with the children that can see the group."""
    if isinstance(binder, Lambda):
        return [(clause_variables(clause), [clause.body]) for clause in binder.clauses]
    return [([variable for variable, _ in binder.bindings], children(binder))]


def children(expr: Expr) -> Sequence[Expr]:
    """The immediate subexpressions, in the order of the text."""
    if type(expr) is Call:
        return (expr.operator, *expr.operands)
    if type(expr) is If:
        return (expr.test, expr.then, expr.otherwise)
    if type(expr) is Lambda:
        return [clause.body for clause in expr.clauses]
    if type(expr) is Seq:
        return (expr.first, expr.second)
    if type(expr) is Set:
        return (expr.value,)
    if type(expr) is Letrec:
        return [*[value for _, value in expr.bindings], expr.body]
    return ()


def subexpressions(expr: Expr) -> Iterator[Expr]:
    """Every node, in the order of the text. A node comes before its children."""
    pending = [expr]
    while pending:
        expr = pending.pop()
        yield expr
        # Most nodes are calls and leaves, and most passes walk them all.
        if type(expr) is Call:
            pending += expr.operands[::-1]
            pending.append(expr.operator)
        elif type(expr) not in _LEAVES:
            pending += reversed(children(expr))


def mentioned_in(expr: Expr) -> set[Variable]:
    """The variables that are read or assigned anywhere in `expr`."""
    return {node.variable for node in subexpressions(expr) if isinstance(node, Ref | Set)}


def free_variables(expr: Expr) -> list[Variable]:
    """Those that `expr` mentions and does not bind, in the order of the text."""
    nodes = list(subexpressions(expr))
    binders = [node for node in nodes if isinstance(node, Lambda | Letrec)]
    bound = {variable for node in binders for group, _ in scopes(node) for variable in group}
    mentioned = [node.variable for node in nodes if isinstance(node, Ref | Set)]
    return [variable for variable in dict.fromkeys(mentioned) if variable not in bound]


def assigned_in(expr: Expr) -> set[Variable]:
    return {node.variable for node in subexpressions(expr) if type(node) is Set}


def map_children(rewrite: Callable[[Expr], Expr], expr: Expr) -> Expr:
    """The same form with `rewrite` applied to each child, in the order of `children`."""
    if type(expr) in _LEAVES:
        return expr
    if type(expr) is Call:
        operator = rewrite(expr.operator)
        return Call(operator, tuple([rewrite(operand) for operand in expr.operands]), expr.site)
    if type(expr) is If:
        return If(rewrite(expr.test), rewrite(expr.then), rewrite(expr.otherwise))
    if type(expr) is Lambda:
        clauses = [Clause(old.params, old.rest, rewrite(old.body)) for old in expr.clauses]
        return Lambda(tuple(clauses), expr.name, expr.position, expr.inner)
    if type(expr) is Seq:
        return Seq(rewrite(expr.first), rewrite(expr.second))
    if type(expr) is Set:
        return Set(expr.variable, rewrite(expr.value), expr.site)
    assert type(expr) is Letrec
    bindings = [(variable, rewrite(value)) for variable, value in expr.bindings]
    return Letrec(tuple(bindings), rewrite(expr.body), expr.ordered)
