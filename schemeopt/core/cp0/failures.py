"""A memo of the attempts that are not worth repeating.

Without it, most of cp0's time would go to trying the same large procedure at call after call. An
attempt that learned nothing from its operands can be expected to fail in the same way at any other
call that has the same context, and whose operands tell nothing either.

In a large program there is a second memo, of the calls themselves. A later round could sometimes
inline one that an earlier round refused, but too seldom to repay trying them all again.

A memo only ever prevents an attempt. So a wrong entry can cost an inlining, but never
correctness.
"""

from __future__ import annotations

from schemeopt.base.source import Site
from schemeopt.core.cp0.meters import Obstacle
from schemeopt.core.cp0.operands import known_result, visit
from schemeopt.core.cp0.state import Application, Failure, Operand, Scope
from schemeopt.core.forms import called_primitive
from schemeopt.core.ir import Clause, Const, Lambda, PrimRef


def recall_failure(clause: Clause, application: Application, scope: Scope) -> Obstacle | None:
    """Why an attempt on this call would fail, or None if it is worth making.

    Only the operands that the failed attempt looked at matter, since it stopped before the others.
    """
    failure = scope.round.failures.get((clause, application.outer))
    if failure is None or scope.watchdog.attempt:
        return None
    for index in failure.visited:
        if not _tells_nothing(application.operands[index], scope):
            return None
    return failure.obstacle


def note_failure(clause: Clause, application: Application, scope: Scope, why: Obstacle) -> None:
    """Remember a failed attempt, unless it depended on something particular to this call."""
    # Inside another attempt, the limits depend on what that one has already spent. And a context
    # that is an application belongs to this call alone.
    if scope.watchdog.attempt or type(application.outer) is Application:
        return
    seen = {
        index: operand
        for index, operand in enumerate(application.operands)
        if operand.value or operand.moved_score is not None
    }
    if all([_tells_nothing(operand, scope) for operand in seen.values()]):
        scope.round.failures[clause, application.outer] = Failure(why, tuple(seen))


def recall_refusal(callee: Lambda, application: Application, scope: Scope) -> Obstacle | None:
    """In the copy that an attempt makes, a call stands or falls with its original."""
    refused, site = scope.round.refused, application.site
    if not refused:
        return None
    original = Site(site.position, site.procedure) if scope.watchdog.attempt else site
    return refused.get((original, callee.position))


def note_refusal(callee: Lambda, application: Application, scope: Scope, why: Obstacle) -> None:
    if scope.round.refused is not None and not scope.watchdog.attempt:
        scope.round.refused[application.site, callee.position] = why


def _tells_nothing(operand: Operand, scope: Scope) -> bool:
    """Is the operand none of these: a constant, a known procedure, a new record or list?"""
    # A visit would stop a lambda from being moved to its only call.
    if operand.value is None and (operand.moved_score is not None or type(operand.expr) is Lambda):
        return False
    known = known_result(visit(operand), scope)
    if isinstance(known, Const | Lambda | PrimRef):
        return False
    return called_primitive(known) not in ("%record", "list", "cons")
