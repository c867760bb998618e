"""The rule for each form: simplify an expression for what its context wants of it.

Each rule returns code with the effects of its input, and as much of its value as the context wants.
In an application, a rule may absorb the call: see `Application`. Operands are passed unsimplified,
so a procedure's body decides which of them are needed, and in what context.

The size of the output is measured in references, primitives, tests, assignments and lambdas. The
rules charge the scorer as they emit these.
"""

from __future__ import annotations

from schemeopt.core.cp0.bindings import bind_operands, matching_clause, simplify_letrec
from schemeopt.core.cp0.folding import fold_primitive
from schemeopt.core.cp0.inlining import simplify_reference
from schemeopt.core.cp0.operands import simplify_call, visit
from schemeopt.core.cp0.residual import build_if, build_let, build_seq
from schemeopt.core.cp0.results import constant_of
from schemeopt.core.cp0.state import EFFECT, TEST, VALUE, Application, Context, Operand, Rule, Scope
from schemeopt.core.forms import FALSE, TRUE, VOID, clause_variables, let_clause, make_let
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


def _constant(constant: Const, context: Context, scope: Scope) -> Expr:
    return constant


def _primitive(operator: PrimRef, context: Context, scope: Scope) -> Expr:
    if type(context) is Application:
        return fold_primitive(operator, context, scope)
    if context is VALUE:
        scope.scorer.spend(1)
        return operator
    return TRUE if context is TEST else VOID


def _sequence(seq: Seq, context: Context, scope: Scope) -> Expr:
    first = scope.simplify(seq.first, EFFECT)
    return build_seq(first, scope.simplify(seq.second, context), context, scope)


def _conditional(expr: If, context: Context, scope: Scope) -> Expr:
    """(if test a b) => (begin test a), if the result of the test is a true constant."""
    test = scope.simplify(expr.test, TEST)
    outcome = constant_of(test)
    if outcome is not None:
        branch = expr.otherwise if outcome is False else expr.then
        return build_seq(test, scope.simplify(branch, context), context, scope)
    # Passing an application to both branches would duplicate its operands.
    if type(context) is Application:
        context = VALUE
    then = scope.simplify(expr.then, context)
    return build_if(test, then, scope.simplify(expr.otherwise, context), context, scope)


def _assignment(assignment: Set, context: Context, scope: Scope) -> Expr:
    """An assignment to a variable that is never read keeps only the effects of its value."""
    usage = scope.renamed.get(assignment.variable) or scope.round.usages[assignment.variable]
    if not usage.was_referenced:
        return build_seq(scope.simplify(assignment.value, EFFECT), VOID, context, scope)
    scope.scorer.spend(1)
    value = scope.simplify(assignment.value, VALUE)
    usage.assigned = True
    return Set(usage.variable, value, assignment.site and scope.place(assignment.site))


def _call(call: Call, context: Context, scope: Scope) -> Expr:
    runs_once = call in scope.round.runs_once
    if type(call.operator) is Lambda and call.operator.inner:
        call = _expose_lambdas(call, scope)
    operands = [Operand(operand, scope) for operand in call.operands]
    site = scope.place(call.site)
    return simplify_call(call.operator, operands, site, context, scope, runs_once)


def _expose_lambdas(let: Call, scope: Scope) -> Call:
    """Bind a variable directly to its lambda, so that calls of it can be inlined.

    (let ((f (let ((x e)) (lambda ...)))) ...) => (let ((x e)) (let ((f (lambda ...))) ...))

    This evaluates `e` before the other values, which is one of the allowed orders. If one of them
    returns twice, the closure is made again, over the same `x`. So an assigned `x` gets a `let` of
    its own: sharing one with such a value would give it a new location each time.
    """
    clause = let_clause(let)
    if clause is None:
        return let
    outer: dict[Variable, Expr] = {}
    values = list(let.operands)
    for index, (variable, value) in enumerate(zip(clause.params, let.operands, strict=True)):
        inner = let_clause(value)
        if not inner or len(inner.params) != 1 or type(inner.body) is not Lambda:
            continue
        # An assigned variable's calls are never inlined. A top-level definition is left to the
        # lifting in operands.py, which can make `x` top-level too.
        if variable.top_level or scope.round.usages[variable].assigned:
            continue
        assert type(value) is Call
        outer[inner.params[0]] = value.operands[0]
        values[index] = inner.body
    if not outer:
        return let
    groups = [list(outer)]
    if any([scope.round.usages[variable].assigned for variable in outer]):
        groups = [[variable] for variable in outer]
    result: Expr = Call(let.operator, tuple(values), let.site)
    for group in reversed(groups):
        result = make_let(group, [outer[variable] for variable in group], result, let.site)
    assert type(result) is Call
    return result


def _lambda(procedure: Lambda, context: Context, scope: Scope) -> Expr:
    """A lambda that is applied becomes a `let`. Only one whose value is wanted stays a lambda.

    If no clause accepts the operands, the call stays, to fail at run time. Nothing is known about
    the parameters or the callers of a lambda that stays, so its bodies are simplified for a value.
    """
    if context is EFFECT:
        return VOID
    if context is TEST:
        return TRUE
    if type(context) is Application:
        if clause := matching_clause(procedure, len(context.operands), scope.round):
            inside = scope if procedure.inner else scope.called_from(context.site)
            return _or_pattern(clause, context, inside) or bind_operands(clause, context, inside)
        return scope.simplify(procedure, VALUE)

    scope.scorer.spend(1)
    if scope.round.speculation_depth:
        scope.round.at_risk.add(procedure)
    inside = scope if procedure.inner else scope.called_from(None)
    clauses: list[Clause] = []
    for clause in procedure.clauses:
        if not _is_hidden(clause, clauses):
            renamed = [inside.bind(variable).variable for variable in clause_variables(clause)]
            rest = renamed.pop() if clause.rest else None
            clauses.append(Clause(tuple(renamed), rest, inside.simplify(clause.body, VALUE)))
    return Lambda(tuple(clauses), procedure.name, procedure.position, procedure.inner)


def _is_hidden(clause: Clause, earlier: list[Clause]) -> bool:
    """Do the earlier clauses take every call that this one accepts?"""
    if not earlier:
        return False
    fewest = most = len(clause.params)
    if clause.rest:
        # Every larger count is accepted by the same clauses as this one is.
        most = max([len(other.params) for other in (clause, *earlier)]) + 1
    counts = range(fewest, most + 1)
    return all(any(other.accepts(count) for other in earlier) for count in counts)


def _or_pattern(clause: Clause, application: Application, scope: Scope) -> Expr | None:
    """Simplify the expansion of (or a b), or return None if the clause is something else.

    (let ((x a)) (if x x b)) => (if a #t (let ((x #f)) b))

    The #t can stand for `x` if `a` is a boolean, or if the context is a test. And `b` runs only
    when `x` is #f. So `a` needs no variable, and in a test it can be simplified as a test.
    """
    body, context = clause.body, application.outer
    if len(clause.params) != 1 or type(body) is not If or context not in (VALUE, TEST):
        return None
    [variable], [operand] = clause.params, application.operands
    for part in (body.test, body.then):
        if type(part) is not Ref or part.variable is not variable:
            return None
    first = visit(operand, TEST if context is TEST else VALUE)
    if context is VALUE and not scope.round.effects.is_boolean_valued(first):
        return None

    outcome = constant_of(first)
    if outcome is None:
        application.absorb([operand], ())
    else:
        # The branch is decided, so only the effects of `a` remain.
        application.absorb((), [operand])
        if outcome is not False:
            return TRUE
    usage = scope.bind(variable, scope.ready_operand(FALSE))
    second = scope.simplify(body.otherwise, context)
    if usage.referenced or usage.assigned:
        second = build_let([usage.variable], [FALSE], second, application.site)
    return second if outcome is False else build_if(first, TRUE, second, VALUE, scope)


RULES: dict[type, Rule] = {
    Const: _constant,
    Ref: simplify_reference,
    PrimRef: _primitive,
    Set: _assignment,
    If: _conditional,
    Seq: _sequence,
    Lambda: _lambda,
    Call: _call,
    Letrec: simplify_letrec,
}
