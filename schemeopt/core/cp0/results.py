"""Simplified code is effects followed by a result: the second half of its `Seq` is no `Seq`."""

from __future__ import annotations

from schemeopt.base.datum import Datum
from schemeopt.core.ir import Const, Expr, Seq


def result_of(expr: Expr) -> Expr:
    return expr.second if type(expr) is Seq else expr


def constant_of(expr: Expr) -> Datum | None:
    result = result_of(expr)
    return result.value if type(result) is Const else None


def after(effect: Expr, expr: Expr) -> Expr:
    if type(expr) is Seq:
        return Seq(Seq(effect, expr.first), expr.second)
    return Seq(effect, expr)


def replace_result(expr: Expr, result: Expr) -> Expr:
    """The effects that come before the result of `expr`, and then `result` instead."""
    return after(expr.first, result) if type(expr) is Seq else result
