"""`let` and `letrec`: simplify the body first, then keep only the bindings that it still needs."""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.core.cp0.operands import release_lifted, visit
from schemeopt.core.cp0.residual import build_call, build_let
from schemeopt.core.cp0.state import EFFECT, Application, Context, Operand, Round, Scope, Usage
from schemeopt.core.forms import NOWHERE, VOID, call_primitive, make_let
from schemeopt.core.ir import Call, Clause, Const, Expr, Lambda, Letrec, Ref, Variable

# How many subexpressions of a body to search for references. A chain of `let`s would otherwise
# search the same body again and again.
_SEARCH_LIMIT = 100


def matching_clause(procedure: Lambda, count: int, round: Round) -> Clause | None:
    """The clause that `count` arguments select, with any rest list built by a `let` inside it."""
    for clause in procedure.clauses:
        if not clause.accepts(count):
            continue
        if clause.rest is None:
            return clause
        extras = [round.temporary("item") for _ in range(count - len(clause.params))]
        rest = call_primitive("list", [Ref(extra) for extra in extras], NOWHERE)
        return Clause((*clause.params, *extras), None, make_let([clause.rest], [rest], clause.body))
    return None


def bind_operands(clause: Clause, application: Application, scope: Scope) -> Expr:
    """Absorb a call, as a `let` of the clause's parameters."""
    pairs = zip(clause.params, application.operands, strict=True)
    usages = [scope.bind(param, operand) for param, operand in pairs]
    return letify(usages, application, scope.simplify(clause.body, application.outer), scope)


def letify(
    usages: Sequence[Usage],
    application: Application,
    body: Expr,
    scope: Scope,
    also_used: Sequence[Operand] = (),
) -> Expr:
    """Bind around `body` those variables that it mentions; they stand for the first operands."""
    for usage in usages:
        usage.operand = None
    # An abandoned attempt can leave variables marked as referenced, which must not stop folding.
    if type(body) is Const:
        application.absorb((), application.operands)
        return body
    bindings: dict[Variable, Expr] = {}
    used = list(also_used)
    unused: list[Operand] = []
    for usage, operand in zip(usages, application.operands, strict=False):
        if usage.referenced:
            bindings[usage.variable] = visit(operand)
            used.append(operand)
        else:
            unused.append(operand)
            if usage.assigned:
                bindings[usage.variable] = VOID
    application.absorb(used, unused[::-1])

    # (let ((x e)) x) => e
    if type(body) is Ref and len(bindings) == 1 and body.variable in bindings:
        return bindings[body.variable]
    if type(body) is Call and bindings:
        body = _Substitution(bindings, scope.round).into_call(body, alone=True)
    if not bindings:
        return body
    return build_let(list(bindings), list(bindings.values()), body, application.site)


class _Substitution:
    """Drops a `let` into the call that is its body: (let ((x (f))) (g x 1)) => (g (f) 1).

    The value of a variable that is used once can take that reference's place if it is pure, or if
    nothing impure can be evaluated before it. Those that do are removed from `bindings`.
    """

    def __init__(self, bindings: dict[Variable, Expr], round: Round) -> None:
        usages = [round.usages[variable] for variable in bindings]
        self._bindings = bindings
        self._is_pure = round.effects.is_pure
        self._candidates = {
            usage.variable for usage in usages if not (usage.multiply_referenced or usage.assigned)
        }
        # An assigned variable's location must be made after the other values, in case one of
        # them returns twice.
        self._none_assigned = not any([usage.assigned for usage in usages])
        self._allowance = _SEARCH_LIMIT

    def into_call(self, call: Call, alone: bool) -> Expr:
        """`alone` says that everything else that the body evaluates before this call is pure."""
        if not self._candidates or self._allowance <= 0:
            return call
        parts = [call.operator, *call.operands]
        self._allowance -= len(parts)
        impure = [part for part in parts if not self._is_pure(part)]
        changed = [self._into(part, alone and impure in ([], [part])) for part in parts]
        return call if changed == parts else build_call(changed[0], changed[1:], call.site)

    def _into(self, expr: Expr, alone: bool) -> Expr:
        if type(expr) is Call:
            return self.into_call(expr, alone)
        if type(expr) is Ref and expr.variable in self._candidates:
            value = self._bindings[expr.variable]
            if (alone and self._none_assigned) or self._is_pure(value):
                self._candidates.remove(expr.variable)
                return self._bindings.pop(expr.variable)
        return expr


def simplify_letrec(letrec: Letrec, context: Context, scope: Scope) -> Expr:
    is_simple = scope.round.effects.is_simple
    operands = [Operand(value, scope) for _, value in letrec.bindings]
    usages = [
        scope.bind(variable, operand)
        for (variable, _), operand in zip(letrec.bindings, operands, strict=True)
    ]
    body = scope.simplify(letrec.body, context)
    # References have visited the operands whose values matter.
    for usage, operand in zip(usages, operands, strict=True):
        if operand.value or is_simple(operand.expr):
            continue
        if usage.was_referenced:
            visit(operand)
        else:
            operand.value = scope.simplify(operand.expr, EFFECT)

    bindings: list[tuple[Variable, Expr]] = []
    ordered = letrec.ordered
    score = 0
    for usage, operand in zip(usages, operands, strict=True):
        usage.operand = None
        if operand.lifted:
            bindings += release_lifted(operand)
            ordered |= operand.lifted.ordered
        if operand.value and (usage.referenced or not is_simple(operand.value)):
            bindings.append((usage.variable, operand.value))
            score += operand.score
        else:
            score += operand.moved_score or 0
            if usage.assigned:
                bindings.append((usage.variable, VOID))
    scope.scorer.spend(score)
    if not bindings or (type(body) is Const and all([is_simple(init) for _, init in bindings])):
        return body
    return Letrec(tuple(bindings), body, ordered)
