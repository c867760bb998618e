"""Tests and fields of a record whose construction is in sight.

`define-record-type` expands to small lambdas around these primitives, so constructors, predicates
and accessors are inlined like any procedure. A construction never folds: each record is new.
"""

from __future__ import annotations

from schemeopt.core.cp0.folders.predicates import known_type
from schemeopt.core.cp0.folders.sequences import select
from schemeopt.core.cp0.folders.table import PrimitiveCall, folder
from schemeopt.core.cp0.operands import known_record_type, known_result, visit
from schemeopt.core.cp0.results import constant_of, result_of
from schemeopt.core.cp0.state import Operand, Scope
from schemeopt.core.forms import called_primitive
from schemeopt.core.ir import Call, Const, Expr, PrimRef, Ref
from schemeopt.primitives.types import RECORD


def _construction(record: Operand, scope: Scope) -> Call | None:
    """The call of `%record` that makes the operand's value, there or at a variable's binding."""
    known = known_result(visit(record), scope)
    return known if type(known) is Call and called_primitive(known) == "%record" else None


def _is_same_type(left: Expr, right: Expr, scope: Scope) -> bool:
    """Are the two certain to be one record type? They must be one constant or unassigned variable.

    One description is not enough, as each run of a local `define-record-type` makes a new type.
    """
    left, right = result_of(left), result_of(right)
    if type(left) is Ref and type(right) is Ref:
        return left.variable is right.variable and scope.round.effects.is_pure(left)
    return type(left) is Const and type(right) is Const and left.value is right.value


@folder("%record?", remark="folded the test: the record's type is known")
def is_record(call: PrimitiveCall, value: Operand, record_type: Operand) -> Expr | None:
    """Decide a record predicate, if the value cannot be a record or its construction is known."""
    scope = call.scope
    made = _construction(value, scope)
    if made is None:
        may_be_record = known_type(known_result(visit(value), scope)) & RECORD
        return None if may_be_record else call.answers(False)
    if _is_same_type(made.operands[0], visit(record_type), scope):
        return call.answers(True)
    actual = known_record_type(made.operands[0], scope)
    wanted = known_record_type(visit(record_type), scope)
    return call.answers(False) if actual and wanted and actual is not wanted else None


@folder("%record-ref", remark="folded the field of a known record")
def field(
    call: PrimitiveCall, record: Operand, record_type: Operand, position: Operand, name: Operand
) -> Expr | None:
    """(point-x (make-point a b)) => (begin b a), and likewise through a variable.

    The accessor must be for the type that was constructed, so that its check cannot fail.
    """
    scope = call.scope
    made = _construction(record, scope)
    if made is None or not _is_same_type(made.operands[0], visit(record_type), scope):
        return None
    index = constant_of(visit(position))
    if type(index) is not int or not 0 <= index < len(made.operands) - 1:
        return None
    if made is result_of(visit(record)):
        return select(call, record, made.operands, index + 1)

    # The record is in a variable, so it is still built, and other code may run before this read.
    # The field must be immutable, and its expression must give the same value when repeated here.
    # `_lift_fields` in operands.py names the fields to make that so.
    value = made.operands[index + 1]
    description = known_record_type(made.operands[0], scope)
    if description is None or index in description.mutable:
        return None
    if isinstance(value, Const | PrimRef | Ref) and scope.round.effects.is_pure(value):
        return call.becomes(scope.for_output().simplify(value, call.context))
    return None
