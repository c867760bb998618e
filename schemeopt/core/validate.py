"""Make it an error to use a `letrec` variable before it has a value.

    (letrec* ((get (lambda () b)) (a (get)) (b 1)) ...)
 => (let ((ready #f))
      (letrec* ((get (lambda () (unless ready (%uninitialized 'b)) b))
                (a (get)) (b 1) (_ (set! ready #t)))
        ...))

After Waddell, Sarkar and Dybvig, "Fixing Letrec" (2005). Only a use that can come early is guarded:
the code in a lambda sleeps until an initializer that runs code can reach it.

Later passes may treat every `letrec` as `letrec*`. Only a continuation that returns twice from an
initializer can tell them apart, and where one might, this pass spells the assignments out.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from schemeopt.base.datum import Symbol
from schemeopt.base.options import Build
from schemeopt.core.forms import (
    FALSE,
    NOWHERE,
    TRUE,
    VOID,
    assimilate,
    call_primitive,
    children,
    is_inert,
    make_let,
    map_children,
)
from schemeopt.core.ir import (
    Const,
    Expr,
    If,
    Lambda,
    Letrec,
    PrimRef,
    Ref,
    Seq,
    Set,
    Variable,
)
from schemeopt.primitives.row import Flag


def guard_letrec(program: Expr, build: Build) -> Expr:
    survey = _Survey(captures=build.options.module)
    survey.visit(program, 0)
    if build.options.unsafe:
        survey.early.clear()
    if not survey.early and not (survey.captures and survey.running):
        return program
    return _Rewriter(survey).rewrite(program)


class _Use(NamedTuple):
    node: Ref | Set
    # The index of the step that initializes the variable.
    target: int
    in_lambda: bool


@dataclass(slots=True)
class _Step:
    """An initializer, with its uses of the same letrec's variables.

    (let ((table ...)) (lambda ...)) is two steps, since its lambda can sleep while the rest runs.
    """

    runs_code: bool
    uses: list[_Use] = field(default_factory=list)


@dataclass(slots=True)
class _Scope:
    """One `letrec`, while the survey is in its initializers."""

    lambda_depth: int
    current: _Step


class _Survey:
    def __init__(self, captures: bool) -> None:
        self.captures = captures
        self.early: set[Ref | Set] = set()
        # The unordered letrecs with an initializer that runs code.
        self.running: set[Letrec] = set()
        self._places: dict[Variable, tuple[_Scope, int]] = {}
        self._second_steps: dict[Expr, tuple[_Scope, _Step]] = {}

    def visit(self, expr: Expr, lambda_depth: int) -> None:
        if type(expr) is Ref or type(expr) is Set:
            if expr.variable in self._places:
                scope, index = self._places[expr.variable]
                scope.current.uses.append(_Use(expr, index, lambda_depth > scope.lambda_depth))
        elif type(expr) is PrimRef:
            self.captures |= expr.primitive.has(Flag.CAPTURES)
        elif expr in self._second_steps:
            scope, step = self._second_steps.pop(expr)
            first, scope.current = scope.current, step
            self.visit(expr, lambda_depth)
            scope.current = first
            return
        elif type(expr) is Lambda:
            lambda_depth += 1
        elif type(expr) is Letrec:
            self._visit_letrec(expr, lambda_depth)
            return
        for child in children(expr):
            self.visit(child, lambda_depth)

    def _visit_letrec(self, letrec: Letrec, lambda_depth: int) -> None:
        scope = _Scope(lambda_depth, _Step(runs_code=False))
        steps: list[_Step] = []
        first_steps = []
        for variable, value in letrec.bindings:
            steps.append(_Step(runs_code=not is_inert(value)))
            first_steps.append(steps[-1])
            tail = assimilate(variable, value)[-1][1]
            if tail is not value:
                steps.append(_Step(runs_code=False))
                self._second_steps[tail] = (scope, steps[-1])
            self._places[variable] = (scope, len(steps) - 1)
        for step, (_, value) in zip(first_steps, letrec.bindings, strict=True):
            scope.current = step
            self.visit(value, lambda_depth)
        for variable, _ in letrec.bindings:
            del self._places[variable]
        self._find_early_uses(steps, letrec.ordered)
        if not letrec.ordered and any([step.runs_code for step in steps]):
            self.running.add(letrec)
        self.visit(letrec.body, lambda_depth)

    def _find_early_uses(self, steps: list[_Step], ordered: bool) -> None:
        """Follow the steps in order, waking each one whose lambdas running code can reach."""
        awake: set[int] = set()
        # Steps that waking code mentions. It cannot get at their values before they exist.
        wanted: set[int] = set()
        to_wake: list[int] = []
        for index, step in enumerate(steps):
            initialized = index if ordered else 0
            if not step.runs_code:
                direct = [use for use in step.uses if not use.in_lambda]
                self.early.update([use.node for use in direct if use.target >= initialized])
                if index in wanted and ordered:
                    to_wake.append(index)
                continue
            to_wake.append(index)
            while to_wake:
                waking = to_wake.pop()
                if waking in awake:
                    continue
                awake.add(waking)
                for use in steps[waking].uses:
                    if use.target < initialized:
                        to_wake.append(use.target)
                    else:
                        self.early.add(use.node)
                        wanted.add(use.target)


class _Rewriter:
    def __init__(self, survey: _Survey) -> None:
        self._survey = survey
        self._flags = {
            variable: Variable(f"{variable.name}-ready", variable.top_level)
            for variable in {use.variable for use in survey.early}
        }

    def rewrite(self, expr: Expr) -> Expr:
        result = map_children(self.rewrite, expr)
        if type(result) is Letrec:
            return self._raise_flags(result, self._survey.captures and expr in self._survey.running)
        if (type(expr) is Ref or type(expr) is Set) and expr in self._survey.early:
            name = Const(Symbol(expr.variable.name))
            fail = call_primitive("%uninitialized", [name], expr.site or NOWHERE)
            guard = If(Ref(self._flags[expr.variable]), VOID, fail)
            if type(result) is not Set:
                return Seq(guard, result)
            value = Variable("value")
            store = Set(result.variable, Ref(value), result.site)
            return make_let([value], [result.value], Seq(guard, store))
        return result

    def _raise_flags(self, letrec: Letrec, reentrant: bool) -> Expr:
        flags = [self._flags[name] for name, _ in letrec.bindings if name in self._flags]
        result: Expr
        if letrec.ordered:
            bindings = []
            for variable, value in letrec.bindings:
                bindings.append((variable, value))
                if variable in self._flags:
                    bindings.append((Variable("_"), Set(self._flags[variable], TRUE)))
            result = Letrec(tuple(bindings), letrec.body, ordered=True)
        else:
            body = letrec.body
            for flag in flags:
                body = Seq(Set(flag, TRUE), body)
            result = Letrec(letrec.bindings, body)
            if reentrant:
                result = _assign_together(result)
        return make_let(flags, [FALSE] * len(flags), result)


def _assign_together(letrec: Letrec) -> Expr:
    """`letrec` as R7RS defines it: each return from an initializer stores all the values."""
    variables = [variable for variable, _ in letrec.bindings]
    temporaries = [Variable(variable.name) for variable in variables]
    body = letrec.body
    for variable, temporary in zip(variables, temporaries, strict=True):
        body = Seq(Set(variable, Ref(temporary)), body)
    stores = make_let(temporaries, [value for _, value in letrec.bindings], body)
    return make_let(variables, [VOID] * len(variables), stores)
