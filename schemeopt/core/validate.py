"""Make it an error to use a `letrec` variable before it has a value.

    (letrec* ((get (lambda () b)) (a (get)) (b 1)) ...)
 => (let ((ready #f))
      (letrec* ((get (lambda () (unless ready (%uninitialized 'b)) b))
                (a (get)) (b 1) (_ (set! ready #t)))
        ...))

After Waddell, Sarkar and Dybvig, "Fixing Letrec" (2005). A use is a reference or an assignment, and
it is *early* if it may run before its variable is initialized. Only early uses are guarded. The
analysis errs towards calling a use early; `_early_uses` gives its rule. With `--unsafe`, no use is
guarded.

Later passes may treat every `letrec` as `letrec*`. Only a continuation that returns twice from an
initializer can tell them apart, and where one might, this pass spells the assignments out.
"""

from __future__ import annotations

from dataclasses import field
from typing import NamedTuple

from schemeopt.base.datum import Symbol
from schemeopt.base.options import Build
from schemeopt.base.plain import plain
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
    if not survey.early and not (survey.captures and survey.unordered_with_code):
        return program
    return _Rewriter(survey).rewrite(program)


class _Use(NamedTuple):
    """A use of a `letrec` variable in one of the same letrec's initializers."""

    node: Ref | Set
    # The index of the step that initializes the variable.
    target: int
    # It is inside a lambda of the initializer, so it runs only if that lambda is called.
    in_lambda: bool


@plain
class _Step:
    """An initializer, with its uses of the same letrec's variables.

    (let ((table ...)) (lambda ...)) counts as two steps: the code before the lambda, and then the
    lambda. The first step cannot call the lambda, which does not exist until that step has ended.
    """

    # It is not inert, so it may call any procedure that it can get hold of.
    runs_code: bool
    uses: list[_Use] = field(default_factory=list)


@plain
class _Scope:
    """One `letrec`, while the survey is in its initializers."""

    # How many lambdas surround the letrec.
    lambda_depth: int
    # The step that the survey is in, to which uses of this letrec's variables are added.
    current: _Step


class _Survey:
    """One walk over the program, which finds the early uses of every `letrec`."""

    def __init__(self, captures: bool) -> None:
        # The program may capture a continuation, so an initializer may return twice.
        self.captures = captures
        self.early: set[Ref | Set] = set()
        # The unordered letrecs with an initializer that runs code.
        self.unordered_with_code: set[Letrec] = set()
        # For each variable of a letrec whose initializers are being visited: that letrec, and the
        # index of the step that initializes the variable.
        self._places: dict[Variable, tuple[_Scope, int]] = {}
        # The lambdas, not yet visited, that are the second step of an initializer.
        self._second_steps: dict[Expr, tuple[_Scope, _Step]] = {}

    def visit(self, expr: Expr, lambda_depth: int) -> None:
        """Add each use in `expr` to the current step of the letrec that binds its variable."""
        if type(expr) is Ref or type(expr) is Set:
            if expr.variable in self._places:
                scope, index = self._places[expr.variable]
                scope.current.uses.append(_Use(expr, index, lambda_depth > scope.lambda_depth))
        elif type(expr) is PrimRef:
            self.captures |= expr.primitive.has(Flag.CAPTURES)
        elif expr in self._second_steps:
            self._visit_second_step(expr, lambda_depth)
            return
        elif type(expr) is Lambda:
            lambda_depth += 1
        elif type(expr) is Letrec:
            self._visit_letrec(expr, lambda_depth)
            return
        for child in children(expr):
            self.visit(child, lambda_depth)

    def _visit_second_step(self, procedure: Expr, lambda_depth: int) -> None:
        scope, second = self._second_steps.pop(procedure)
        first, scope.current = scope.current, second
        self.visit(procedure, lambda_depth)
        scope.current = first

    def _visit_letrec(self, letrec: Letrec, lambda_depth: int) -> None:
        """Cut the initializers into steps, collect the uses in each, and find the early ones.

        The body runs once every variable has a value, so its uses are not collected.
        """
        scope = _Scope(lambda_depth, _Step(runs_code=False))
        steps: list[_Step] = []
        first_steps = []
        for variable, value in letrec.bindings:
            steps.append(_Step(runs_code=not is_inert(value)))
            first_steps.append(steps[-1])
            _, tail = assimilate(variable, value)[-1]
            if tail is not value:
                steps.append(_Step(runs_code=False))
                self._second_steps[tail] = (scope, steps[-1])
            self._places[variable] = (scope, len(steps) - 1)
        for step, (_, value) in zip(first_steps, letrec.bindings, strict=True):
            scope.current = step
            self.visit(value, lambda_depth)
        for variable, _ in letrec.bindings:
            del self._places[variable]
        self.early |= _early_uses(steps, letrec.ordered)
        if not letrec.ordered and any([step.runs_code for step in steps]):
            self.unordered_with_code.add(letrec)
        self.visit(letrec.body, lambda_depth)


def _early_uses(steps: list[_Step], ordered: bool) -> set[Ref | Set]:
    """Follow one letrec's steps in order, and collect the uses that may run too early.

    A step is *awake* once any of its code may run, including the bodies of its lambdas. A step that
    runs code wakes itself. Awake code may call whatever it mentions, so it also wakes each finished
    step whose variable it mentions. A mention of any other step's variable is early.

    An inert step stays asleep, so only its uses outside lambdas can be early. That is why mutually
    recursive procedures need no guards. Each step wakes at most once, so the search is linear.
    """
    early: set[Ref | Set] = set()
    awake: set[int] = set()
    # The steps that awake code mentioned before they had finished. That code may run again, so
    # each of these is woken by the first step after it that runs code.
    wanted: set[int] = set()
    to_wake: list[int] = []
    for index, step in enumerate(steps):
        # The steps below this index have finished. An unordered letrec initializes its variables
        # only after the last step.
        finished = index if ordered else 0
        if not step.runs_code:
            direct = [use for use in step.uses if not use.in_lambda]
            early.update([use.node for use in direct if use.target >= finished])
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
                if use.target < finished:
                    to_wake.append(use.target)
                else:
                    early.add(use.node)
                    wanted.add(use.target)
    return early


class _Rewriter:
    """Gives a "ready" flag to each variable with an early use, and tests it at those uses."""

    def __init__(self, survey: _Survey) -> None:
        self._survey = survey
        self._flags = {
            variable: Variable(f"{variable.name}-ready", variable.top_level)
            for variable in {use.variable for use in survey.early}
        }

    def rewrite(self, expr: Expr) -> Expr:
        survey = self._survey
        result = map_children(self.rewrite, expr)
        if type(result) is Letrec:
            flags = [self._flags[name] for name, _ in result.bindings if name in self._flags]
            result = self._raise_flags(result)
            if survey.captures and expr in survey.unordered_with_code:
                result = _assign_together(result)
            return make_let(flags, [FALSE] * len(flags), result)
        if (type(result) is Ref or type(result) is Set) and expr in survey.early:
            return self._guarded(result)
        return result

    def _guarded(self, use: Ref | Set) -> Expr:
        name = Const(Symbol(use.variable.name))
        fail = call_primitive("%uninitialized", [name], use.site or NOWHERE)
        guard = If(Ref(self._flags[use.variable]), VOID, fail)
        if isinstance(use, Ref):
            return Seq(guard, use)
        # An assignment fails when it stores, which is after its value has been computed.
        value = Variable("value")
        store = Set(use.variable, Ref(value), use.site)
        return make_let([value], [use.value], Seq(guard, store))

    def _raise_flags(self, letrec: Letrec) -> Letrec:
        """Set each flag when its variable gets a value.

        In a `letrec*` that is just after its initializer, and in a `letrec` just before the body.
        """
        if not letrec.ordered:
            body = letrec.body
            for variable, _ in letrec.bindings:
                if variable in self._flags:
                    body = Seq(Set(self._flags[variable], TRUE), body)
            return Letrec(letrec.bindings, body)
        bindings = []
        for variable, value in letrec.bindings:
            bindings.append((variable, value))
            if variable in self._flags:
                bindings.append((Variable("_"), Set(self._flags[variable], TRUE)))
        return Letrec(tuple(bindings), letrec.body, ordered=True)


def _assign_together(letrec: Letrec) -> Expr:
    """`letrec` as R7RS defines it: each return from an initializer stores all the values.

    (letrec ((x e)) body)  =>  (let ((x (void))) (let ((t e)) (set! x t) body))
    """
    variables = [variable for variable, _ in letrec.bindings]
    temporaries = [Variable(variable.name) for variable in variables]
    body = letrec.body
    for variable, temporary in zip(variables, temporaries, strict=True):
        body = Seq(Set(variable, Ref(temporary)), body)
    stores = make_let(temporaries, [value for _, value in letrec.bindings], body)
    return make_let(variables, [VOID] * len(variables), stores)
