"""Calls of primitives: drop them, hand them to a folder, or compute them now."""

from __future__ import annotations

from schemeopt.core.cp0.folders import FOLDERS
from schemeopt.core.cp0.folders.table import PrimitiveCall, evaluate
from schemeopt.core.cp0.operands import visit
from schemeopt.core.cp0.residual import build_seq
from schemeopt.core.cp0.results import constant_of
from schemeopt.core.cp0.state import EFFECT, TEST, Application, Scope
from schemeopt.core.forms import TRUE, VOID
from schemeopt.core.ir import Call, Const, Expr, PrimRef
from schemeopt.primitives import types


def fold_primitive(operator: PrimRef, application: Application, scope: Scope) -> Expr:
    """Absorb a call of a primitive, using what its context makes unnecessary.

    A call for effect needs no value, and nor does a test of a primitive that never returns #f.
    Such a call vanishes if it is simple: (if (cons a b) x y) => (begin a b x). If it may fail, it
    stays, but the test is still decided: (if (+ a 1) x y) => (begin (+ a 1) x).
    """
    row, context = operator.primitive, application.outer
    is_true = context is TEST and row.result != types.NOTHING and not row.result & types.FALSE
    if is_true or context is EFFECT:
        if scope.round.effects.is_simple_call(row, len(application.operands)):
            application.absorb((), application.operands)
            return TRUE if is_true else VOID
        if is_true:
            return build_seq(_fold(operator, application, scope), TRUE, context, scope)
    return _fold(operator, application, scope)


def _fold(operator: PrimRef, application: Application, scope: Scope) -> Expr:
    """Try the primitive's folders in order, then compute it if all its operands are constants.

    Failing both, the result is the call itself. A call that would fail is never computed, so it
    still fails at run time. The effects before a constant operand stay, as that operand is unused.
    """
    row, operands, round = operator.primitive, application.operands, scope.round
    for folder in FOLDERS.get(row.name, ()):
        if folder.applies(round) and row.accepts(len(operands)):
            result = folder.function(PrimitiveCall(row, application, scope), *operands)
            if result:
                if round.journal:
                    round.journal.folded(
                        application.site, row, result, folder.remark, scope.attempt
                    )
                return result

    values = [visit(operand) for operand in operands]
    if row.fold and (folded := evaluate(row, [constant_of(value) for value in values])) is not None:
        application.absorb((), operands)
        if round.journal:
            round.journal.folded(application.site, row, Const(folded), "", scope.attempt)
        return Const(folded)
    application.absorb(operands, ())
    scope.scorer.spend(1)
    return Call(operator, tuple(values), application.site)
