"""Constructors for cp0's output, which apply the local rewrites of sequences, `if` and calls.

The output is called *residual* code: what is left to do at run time. The parts that these functions
take are already simplified.
"""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.base.datum import eqv
from schemeopt.base.source import Site
from schemeopt.core.cp0.results import after, constant_of, replace_result, result_of
from schemeopt.core.cp0.state import EFFECT, TEST, VALUE, Context, Scope, Usage
from schemeopt.core.forms import make_let
from schemeopt.core.ir import Call, Const, Expr, If, Lambda, PrimRef, Ref, Seq, Variable


def build_reference(usage: Usage, scope: Scope) -> Ref:
    """Emit a reference, and record it in the variable's flags."""
    scope.scorer.spend(1)
    usage.multiply_referenced |= usage.referenced
    usage.referenced = True
    return Ref(usage.variable)


def build_seq(first: Expr, second: Expr, context: Context, scope: Scope) -> Expr:
    """(begin first second), without the simple parts whose values are unused."""
    is_simple = scope.round.effects.is_simple
    if is_simple(first):
        return second
    if context is EFFECT and is_simple(second):
        return first
    if type(first) is Seq and is_simple(first.second):
        first = first.first
    return after(first, second)


def build_sequence(steps: Sequence[Expr], context: Context, scope: Scope) -> Expr:
    result = steps[-1]
    for step in reversed(steps[:-1]):
        result = build_seq(step, result, context, scope)
    return result


def build_if(test: Expr, then: Expr, otherwise: Expr, context: Context, scope: Scope) -> Expr:
    """(if test then otherwise), or something shorter with the same effects in the same order."""
    # (if e x x) => (begin e x)
    if _are_alike(then, otherwise, context, scope):
        return build_seq(test, then, context, scope)
    # (if x x #f) => x
    is_and = type(otherwise) is Const and otherwise.value is False
    if is_and and _are_alike(test, then, TEST if context is TEST else VALUE, scope):
        return test
    inner = result_of(test)
    if type(inner) is If and (merged := _merge_ifs(inner, then, otherwise, context, scope)):
        return replace_result(test, merged)
    scope.scorer.spend(1)
    return If(test, then, otherwise)


def _merge_ifs(
    inner: If, then: Expr, otherwise: Expr, context: Context, scope: Scope
) -> Expr | None:
    """Simplify an `if` whose test is the `inner` one, if both inner branches end in constants.

    (if (if e #f #t) a b) => (if e b a)        (if (if e 1 2) a b) => (begin e a)

    Each constant selects an outer branch, which takes its place. If both select the same one, that
    branch follows the inner `if` instead, so no code is duplicated.
    """
    first, second = constant_of(inner.then), constant_of(inner.otherwise)
    if first is None or second is None:
        return None
    first_goes_to = otherwise if first is False else then
    if (first is False) == (second is False):
        effects = build_if(inner.test, inner.then, inner.otherwise, EFFECT, scope)
        return build_seq(effects, first_goes_to, context, scope)
    second_goes_to = otherwise if second is False else then
    return build_if(
        inner.test,
        replace_result(inner.then, first_goes_to),
        replace_result(inner.otherwise, second_goes_to),
        context,
        scope,
    )


def _are_alike(left: Expr, right: Expr, context: Context, scope: Scope) -> bool:
    """Can this context not tell the two expressions apart? It errs towards False."""
    if context is EFFECT:
        is_simple = scope.round.effects.is_simple
        return is_simple(left) and is_simple(right)
    if type(left) is Ref and type(right) is Ref:
        return left.variable is right.variable
    if type(left) is Const and type(right) is Const:
        if context is TEST:
            return (left.value is False) == (right.value is False)
        return eqv(left.value, right.value)
    return False


def build_call(operator: Expr, operands: Sequence[Expr], site: Site) -> Expr:
    """A call, which is reduced as in `_eta_reduce` if its operator is a lambda."""
    if type(operator) is Lambda and len(operator.clauses) == 1:
        clause = operator.clauses[0]
        if clause.rest is None and (call := _eta_reduce(clause.params, operands, clause.body)):
            return call
    return Call(operator, tuple(operands), site)


def build_let(
    variables: Sequence[Variable], values: Sequence[Expr], body: Expr, site: Site
) -> Expr:
    return _eta_reduce(variables, values, body) or make_let(variables, values, body, site)


def _eta_reduce(variables: Sequence[Variable], values: Sequence[Expr], body: Expr) -> Call | None:
    """(let ((x a) (y b)) (primitive x y)) => (primitive a b), or None for any other `let`.

    Both forms evaluate each value once, in any order, and then call the primitive.
    """
    if type(body) is not Call or type(body.operator) is not PrimRef:
        return None
    passed = [operand.variable if type(operand) is Ref else None for operand in body.operands]
    if passed == list(variables) and len(values) == len(variables):
        return Call(body.operator, tuple(values), body.site)
    return None
