"""`not`, the equalities, and type tests."""

from __future__ import annotations

from schemeopt.base.datum import Datum, list_items
from schemeopt.core.cp0.folders.table import PrimitiveCall, When, folder
from schemeopt.core.cp0.operands import known_result, visit
from schemeopt.core.cp0.residual import build_if
from schemeopt.core.cp0.results import constant_of, result_of
from schemeopt.core.cp0.state import TEST, VALUE, Operand
from schemeopt.core.forms import FALSE, TRUE
from schemeopt.core.ir import Call, Const, Expr, If, Lambda, PrimRef, Ref
from schemeopt.primitives import PRIMITIVES, types

# The longest list that `membership` turns into comparisons.
_MAX_CHOICES = 64
# Values that `eq?` tells apart as well as `equal?` does.
_IMMEDIATE = types.FIXNUM | types.BOOLEAN | types.NULL | types.CHAR | types.SYMBOL


@folder("not")
def negate(call: PrimitiveCall, operand: Operand) -> Expr:
    """(not e) => (if e #f #t), which an enclosing `if` then absorbs."""
    test = visit(operand, TEST)
    outcome = constant_of(test)
    if outcome is not None:
        return call.answers(outcome is False)
    return call.becomes(build_if(test, FALSE, TRUE, VALUE, call.scope), using=[operand])


@folder("eq?", "eqv?", "equal?")
@folder("char=?", "char-ci=?", "string=?", "string-ci=?", "boolean=?", "symbol=?", unsafe=True)
def compare_with_itself(call: PrimitiveCall, first: Operand, *others: Operand) -> Expr | None:
    """(eq? x x) => #t, if `x` is unassigned. The typed comparisons would also check its type."""
    reference = result_of(visit(first))
    if type(reference) is not Ref or call.scope.round.usages[reference.variable].was_assigned:
        return None
    for operand in others:
        other = result_of(visit(operand))
        if type(other) is not Ref or other.variable is not reference.variable:
            return None
    return call.answers(True)


@folder("eqv?", "equal?", when=When.LINKED)
def compare_identities(call: PrimitiveCall, left: Operand, right: Operand) -> Expr | None:
    """(equal? x 'a) => (eq? x 'a), since only the constant itself can equal an immediate one."""
    values = [visit(left), visit(right)]
    constants = [value for each in values if (value := constant_of(each)) is not None]
    if len(constants) == 1 and _is_immediate(constants[0]):
        return call.becomes(call.primitive("eq?", *values), using=[left, right])
    return None


@folder("memq", "memv", "%member", when=When.LINKED)
def membership(call: PrimitiveCall, key: Operand, items: Operand) -> Expr | None:
    """As a test, (memv x '(a b)) => (or (eq? x 'a) (eq? x 'b)). `case` expands to such tests."""
    constant = constant_of(visit(items)) if call.context is TEST else None
    choices = None if constant is None else list_items(constant)
    if not choices or len(choices) > _MAX_CHOICES or not all(map(_is_immediate, choices)):
        return None
    variable = call.temporary("key", shared=True)
    tests = [call.primitive("eq?", Ref(variable), Const(choice)) for choice in choices]
    body: Expr = tests.pop()
    for test in reversed(tests):
        body = If(test, TRUE, body)
    return call.is_defined_as([variable, call.temporary("choices")], body)


def _is_immediate(value: Datum) -> bool:
    return bool(types.type_of(value) & _IMMEDIATE)


@folder("procedure?")
def is_procedure(call: PrimitiveCall, operand: Operand) -> Expr | None:
    """(procedure? f) => #t, if `f` is known to be a lambda or a primitive."""
    known = known_result(visit(operand), call.scope)
    return call.answers(True) if isinstance(known, Lambda | PrimRef) else None


@folder(*[name for name, row in PRIMITIVES.items() if row.tests], when=When.LINKED)
def type_test(call: PrimitiveCall, operand: Operand) -> Expr | None:
    """(null? (list a)) => #f. This settles a dispatch on optional arguments."""
    assert call.row.tests
    known = known_type(known_result(visit(operand), call.scope))
    if not known & call.row.tests:
        return call.answers(False)
    return None if known & ~call.row.tests else call.answers(True)


def known_type(expr: Expr) -> types.Type:
    """A type that contains every value of this simplified expression."""
    if type(expr) is Const:
        return types.type_of(expr.value)
    if isinstance(expr, Lambda | PrimRef):
        return types.PROCEDURE
    if type(expr) is Call and type(expr.operator) is PrimRef:
        row = expr.operator.primitive
        return types.PAIR if row.name == "list" and expr.operands else row.result
    return types.ANY
