"""Split `letrec` until it binds only lambdas, to unassigned variables, in recursive groups.

    (letrec* ((f (lambda () (g a))) (a (read)) (g (lambda (x) (g x)))) (f))
 => (let ((a (read))) (letrec ((g ...)) (letrec ((f ...)) (f))))

After Ghuloum and Dybvig, "Fixing Letrec (reloaded)" (2009). A *procedure* here is a lambda bound
to an unassigned variable. Making one has no effect, so each strongly connected group of procedures
can go just before the first code that needs it. The other initializers keep their order, and so
do their effects. One of their variables becomes assigned only if code that mentions it must exist
before its initializer has run. Unused bindings vanish, those of `let` included.

Assumes that no variable is used before it has a value, which validate.py has seen to. Moving an
initializer's own variables out of it, as `_Splitter._flatten` does, also assumes that the
initializer returns only once. R7RS requires that of a `letrec*`, and redefine.py sees to it at top
level.
"""

from __future__ import annotations

from dataclasses import field
from enum import Enum, auto
from functools import cached_property

from schemeopt.base.options import Build
from schemeopt.base.plain import plain
from schemeopt.core.forms import (
    VOID,
    assigned_in,
    assimilate,
    is_inert,
    let_clause,
    make_let,
    map_children,
)
from schemeopt.core.ir import Call, Clause, Expr, Lambda, Letrec, Ref, Seq, Set, Variable
from schemeopt.core.promotion import promotable


def split_letrec(program: Expr, build: Build) -> Expr:
    return _Splitter(program).split(program)


@plain
class _Binding:
    variable: Variable
    value: Expr
    # The bindings of the same letrec that `value` mentions.
    needs: list[_Binding] = field(default_factory=list)


@plain
class _Scope:
    """One `letrec` that is being split."""

    # Mentions of this letrec's variables are added to this list. It is the `needs` of the binding
    # whose value is being split, or a list for the body.
    needs: list[_Binding] = field(default_factory=list)


class _Splitter:
    """One walk that splits each `letrec` once it has seen every mention of its variables."""

    def __init__(self, program: Expr) -> None:
        self._program = program
        # For each `letrec` variable of the input: its letrec and its binding.
        self._places: dict[Variable, tuple[_Scope, _Binding]] = {}
        self._assigned: set[Variable] = set()
        self._mentioned: set[Variable] = set()

    @cached_property
    def _assigned_anywhere(self) -> set[Variable]:
        """`_assigned` has only what the walk has met so far. Few programs need this second walk."""
        return assigned_in(self._program)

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
        """Record a reference or an assignment, and return the variable that the output uses."""
        self._mentioned.add(variable)
        if variable not in self._places:
            return variable
        scope, binding = self._places[variable]
        scope.needs.append(binding)
        return binding.variable

    def _split_let(self, let: Call, clause: Clause) -> Expr:
        """Drop the unused inert bindings. The body goes first, to show which are used."""
        body = self.split(clause.body)
        kept = {
            variable: self.split(value)
            for variable, value in zip(clause.params, let.operands, strict=True)
            if variable in self._mentioned or not is_inert(value)
        }
        return make_let(list(kept), list(kept.values()), body, let.site)

    def _split_letrec(self, letrec: Letrec) -> Expr:
        """Split the parts while collecting what each needs, and then schedule the live bindings.

        A binding is *used* if the body or an initializer with effects needs it, directly or through
        other bindings. An unused initializer stays only if it has effects.
        """
        scope = _Scope()
        bindings = self._flatten(letrec, scope)
        for binding in bindings:
            scope.needs = binding.needs
            binding.value = self.split(binding.value)
        body_needs = scope.needs = []
        body = self.split(letrec.body)

        effectful = [binding for binding in bindings if not is_inert(binding.value)]
        used = _reachable([*body_needs, *[need for each in effectful for need in each.needs]])
        kept = used.union(effectful)
        schedule = _Schedule(self._assigned)
        for binding in bindings:
            if binding in kept and not schedule.is_procedure(binding):
                schedule.initialize(binding, _Step.LET if binding in used else _Step.EFFECT)
        schedule.provide(body_needs)
        return schedule.wrap(body)

    def _flatten(self, letrec: Letrec, scope: _Scope) -> list[_Binding]:
        """The letrec's bindings, with those that `assimilate` takes out of its initializers.

        In (define f (let ((n 0)) (lambda ...))) at top level, `n` may become top-level too.
        """
        bindings = []
        for defined, init in letrec.bindings:
            flat = assimilate(defined, init)
            promoted: set[Variable] = set()
            if len(flat) > 1 and defined.top_level and defined not in self._assigned_anywhere:
                promoted = promotable(flat[-1][1], flat[:-1])
            for variable, value in flat:
                output = Variable(variable.name, True) if variable in promoted else variable
                bindings.append(_Binding(output, value))
                self._places[variable] = (scope, bindings[-1])
        return bindings


def _reachable(pending: list[_Binding]) -> set[_Binding]:
    found: set[_Binding] = set()
    while pending:
        binding = pending.pop()
        if binding not in found:
            found.add(binding)
            pending += binding.needs
    return found


class _Step(Enum):
    """The form that a step puts around the rest of the code."""

    LETREC = auto()  # (letrec ((f (lambda ...)) ...) rest)
    LET = auto()  # (let ((x value)) rest)
    DECLARE = auto()  # (let ((x (void))) rest)
    ASSIGN = auto()  # (begin (set! x value) rest)
    EFFECT = auto()  # (begin value rest)


class _Schedule:
    """The steps that stand for one letrec, outermost first.

    A step is added only when every binding that its values mention is in scope, or is in the step's
    own group of procedures. So the result is well scoped.
    """

    def __init__(self, assigned: set[Variable]) -> None:
        self._assigned = assigned
        self._steps: list[tuple[_Step, list[_Binding]]] = []
        self._in_scope: set[_Binding] = set()
        # The stack of Tarjan's algorithm. A procedure is *open* from when the search finds it until
        # its group is complete, and its *depth* is its index in this stack.
        self._open: list[_Binding] = []
        self._depths: dict[_Binding, int] = {}

    def is_procedure(self, binding: _Binding) -> bool:
        return type(binding.value) is Lambda and binding.variable not in self._assigned

    def initialize(self, binding: _Binding, step: _Step) -> None:
        """Run an initializer next: by `step`, or by an assignment if its variable was declared."""
        self.provide(binding.needs)
        self._add(_Step.ASSIGN if binding in self._in_scope else step, [binding])

    def provide(self, needs: list[_Binding]) -> int:
        """Bring these bindings into scope, and return the least depth of the open ones they reach.

        A binding that is neither in scope nor a procedure has not been initialized yet, so it is
        declared now and assigned later. If no open procedure is reached, the result is the
        height of the stack.
        """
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
        """One visit of Tarjan's search for strongly connected components.

        If this procedure reaches no open one below it, then it and those above it are a group.
        """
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
