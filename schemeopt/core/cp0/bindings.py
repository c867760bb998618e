"""`let` and `letrec`: simplify the body first, then keep only the bindings that it still needs."""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.core.cp0.operands import release_lifted, visit
from schemeopt.core.cp0.residual import build_call, build_let
from schemeopt.core.cp0.state import EFFECT, Application, Context, Operand, Round, Scope, Usage
from schemeopt.core.forms import NOWHERE, VOID, call_primitive, make_let
from schemeopt.core.ir import Call, Clause, Const, Expr, Lambda, Letrec, Ref, Variable

# How many subexpressions of a body `_Substitution` searches for references. Each `let` in a chain
# searches the same body, which without a limit would take quadratic time.
_SEARCH_LIMIT = 100


def matching_clause(procedure: Lambda, count: int, round: Round) -> Clause | None:
    """The clause that `count` arguments select, rewritten to take exactly that many.

    For three arguments, (lambda (a . rest) e) => (lambda (a b c) (let ((rest (list b c))) e)).
    """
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
    """Absorb a call as a `let`: bind the parameters to the operands, and simplify the body."""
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
    """Absorb a call: put a `let` around the simplified `body`, for the variables it mentions.

    `usages` are the variables of the first operands. Any operands after those must be `also_used`,
    which means that `body` contains them already. The variables' flags are complete by now. The
    operand of an unreferenced variable is kept only for its effects, and if the variable is still
    assigned then it is bound to an unspecified value.
    """
    for usage in usages:
        usage.operand = None
    # A constant mentions no variable, whatever flags an abandoned attempt has left set.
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
        body = _Substitution(bindings, scope.round).into_call(body, rest_is_pure=True)
    if not bindings:
        return body
    return build_let(list(bindings), list(bindings.values()), body, application.site)


class _Substitution:
    """Moves a `let`'s values into the call that is its body: (let ((x (f))) (g x 1)) => (g (f) 1).

    An unassigned variable with one reference is a candidate. Its value can replace that reference
    if the value is pure, or if nothing impure can be evaluated before the reference. The search
    enters only calls, never a branch or a lambda, so the value is still evaluated exactly once.
    The variables that are replaced are removed from `bindings`.
    """

    def __init__(self, bindings: dict[Variable, Expr], round: Round) -> None:
        usages = [round.usages[variable] for variable in bindings]
        self._bindings = bindings
        self._is_pure = round.effects.is_pure
        self._candidates = {
            usage.variable for usage in usages if not (usage.multiply_referenced or usage.assigned)
        }
        # A value that returns twice must give an assigned variable of this `let` a new location
        # each time. It would not if it moved inside the `let`.
        self._none_assigned = not any([usage.assigned for usage in usages])
        self._allowance = _SEARCH_LIMIT

    def into_call(self, call: Call, rest_is_pure: bool) -> Expr:
        """`rest_is_pure` says that whatever the body may evaluate before this call is pure."""
        if not self._candidates or self._allowance <= 0:
            return call
        parts = [call.operator, *call.operands]
        self._allowance -= len(parts)
        impure = [part for part in parts if not self._is_pure(part)]
        # The parts may run in any order, so each one needs all the others to be pure.
        changed = [self._into(part, rest_is_pure and impure in ([], [part])) for part in parts]
        return call if changed == parts else build_call(changed[0], changed[1:], call.site)

    def _into(self, expr: Expr, rest_is_pure: bool) -> Expr:
        if type(expr) is Call:
            return self.into_call(expr, rest_is_pure)
        if type(expr) is Ref and expr.variable in self._candidates:
            value = self._bindings[expr.variable]
            if (rest_is_pure and self._none_assigned) or self._is_pure(value):
                self._candidates.remove(expr.variable)
                return self._bindings.pop(expr.variable)
        return expr


def simplify_letrec(letrec: Letrec, context: Context, scope: Scope) -> Expr:
    """Simplify the body, and keep the bindings that are referenced or have effects.

    The initializers are operands, so references visit the ones whose values matter. Procedures
    that only call each other are never visited, and vanish. The order of the visits does not
    matter, since the bindings that stay keep their order.
    """
    is_simple = scope.round.effects.is_simple
    operands = [Operand(value, scope) for _, value in letrec.bindings]
    usages = [
        scope.bind(variable, operand)
        for (variable, _), operand in zip(letrec.bindings, operands, strict=True)
    ]
    body = scope.simplify(letrec.body, context)
    for usage, operand in zip(usages, operands, strict=True):
        if operand.value or is_simple(operand.expr):
            continue
        # It has effects, so it stays. A later initializer may still want its value.
        if usage.was_referenced:
            visit(operand)
        else:
            operand.value = scope.simplify(operand.expr, EFFECT)

    bindings = _surviving_bindings(usages, operands, scope)
    if not bindings or (type(body) is Const and all([is_simple(init) for _, init in bindings])):
        return body
    lifted_in_order = any([operand.lifted.ordered for operand in operands if operand.lifted])
    return Letrec(tuple(bindings), body, letrec.ordered or lifted_in_order)


def _surviving_bindings(
    usages: Sequence[Usage], operands: Sequence[Operand], scope: Scope
) -> list[tuple[Variable, Expr]]:
    """The bindings of a simplified `letrec`, each after those that were lifted out of it.

    This ends the scope of the variables, and charges the scorer for the code that stays.
    """
    is_simple = scope.round.effects.is_simple
    bindings: list[tuple[Variable, Expr]] = []
    score = 0
    for usage, operand in zip(usages, operands, strict=True):
        usage.operand = None
        if operand.lifted:
            bindings += release_lifted(operand)
        if operand.value and (usage.referenced or not is_simple(operand.value)):
            bindings.append((usage.variable, operand.value))
            score += operand.score
        else:
            score += operand.moved_score or 0
            if usage.assigned:
                bindings.append((usage.variable, VOID))
    scope.scorer.spend(score)
    return bindings
