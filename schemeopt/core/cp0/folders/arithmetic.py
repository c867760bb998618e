"""Arithmetic of which only some operands are constants.

Rounding makes generic arithmetic depend on its order, so safe code folds only the leading
constants. An exact zero beside a flonum acts as 0.0, which can change the sign of a zero or give a
NaN. So (+ 0 x), (- 0 x) and (* 0 x) all stay.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from schemeopt.base.datum import Datum, eqv
from schemeopt.core.cp0.folders.table import PrimitiveCall, When, evaluate, folder
from schemeopt.core.cp0.operands import visit
from schemeopt.core.cp0.results import constant_of
from schemeopt.core.cp0.state import Operand
from schemeopt.core.ir import Const, Expr

_COMBINED = "combined its constant operands"


def _is_same(value: Datum | None, wanted: int | None) -> bool:
    return value is not None and wanted is not None and eqv(value, wanted)


def _with_constant(call: PrimitiveCall, constant: Datum, others: Sequence[Operand]) -> Expr | None:
    """Absorb the call as one on `constant` and then `others`, or return None if that is no simpler.

    The row's identity is left out: (* 1 x) => (* x), which still checks that `x` is a number. Only
    unsafe code goes on to plain `x`, or reduces (bitwise-and 0 x) to 0.
    """
    name, round = call.row.name, call.scope.round
    values = [visit(operand) for operand in others]
    if round.options.unsafe and _is_same(constant, call.row.absorbing):
        return call.becomes(Const(constant))
    # (/ 1 x y) is not (/ x y).
    if _is_same(constant, call.row.identity) and (name != "/" or len(values) == 1):
        if round.options.unsafe and name != "/" and len(values) == 1:
            return call.becomes(values[0], using=others)
        if call.row.is_direct(len(values)) or not round.linked:
            return call.becomes(call.primitive(name, *values), using=others)
    if len(others) + 1 == len(call.application.operands):
        return None
    return call.becomes(call.primitive(name, Const(constant), *values), using=others)


@folder("+", "*", unsafe=True, remark=_COMBINED)
@folder("bitwise-and", "bitwise-ior", "bitwise-xor", remark=_COMBINED)
def regroup(call: PrimitiveCall, *operands: Operand) -> Expr | None:
    """(+ 1 x 2) => (+ 3 x)

    This needs an associative and commutative operation. The bitwise ones are; `+` and `*` are only
    if rounding is ignored. A constant of the wrong type stays among the others, and fails there.
    """
    total: Datum | None = None
    others = []
    for operand in operands:
        value = constant_of(visit(operand))
        combined = evaluate(call.row, [value] if total is None else [total, value])
        if combined is None:
            others.append(operand)
        else:
            total = combined
    return _with_constant(call, total, others) if total is not None and others else None


@folder("+", "*", "-", "/", remark=_COMBINED)
def fold_leading(call: PrimitiveCall, *operands: Operand) -> Expr | None:
    """(- 5 2 x) => (- 3 x). These operations go from left to right, so the result is the same."""
    total = constant_of(visit(operands[0])) if len(operands) > 1 else None
    if total is None:
        return None
    for index, operand in enumerate(operands[1:], start=1):
        combined = evaluate(call.row, [total, constant_of(visit(operand))])
        if combined is None:
            return _with_constant(call, total, operands[index:])
        total = combined
    return None


@folder("*", remark=_COMBINED)
def times_one(call: PrimitiveCall, *operands: Operand) -> Expr | None:
    """(* x 1) => (* x), which still checks that x is a number."""
    if len(operands) > 1 and _is_same(constant_of(visit(operands[-1])), call.row.identity):
        others = operands[:-1]
        if any([constant_of(visit(operand)) is None for operand in others]):
            return _with_constant(call, 1, others)
    return None


@folder("arithmetic-shift", unsafe=True, remark="a shift by zero changes nothing")
def shift_by_zero(call: PrimitiveCall, number: Operand, amount: Operand) -> Expr | None:
    count = constant_of(visit(amount))
    if count is not None and eqv(count, 0):
        return call.becomes(visit(number), using=[number])
    return None


@folder("exact-integer-sqrt", when=When.UNLINKED, remark="computed both values")
def integer_root(call: PrimitiveCall, operand: Operand) -> Expr | None:
    """(exact-integer-sqrt 17) => (values 4 1). A row's `fold` can give only one value."""
    number = constant_of(visit(operand))
    if type(number) is not int or number < 0:
        return None
    root = math.isqrt(number)
    return call.becomes(call.primitive("values", Const(root), Const(number - root * root)))
