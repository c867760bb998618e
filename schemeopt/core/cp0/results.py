"""Simplified code is some effects followed by a *result*, which gives its value.

The second half of a simplified `Seq` is never another `Seq`, so the result is one step away. That
lets a rewrite see the constant in (begin (display x) 5), as long as it keeps the effects.
"""

from __future__ import annotations

from schemeopt.base.datum import Datum
from schemeopt.core.ir import Const, Expr, Seq


def result_of(expr: Expr) -> Expr:
    return expr.second if type(expr) is Seq else expr


def constant_of(expr: Expr) -> Datum | None:
    """The value of the result, or None if that is no constant. Scheme's #f is False."""
    result = result_of(expr)
    return result.value if type(result) is Const else None


def after(effect: Expr, expr: Expr) -> Expr:
    """(begin effect expr), nested so that the result of `expr` stays one step away."""
    if type(expr) is Seq:
        return Seq(Seq(effect, expr.first), expr.second)
    return Seq(effect, expr)


def replace_result(expr: Expr, result: Expr) -> Expr:
    """The effects that come before the result of `expr`, and then `result` instead."""
    return after(expr.first, result) if type(expr) is Seq else result
