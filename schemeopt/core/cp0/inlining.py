"""References to variables: copy propagation, and inlining where the reference is called.

    (let ((y x)) (f y y))                         =>  (f x x)
    (let ((f (lambda (x) (g x 1)))) (f a) (f b))  =>  (begin (g a 1) (g b 1))

A procedure with one use *moves* to its call, whatever its size. At any other call, cp0 *attempts*
to put a copy of the simplified body in the call's place, within the limits that meters.py explains.
Either way the call becomes a `let` of the parameters, which evaluates each operand once as the call
did. No variable can be captured, since each is bound once.

All this assumes that an unassigned variable keeps one value throughout its scope. For a top-level
variable, whose definition a continuation could run again, redefine.py has seen to that.
"""

from __future__ import annotations

from schemeopt.core.cp0.bindings import bind_operands, matching_clause
from schemeopt.core.cp0.failures import note_failure, note_refusal, recall_failure, recall_refusal
from schemeopt.core.cp0.folding import fold_primitive
from schemeopt.core.cp0.meters import Attempt, GiveUp, Meter, Obstacle
from schemeopt.core.cp0.operands import visit
from schemeopt.core.cp0.residual import build_reference
from schemeopt.core.cp0.results import result_of
from schemeopt.core.cp0.state import (
    EFFECT,
    TEST,
    Application,
    Context,
    Operand,
    Round,
    Scope,
    Usage,
)
from schemeopt.core.forms import TRUE, VOID
from schemeopt.core.ir import Clause, Const, Expr, Lambda, PrimRef, Ref

# How many speculative moves may be in progress, one inside another: see `_may_speculate`.
_MAX_SPECULATION_DEPTH = 3
# Both limits are multiplied by this for a library procedure that is passed a lambda. To inline
# `call/cc` or `vector-for-each` shows later passes what becomes of the lambda.
_LIBRARY_ALLOWANCE = 3
# The score limit for a call that runs once: the copy is then about as large as the call.
_NO_GROWTH = 2
# Once a round has added this much to a large program, the score limit is two fifths of the usual.
# Otherwise such a program would nearly double.
_MOST_GROWTH = 2000


def simplify_reference(reference: Ref, context: Context, scope: Scope) -> Expr:
    """Replace a reference by what is known of its variable's value, or else leave it.

    A constant, a primitive or another unassigned variable can be copied, since that repeats no
    effect and keeps the value's identity. A lambda is copied only where it is called. The effects
    that come before an operand's result stay with the binding.
    """
    if context is EFFECT:
        return VOID
    usage = scope.renamed.get(reference.variable)
    if usage is None:
        # It is free in a procedure that is being inlined. That procedure may be copied again, so
        # even a single reference in its body counts as several.
        usage = scope.round.usages[reference.variable]
        usage.multiply_referenced = True
    if usage.forbidden_by:
        raise GiveUp(usage.forbidden_by, Obstacle.RECURSIVE)

    operand = usage.operand
    if operand is None:
        return _leave(usage, context, scope, Obstacle.UNKNOWN)
    if operand.being_visited:
        operand.is_recursive = True
        return _leave(usage, context, scope, Obstacle.RECURSIVE)
    is_call = type(context) is Application and operand.value is None
    if is_call and (moved := _move_to_only_call(usage, context, scope)):
        return moved
    # Even an assigned variable needs this visit, since its binding will need the value.
    value = result_of(visit(operand))
    if usage.was_assigned:
        return _leave(usage, context, scope, Obstacle.ASSIGNED)
    if type(value) is Const:
        return value
    if type(value) is Ref:
        usage = _original(usage, scope.round.usages[value.variable])
    return _use_known_value(usage, context, scope)


def _leave(
    usage: Usage, context: Context, scope: Scope, obstacle: Obstacle, tried: Clause | None = None
) -> Expr:
    """Emit the reference as it is. If it is called, `obstacle` is why it was not inlined."""
    if scope.round.journal and type(context) is Application:
        obstacle = Obstacle.ASSIGNED if usage.was_assigned else obstacle
        scope.round.journal.refused(context.site, obstacle, tried)
    return build_reference(usage, scope)


def _original(alias: Usage, original: Usage) -> Usage:
    """Copy propagation: in (let ((alias original)) ...), which of the two to refer to.

    The original takes over the references to the alias, so it has several if the alias had.
    """
    if original.was_assigned:
        return alias
    original.was_multiply_referenced |= alias.was_multiply_referenced
    return original


def _use_known_value(usage: Usage, context: Context, scope: Scope) -> Expr:
    """For an unassigned variable: fold its primitive, inline its lambda, or else refer to it."""
    operand = usage.operand
    value = result_of(operand.value) if operand and operand.value else None
    if type(value) is PrimRef:
        if type(context) is Application:
            return fold_primitive(value, context, scope)
        return TRUE if context is TEST else value
    if operand and type(value) is Lambda:
        if type(context) is Application:
            return _inline(usage, operand, value, context, scope)
        if context is TEST:
            return TRUE
    return _leave(usage, context, scope, Obstacle.UNKNOWN)


def _move_to_only_call(usage: Usage, context: Context, scope: Scope) -> Expr | None:
    """Inline a procedure that has no other use, without visiting it first. None if it cannot be.

    The body is simplified once, here instead of at its definition. So it is under no limit of size,
    and it uses the renaming and the watchdog of the scope that defines it.
    """
    operand = _unvisited_lambda(usage)
    if operand is None:
        return None
    procedure, home, round = operand.expr, operand.scope, scope.round
    assert type(procedure) is Lambda and type(context) is Application
    clause = matching_clause(procedure, len(context.operands), round)
    if clause is None:
        return None

    # The watchdogs differ if the call is in an attempt and the definition is outside it.
    speculative = scope.watchdog is not home.watchdog
    is_refused = speculative and not _may_speculate(procedure, round)
    if speculative or round.speculation_depth:
        round.at_risk.add(procedure)
    if is_refused:
        return None
    caller = home.caller if procedure.inner else context.site
    inside = Scope(round, home.renamed, Meter(), home.watchdog, scope.attempt, caller)
    round.speculation_depth += speculative
    try:
        result = bind_operands(clause, context, inside)
    finally:
        round.speculation_depth -= speculative
    operand.moved_score = inside.scorer.spent
    if round.journal:
        name = usage.variable.name
        round.journal.inlined(context.site, procedure, name, result, scope.attempt, moved=True)
    return result


def _may_speculate(procedure: Lambda, round: Round) -> bool:
    """May this lambda move into an attempt, from a definition outside that attempt?

    Such a move is *speculative*: if the attempt fails, the body must be simplified again. With
    nested lambdas that would double the work at each level. So a lambda is put at risk only once,
    and only to a fixed depth. One that is refused is visited instead, and left to `_inline`.
    """
    return procedure not in round.at_risk and round.speculation_depth < _MAX_SPECULATION_DEPTH


def _unvisited_lambda(usage: Usage | None) -> Operand | None:
    """Follow a chain of variables that are each used once, to a lambda not yet simplified."""
    while usage and not (usage.was_assigned or usage.was_multiply_referenced):
        operand = usage.operand
        if operand is None or operand.value:
            return None
        if type(operand.expr) is not Ref:
            return operand if type(operand.expr) is Lambda else None
        usage = operand.scope.renamed.get(operand.expr.variable)
    return None


def _inline(
    usage: Usage, operand: Operand, procedure: Lambda, application: Application, scope: Scope
) -> Expr:
    """Try a copy of a simplified procedure in place of a call, and leave the call if that fails.

    `unroll_limit` bounds the copies of a procedure inside itself, and a recursive procedure counts
    as having one already. One copy beyond the limit is still tried, since its arguments may end the
    recursion, as in (fact 0). That copy fails if it mentions the procedure at all.

    If this is the procedure's only use, the copy replaces the original and may have any size.
    """
    round = scope.round
    clause = matching_clause(procedure, len(application.operands), round)
    if clause is None:
        return _leave(usage, application, scope, Obstacle.ARGUMENT_COUNT)
    # In (for-each (lambda (x) (for-each ...)) ...), the inner call is reached while the outer one
    # is being inlined, and Chez counts that as recursion. After linking, a call that is under no
    # attempt's watchdog does not count so, since each use of a library wrapper should be inlined.
    copies = 0 if round.linked and not scope.watchdog.attempt else operand.inlining_depth
    unrollings_left = round.options.unroll_limit - copies - operand.is_recursive
    if unrollings_left < -1:
        return _leave(usage, application, scope, Obstacle.RECURSIVE)
    takes_lambda = any([type(each.expr) is Lambda for each in application.operands])
    if application.runs_once and takes_lambda and usage.was_multiply_referenced:
        note_refusal(procedure, application, scope, Obstacle.RUNS_ONCE)
        return _leave(usage, application, scope, Obstacle.RUNS_ONCE)
    allowance = _LIBRARY_ALLOWANCE if takes_lambda and procedure.position.library else 1
    if obstacle := recall_refusal(procedure, application, scope):
        return _leave(usage, application, scope, obstacle, clause)
    if allowance == 1 and (obstacle := recall_failure(clause, application, scope)):
        note_refusal(procedure, application, scope, obstacle)
        return _leave(usage, application, scope, obstacle, clause)

    attempt = Attempt(scope.attempt)
    must_not_recur = unrollings_left < 0
    only_call = not (must_not_recur or usage.was_multiply_referenced)
    scorer = Meter() if only_call else Meter(_score_limit(application, scope, allowance), attempt)
    watchdog = scope.watchdog
    if watchdog.attempt is None:
        watchdog = Meter(round.options.effort_limit * allowance, attempt, Obstacle.TOO_MUCH_EFFORT)
    caller = None if procedure.inner else application.site
    inside = Scope(round, {}, scorer, watchdog, attempt, caller)
    if must_not_recur:
        inside.bind(usage.variable).forbidden_by = attempt

    result = _try(attempt, operand, clause, application, inside)
    if isinstance(result, Obstacle):
        obstacle = Obstacle.RECURSIVE if must_not_recur else result
        if application.runs_once:
            obstacle = Obstacle.RUNS_ONCE
        else:
            if obstacle is Obstacle.TOO_BIG and _has_grown_enough(round):
                obstacle = Obstacle.NO_ROOM
            note_failure(clause, application, scope, obstacle)
        note_refusal(procedure, application, scope, obstacle)
        return _leave(usage, application, scope, obstacle, clause)
    if only_call:
        operand.moved_score = scorer.spent
    else:
        scope.scorer.spend(scorer.spent)
        round.growth += 0 if scope.attempt else scorer.spent
    if round.journal:
        name = usage.variable.name
        round.journal.inlined(application.site, procedure, name, result, scope.attempt, only_call)
    return result


def _score_limit(application: Application, scope: Scope, allowance: int) -> int:
    """A fresh limit, or what is left of the current scorer's if that has one."""
    if scope.scorer.attempt is not None:
        return scope.scorer.limit - scope.scorer.spent
    round = scope.round
    limit = round.options.score_limit * allowance
    if application.runs_once:
        limit = _NO_GROWTH
    elif _has_grown_enough(round) and allowance == 1:
        limit = limit * 2 // 5
    return limit + len(application.operands)


def _has_grown_enough(round: Round) -> bool:
    return round.refused is not None and round.growth > _MOST_GROWTH


def _try(
    attempt: Attempt, operand: Operand, clause: Clause, application: Application, inside: Scope
) -> Expr | Obstacle:
    """Simplify the copy, or return the obstacle that stopped it.

    After a failure the call must count as not absorbed, so that `simplify_call` builds it.
    """
    operand.inlining_depth += 1
    try:
        return bind_operands(clause, application, inside)
    except GiveUp as failure:
        attempt.abandoned = True
        if failure.attempt is not attempt:
            # An attempt around this one has failed.
            raise
        # In ((f) x), the attempt on (f) may already have absorbed the outer call too.
        context: Context = application
        while type(context) is Application:
            context.used = None
            context = context.outer
        return failure.obstacle
    finally:
        operand.inlining_depth -= 1
