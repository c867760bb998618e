"""From the core tree to K-normal form, after MinCaml's K-normalization (Sumii).

    (f (g x) (set! y 1))  =>  t = g(x); %set-box!(y, 1); f(t, unspecified)

Each intermediate value gets a variable. A Call's operands are evaluated left to right, and its
operator last. On the way:
- A `let` disappears: its variables become other names for the atoms of its operands.
- A variable that `usage.py` calls static gets a slot, and any other assigned variable gets a box.
- A primitive's call becomes checks and operations, by `lower.py`.
- A call of a variable that is bound to a lambda, and never assigned, becomes a known call.
- An operand that lies very deep among conditional operands becomes a procedure of its own.

Assumes a linked program whose `letrec`s are split, so that they bind only lambdas.
"""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.base.datum import NULL, UNSPECIFIED
from schemeopt.base.options import Build
from schemeopt.base.source import Site
from schemeopt.core import ir as core
from schemeopt.core.forms import called_primitive
from schemeopt.kform.ir import (
    NOWHERE,
    Abort,
    Atom,
    Block,
    Call,
    Clause,
    Const,
    End,
    Fix,
    Global,
    If,
    Let,
    Procedure,
    Program,
    Return,
    Step,
    Var,
)
from schemeopt.kform.lower import Lowering
from schemeopt.kform.usage import applied_clause, find_usage
from schemeopt.kform.walk import append_binding
from schemeopt.primitives import lowered, primitive, types

# A call of `list` or `vector` with more computed operands than this is a long table. The C
# compiler's time grows with the square of the number of values that are live at once.
_MOST_LIVE_ITEMS = 64
# In (+ x (if a 0 (+ y (if b 0 ...)))), each `if` keeps a value live until its branches join. Moving
# a long chain of procedures to their only calls gives such code, and `pack` cannot shorten it.
_MOST_JOINS = 16


def normalize(program: core.Expr, build: Build) -> Program:
    return Program(_Normalizer(program, build).block(program), NOWHERE.position)


class _NeverReturns(Exception):
    """An operand aborts, so the rest of its block is unreachable."""

    def __init__(self, end: Abort) -> None:
        self.end = end


class _Normalizer:
    """A method appends to `steps`, the block being built, all that must run before its result."""

    def __init__(self, program: core.Expr, build: Build) -> None:
        self.usage = find_usage(program)
        self.safe = not build.options.unsafe
        self.has_host = build.options.module
        # Where each variable's value is: in the atom itself, or in the box or slot that it names.
        self.atoms: dict[core.Variable, Atom] = {}
        # The procedure that each variable bound by a Fix stands for.
        self.procedures: dict[Atom, Procedure] = {}
        # How many joins await the current block, and how many would await a branch made here.
        self.joins = self.joins_of_branch = 0

    def block(self, expr: core.Expr, steps: list[Step] | None = None, joins: int = 0) -> Block:
        steps = [] if steps is None else steps
        outer = self.joins, self.joins_of_branch
        self.joins = self.joins_of_branch = joins
        try:
            return Block(steps, self.end(expr, steps))
        except _NeverReturns as abort:
            return Block(steps, abort.end)
        finally:
            self.joins, self.joins_of_branch = outer

    def lowering(self, steps: list[Step], site: Site | None = None) -> Lowering:
        return Lowering(steps, site or NOWHERE, self.safe, self.has_host)

    def atom(self, expr: core.Expr, steps: list[Step]) -> Atom:
        """Evaluates an expression, and returns the atom that holds its value."""
        end = self.returning_end(expr, steps)
        if isinstance(end, Return):
            return end.value
        target = Var("")
        steps.append(Let(target, end))
        return target

    def effect(self, expr: core.Expr, steps: list[Step]) -> None:
        """Evaluates an expression whose value is unused."""
        append_binding(steps, None, self.returning_end(expr, steps))

    def returning_end(self, expr: core.Expr, steps: list[Step]) -> Return | Call | If:
        """Like `end`, where more is to follow in the block. An Abort cuts the block short."""
        outer, self.joins_of_branch = self.joins_of_branch, self.joins + 1
        end = self.end(self.apart_if_deep(expr), steps)
        self.joins_of_branch = outer
        if isinstance(end, Abort):
            raise _NeverReturns(end)
        return end

    def apart_if_deep(self, operand: core.Expr) -> core.Expr:
        """operand  =>  (letrec ((part (lambda () operand))) (part))"""
        if self.joins < _MOST_JOINS or not _may_branch(operand):
            return operand
        part = core.Variable("part")
        thunk = core.Lambda((core.Clause((), None, operand),), "", NOWHERE.position)
        return core.Letrec(((part, thunk),), core.Call(core.Ref(part), (), NOWHERE))

    def end(self, expr: core.Expr, steps: list[Step]) -> End:
        """Evaluates all but the last action of an expression, and returns that action.

        The caller makes it the end of a block, or names its value with a Let.
        """
        if isinstance(expr, core.Ref):
            return Return(self.read(expr.variable, steps))
        if isinstance(expr, Const):
            return Return(expr)
        if isinstance(expr, core.Call):
            return self.call(expr, steps)
        if isinstance(expr, core.If):
            joins = self.joins_of_branch
            return If(
                self.block(self.apart_if_deep(expr.test), joins=joins + 1),
                self.block(expr.then, joins=joins),
                self.block(expr.otherwise, joins=joins),
            )
        if isinstance(expr, core.Seq):
            self.effect(expr.first, steps)
            return self.end(expr.second, steps)
        if isinstance(expr, core.Lambda):
            variable = core.Variable(expr.name)
            self.fix([(variable, expr)], steps)
            return Return(self.atoms[variable])
        if isinstance(expr, core.Letrec):
            self.fix(expr.bindings, steps)
            return self.end(expr.body, steps)
        assert isinstance(expr, core.Set), "linking leaves primitives only as operators"
        value, place = self.atom(expr.value, steps), self.atoms[expr.variable]
        row = lowered.SET_GLOBAL if isinstance(place, Global) else lowered.SET_BOX
        self.lowering(steps, expr.site).op(row, place, value)
        return Return(Const(UNSPECIFIED))

    def read(self, variable: core.Variable, steps: list[Step]) -> Atom:
        place = self.atoms[variable]
        if isinstance(place, Global):
            value = self.lowering(steps).op(lowered.GLOBAL, place)
        elif variable in self.usage.assigned:
            value = self.lowering(steps).op(lowered.UNBOX, place)
        else:
            return place
        return _named(value, variable)

    def bind(self, variable: core.Variable, value: Atom, steps: list[Step]) -> None:
        """Gives a variable its place: a static slot, a box, or just the atom `value`.

        A constant or a procedure that is never reassigned needs no slot. Using it directly lets
        later passes see the constant, and keeps the procedure's calls known.
        """
        assigned = variable in self.usage.assigned
        needs_no_slot = isinstance(value, Const) or value in self.procedures
        if variable in self.usage.static and (assigned or not needs_no_slot):
            slot = self.atoms[variable] = Global(variable.name)
            self.lowering(steps).op(lowered.SET_GLOBAL, slot, value)
        elif assigned:
            self.atoms[variable] = _named(self.lowering(steps).op(lowered.BOX, value), variable)
        else:
            self.atoms[variable] = _named(value, variable)

    def fix(self, bindings: Sequence[tuple[core.Variable, core.Expr]], steps: list[Step]) -> None:
        """Appends a Fix for a group of lambdas.

        All their clauses are made before any body, so that the bodies can hold known calls of them.
        """
        pending: list[tuple[Clause, core.Clause]] = []
        procedures = []
        for variable, value in bindings:
            assert isinstance(value, core.Lambda)
            clauses = [
                Clause(
                    [Var(param.name) for param in _all_params(clause)],
                    clause.rest is not None,
                    Block([], Return(Const(UNSPECIFIED))),
                )
                for clause in value.clauses
            ]
            pending += zip(clauses, value.clauses, strict=True)
            name = self.atoms[variable] = Var(variable.name, types.PROCEDURE)
            procedures.append(Procedure(name, clauses, value.name, value.position, value.inner))
            self.procedures[name] = procedures[-1]
        for clause, source in pending:
            entry: list[Step] = []
            for param, atom in zip(_all_params(source), clause.params, strict=True):
                self.bind(param, atom, entry)
            clause.body = self.block(source.body, entry)
        steps.append(Fix(procedures))

    def call(self, call: core.Call, steps: list[Step]) -> End:
        """A primitive's call is lowered, a lambda's is a `let`, and any other becomes a Call."""
        operator = call.operator
        lowering = self.lowering(steps, call.site)
        if isinstance(operator, core.PrimRef) and operator.primitive.name == "call-with-values":
            return self.call_with_values(call, lowering)
        if _is_long_table(call):
            return self.long_table(call, lowering)
        args = [self.atom(operand, steps) for operand in call.operands]
        if isinstance(operator, core.PrimRef):
            return lowering.call(operator.primitive, args)
        if clause := applied_clause(call):
            if clause.rest is not None:
                args = _with_rest_list(args, len(clause.params), lowering)
            return self.let(clause, args, steps)
        return self.invoke(self.atom(operator, steps), args, lowering)

    def long_table(self, call: core.Call, lowering: Lowering) -> End:
        """Conses each item as soon as it is computed, so that only the list so far is live.

        (list (f) (g) ...)  =>  (reverse (cons ... (cons (g) (cons (f) '())))), with (f) run first
        """
        backwards: Atom = Const(NULL)
        for operand in call.operands:
            backwards = lowering.make_list([self.atom(operand, lowering.steps)], backwards)
        items = lowering.op(primitive("reverse"), backwards)
        if called_primitive(call) == "list":
            return Return(items)
        return lowering.call(primitive("list->vector"), [items])

    def let(self, clause: core.Clause, args: Sequence[Atom], steps: list[Step]) -> End:
        for param, arg in zip(_all_params(clause), args, strict=True):
            self.bind(param, arg, steps)
        return self.end(clause.body, steps)

    def invoke(self, operator: Atom, args: list[Atom], lowering: Lowering) -> End:
        """A known call if the operator names a procedure with a clause for these arguments.

        If no clause accepts them, the call stays unknown and fails when it runs.
        """
        procedure = self.procedures.get(operator)
        if procedure is None:
            lowering.check_type(operator, types.PROCEDURE, "call")
            return Call(operator, tuple(args), lowering.site)
        for clause in procedure.clauses:
            required = len(clause.params) - clause.rest
            if clause.rest and len(args) >= required:
                args = _with_rest_list(args, required, lowering)
            if len(args) == len(clause.params):
                return Call(operator, tuple(args), lowering.site, clause)
        return Call(operator, tuple(args), lowering.site)

    def call_with_values(self, call: core.Call, lowering: Lowering) -> End:
        """A consumer that is a lambda of fixed arity becomes a `let`. Any other is applied.

        (call-with-values p (lambda (a b) body))
            =>  r = p(); check %has-values?(r, 2); a = %value(r, 0); b = %value(r, 1); body
        """
        producer, consumer = call.operands
        steps = lowering.steps
        clauses = consumer.clauses if isinstance(consumer, core.Lambda) else ()
        if len(clauses) == 1 and clauses[0].rest is None:
            results = self.atom(core.Call(producer, (), call.site), steps)
            return self.let(clauses[0], lowering.receive(results, len(clauses[0].params)), steps)
        receiver = self.atom(consumer, steps)
        lowering.check_type(receiver, types.PROCEDURE, "call-with-values")
        results = self.atom(core.Call(producer, (), call.site), steps)
        return Call(None, (receiver, results), lowering.site, primitive("%apply-values"))


def _is_long_table(call: core.Call) -> bool:
    computed = [operand for operand in call.operands if not isinstance(operand, Const)]
    return len(computed) > _MOST_LIVE_ITEMS and called_primitive(call) in ("list", "vector")


def _may_branch(expr: core.Expr) -> bool:
    if isinstance(expr, core.Call):
        return applied_clause(expr) is not None
    return isinstance(expr, core.If | core.Seq | core.Letrec)


def _all_params(clause: core.Clause) -> tuple[core.Variable, ...]:
    return clause.params if clause.rest is None else (*clause.params, clause.rest)


def _with_rest_list(args: list[Atom], required: int, lowering: Lowering) -> list[Atom]:
    return [*args[:required], lowering.make_list(args[required:])]


def _named(atom: Atom, variable: core.Variable) -> Atom:
    """Gives a temporary the name of the source variable that it holds, for dumps and the C."""
    if isinstance(atom, Var) and not atom.name:
        atom.name = variable.name
    return atom
