"""Split `letrec` until it binds only lambdas, to unassigned variables, in recursive groups.

    (letrec* ((f (lambda () (g a))) (a (read)) (g (lambda (x) (g x)))) (f))
 => (let ((a (read))) (letrec ((g ...)) (letrec ((f ...)) (f))))

After Ghuloum and Dybvig, "Fixing Letrec (reloaded)" (2009). Initializers keep their order. Lambdas
have no effects, so each strongly connected group of them goes just before the first code that
needs it. Unused bindings vanish. A variable becomes assigned only if code that mentions it must
exist before its initializer has run.

Assumes that no variable is used before it has a value.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto

from schemeopt.base.options import Build
from schemeopt.core.forms import VOID, assimilate, is_inert, let_clause, make_let, map_children
from schemeopt.core.ir import Call, Clause, Expr, Lambda, Letrec, Ref, Seq, Set, Variable


def split_letrec(program: Expr, build: Build) -> Expr:
    return _Splitter().split(program)


@dataclass(slots=True, eq=False)
class _Binding:
    variable: Variable
    value: Expr
    # The bindings of the same letrec that `value` mentions.
    needs: list[_Binding] = field(default_factory=list)


@dataclass(slots=True)
class _Scope:
    # Where mentions of this letrec's variables are being collected.
    needs: list[_Binding] = field(default_factory=list)


class _Splitter:
    def __init__(self) -> None:
        self._places: dict[Variable, tuple[_Scope, _Binding]] = {}
        self._assigned: set[Variable] = set()
        self._mentioned: set[Variable] = set()

    def split(self, expr: Expr) -> Expr:
        if type(expr) is Ref:
            return Ref(self._mention(expr.variable), expr.site)
        if type(expr) is Set:
            variable = self._mention(expr.variable)
            self._assigned.add(variable)
            return Set(variable, self.split(expr.value), expr.site)
        if type(expr) is Letrec:
            return self._split_letrec(expr)
        if type(expr) is Call and (clause := let_clause(expr)):
            return self._split_let(expr, clause)
        return map_children(self.split, expr)

    def _mention(self, variable: Variable) -> Variable:
        self._mentioned.add(variable)
        if variable not in self._places:
            return variable
        scope, binding = self._places[variable]
        scope.needs.append(binding)
        return binding.variable

    def _split_let(self, let: Call, clause: Clause) -> Expr:
        body = self.split(clause.body)
        kept = {
            variable: self.split(value)
            for variable, value in zip(clause.params, let.operands, strict=True)
            if variable in self._mentioned or not is_inert(value)
        }
        return make_let(list(kept), list(kept.values()), body, let.site)

    def _split_letrec(self, letrec: Letrec) -> Expr:
        scope = _Scope()
        bindings = []
        for defined, init in letrec.bindings:
            for variable, value in assimilate(defined, init):
                # What a top-level definition closes over is top-level too, so it needs no closure.
                promoted = defined.top_level and not variable.top_level
                bindings.append(
                    _Binding(Variable(variable.name, True) if promoted else variable, value)
                )
                self._places[variable] = (scope, bindings[-1])
        for binding in bindings:
            scope.needs = binding.needs
            binding.value = self.split(binding.value)
        scope.needs = []
        body = self.split(letrec.body)

        effectful = [binding for binding in bindings if not is_inert(binding.value)]
        mentioned = _reachable([*scope.needs, *[need for each in effectful for need in each.needs]])
        kept = mentioned.union(effectful)
        schedule = _Schedule(self._assigned)
        for binding in bindings:
            if binding in kept and not schedule.is_procedure(binding):
                schedule.initialize(binding, binding in mentioned)
        schedule.provide(scope.needs)
        return schedule.wrap(body)


def _reachable(pending: list[_Binding]) -> set[_Binding]:
    found: set[_Binding] = set()
    while pending:
        binding = pending.pop()
        if binding not in found:
            found.add(binding)
            pending += binding.needs
    return found


class _Step(Enum):
    LETREC = auto()
    LET = auto()
    DECLARE = auto()
    ASSIGN = auto()
    EFFECT = auto()


class _Schedule:
    """The steps that stand for one letrec, outermost first."""

    def __init__(self, assigned: set[Variable]) -> None:
        self._assigned = assigned
        self._steps: list[tuple[_Step, list[_Binding]]] = []
        self._in_scope: set[_Binding] = set()
        # Tarjan's stack of procedures whose group is not yet complete, and their places in it.
        self._open: list[_Binding] = []
        self._depths: dict[_Binding, int] = {}

    def is_procedure(self, binding: _Binding) -> bool:
        return type(binding.value) is Lambda and binding.variable not in self._assigned

    def initialize(self, binding: _Binding, mentioned: bool) -> None:
        self.provide(binding.needs)
        if binding in self._in_scope:
            self._add(_Step.ASSIGN, [binding])
        else:
            self._add(_Step.LET if mentioned else _Step.EFFECT, [binding])

    def provide(self, needs: list[_Binding]) -> int:
        """Bring these into scope. Returns the least depth of an open procedure that they reach."""
        reach = len(self._open)
        for binding in needs:
            if binding in self._in_scope:
                continue
            if binding in self._depths:
                reach = min(reach, self._depths[binding])
            elif self.is_procedure(binding):
                reach = min(reach, self._provide_procedure(binding))
            else:
                self._add(_Step.DECLARE, [binding])
        return reach

    def _provide_procedure(self, binding: _Binding) -> int:
        depth = self._depths[binding] = len(self._open)
        self._open.append(binding)
        reach = self.provide(binding.needs)
        if reach >= depth:
            self._add(_Step.LETREC, self._open[depth:])
            del self._open[depth:]
        return reach

    def _add(self, step: _Step, bindings: list[_Binding]) -> None:
        self._steps.append((step, bindings))
        self._in_scope.update(bindings)

    def wrap(self, body: Expr) -> Expr:
        for step, bindings in reversed(self._steps):
            variable, value = bindings[0].variable, bindings[0].value
            if step is _Step.LETREC:
                body = Letrec(tuple([(each.variable, each.value) for each in bindings]), body)
            elif step is _Step.LET:
                body = make_let([variable], [value], body)
            elif step is _Step.DECLARE:
                body = make_let([variable], [VOID], body)
            elif step is _Step.ASSIGN:
                body = Seq(Set(variable, value), body)
            else:
                body = Seq(value, body)
        return body
