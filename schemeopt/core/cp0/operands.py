"""Visiting operands on demand, and putting a call together once its operator is simplified."""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.base.datum import RecordType
from schemeopt.base.source import Site
from schemeopt.core.cp0.meters import Meter
from schemeopt.core.cp0.residual import build_call, build_seq, build_sequence
from schemeopt.core.cp0.results import result_of
from schemeopt.core.cp0.state import (
    EFFECT,
    VALUE,
    Application,
    Context,
    Lifted,
    Operand,
    Round,
    Scope,
    Use,
)
from schemeopt.core.forms import called_primitive, let_clause
from schemeopt.core.ir import Call, Const, Expr, Letrec, PrimRef, Ref, Variable
from schemeopt.core.promotion import promotable


def visit(operand: Operand, use: Use = VALUE) -> Expr:
    """The simplified operand. The first call computes it, in the operand's own scope.

    Later calls get the same value, so ask for a TEST only if nothing else can want the operand.
    """
    if operand.value is None and type(operand.expr) is Const:
        operand.value = operand.scope.simplify(operand.expr, use)
    elif operand.value is None:
        # The value may yet be dropped. So its size is only counted here, and charged if it is kept.
        scope = operand.scope.scored_by(Meter())
        operand.being_visited = True
        value = scope.simplify(operand.expr, use)
        operand.being_visited = False
        operand.score = scope.scorer.spent
        operand.value = value if type(value) is Ref else _lift_bindings(operand, value)
    return operand.value


def known_result(expr: Expr, scope: Scope) -> Expr:
    """The result of `expr`; or if that is an unassigned variable, the result that it is bound to.

    Use it only to learn what the value is. Putting it in the output would evaluate it twice.
    """
    result = result_of(expr)
    if type(result) is Ref:
        usage = scope.round.usages[result.variable]
        if not usage.was_assigned and usage.operand and usage.operand.value:
            return result_of(usage.operand.value)
    return result


def known_record_type(expr: Expr, scope: Scope) -> RecordType | None:
    """The description of the record type that `expr` gives, if that is known.

    A local `define-record-type` makes a new type from one description each time it runs. So
    different descriptions mean different types, but one description need not mean one type.
    """
    known = known_result(expr, scope)
    if type(known) is Call and called_primitive(known) == "%new-record-type":
        known = known.operands[0]
    return known.value if type(known) is Const and isinstance(known.value, RecordType) else None


def _lift_bindings(operand: Operand, value: Expr) -> Expr:
    """Take the bindings off the front of an operand's value, to show what the value is.

    (f (let ((n 0)) (lambda ...)))  =>  (letrec ((n 0)) (f (lambda ...)))

    If `f` is being inlined, the lambda can then be inlined into it. Other operands may run between
    the bindings and their body, so one of the two must be ivory. The values of a `let` must also be
    simple, because they end up in a `letrec`, and a value that returned twice could tell.

    An assigned variable is lifted only from an ivory body. Any other body could run twice, after
    another operand has returned twice, and each run must then get a location of its own.
    """
    round = operand.scope.round
    effects = round.effects
    if type(value) is Letrec:
        if effects.is_ivory(value.body) or _are_constant(value.bindings, round):
            return _lift(operand, Lifted(value.bindings, value.ordered), value.body)
    elif type(value) is Call:
        if clause := let_clause(value):
            bindings = list(zip(clause.params, value.operands, strict=True))
            are_simple = all([effects.is_simple(init) for init in value.operands])
            if are_simple if effects.is_ivory(clause.body) else _are_constant(bindings, round):
                return _lift(operand, Lifted(bindings, ordered=False), clause.body)
        elif operand.variable and called_primitive(value) == "%record":
            return _lift_fields(operand, value)
    return value


def _are_constant(bindings: Sequence[tuple[Variable, Expr]], round: Round) -> bool:
    is_ivory = round.effects.is_ivory
    return all([is_ivory(init) and not round.usages[name].assigned for name, init in bindings])


def _lift_fields(operand: Operand, record: Call) -> Expr:
    """Name the immutable fields of a record, so that reading one can use the name instead.

    (g (%record type (f)))  =>  (letrec* ((x (f)) (r (%record type x))) (g r))

    This is worth doing only if the operand is bound to a variable, as it is when `g` is inlined.
    The construction is lifted along with the fields, so no other operand runs between them.
    """
    scope = operand.scope
    type_expr, *fields = record.operands
    record_type = known_record_type(type_expr, scope)
    if record_type is None or len(fields) != len(record_type.fields):
        return record
    bindings: list[tuple[Variable, Expr]] = []
    for index, value in enumerate(fields):
        if index not in record_type.mutable and not isinstance(value, Ref | Const | PrimRef):
            variable = scope.round.temporary(record_type.fields[index], shared=True)
            bindings.append((variable, value))
            fields[index] = Ref(variable)
    if not bindings:
        return record
    assert operand.variable
    whole = scope.round.temporary(operand.variable.name, shared=True)
    bindings.append((whole, Call(record.operator, (type_expr, *fields), record.site)))
    return _lift(operand, Lifted(bindings, ordered=True), Ref(whole))


def _lift(operand: Operand, lifted: Lifted, body: Expr) -> Expr:
    """Leave `body` as the operand's value, and make the values of the lifted variables known."""
    operand.lifted = lifted
    for variable, value in lifted.bindings:
        operand.scope.round.usages[variable].operand = operand.scope.ready_operand(value)
    return body


def release_lifted(operand: Operand) -> Sequence[tuple[Variable, Expr]]:
    """The operand's lifted bindings, for the caller to bind. Their scope ends here.

    Those that the value of a top-level definition holds become top-level too. Inlining may have
    put them into other top-level procedures, which would otherwise need closures.
    """
    if operand.lifted is None:
        return ()
    usages, defined = operand.scope.round.usages, operand.variable
    for variable, _ in operand.lifted.bindings:
        usages[variable].operand = None
    if operand.value and defined and defined.top_level and not usages[defined].was_assigned:
        for variable in promotable(operand.value, operand.lifted.bindings):
            variable.top_level = True
    return operand.lifted.bindings


def simplify_call(
    operator: Expr,
    operands: Sequence[Operand],
    site: Site,
    context: Context,
    scope: Scope,
    runs_once: bool = False,
) -> Expr:
    """Simplify the operator in the context of its operands, and then finish the call.

    Whether or not the operator absorbs the call, the effects of each operand appear exactly once.
    The bindings that were lifted out of the operands go around the whole.
    """
    application = Application(operands, context, site, runs_once)
    result = scope.simplify(operator, application)
    if application.used is None:
        result = build_call(result, _operand_values(operands, scope), site)
    else:
        result = _keep_effects(application, result, scope)
    for operand in reversed(operands):
        if operand.lifted:
            result = Letrec(tuple(release_lifted(operand)), result, operand.lifted.ordered)
    return result


def _operand_values(operands: Sequence[Operand], scope: Scope) -> list[Expr]:
    """The operands of a call that stays, all simplified for their values."""
    # Charge for the visited ones first: an attempt that must fail then fails sooner.
    scope.scorer.spend(sum([operand.score for operand in operands]))
    values = [
        operand.value or scope.simplify(operand.expr, VALUE) for operand in reversed(operands)
    ]
    return values[::-1]


def _keep_effects(application: Application, result: Expr, scope: Scope) -> Expr:
    """Finish an absorbed call: put the effects of the unused operands before `result`.

    An unused operand that was visited stays unless it is simple. One that was never visited is
    simplified now, for effect, unless it is a lambda that has moved to its only call. The scorer is
    charged for the used operands, and for whatever remains of the others.
    """
    score = 0
    for operand in application.used or ():
        score += operand.score
    if not application.unused:
        scope.scorer.spend(score)
        return result
    visited: list[Expr] = []
    unvisited: list[Operand] = []
    for operand in application.unused:
        if operand.value and not scope.round.effects.is_simple(operand.value):
            visited.append(operand.value)
            score += operand.score
        elif operand.moved_score is not None:
            score += operand.moved_score
        elif operand.value is None:
            unvisited.append(operand)
    scope.scorer.spend(score)
    for operand in reversed(unvisited):
        effect = operand.scope.scored_by(scope.scorer).simplify(operand.expr, EFFECT)
        result = build_seq(effect, result, application.outer, scope)
    return build_sequence([*visited, result], application.outer, scope) if visited else result
