"""What a loop may do that another loop could notice, if their steps were interleaved.

A *step* is one evaluation of a loop's body, without the recursive calls that it makes. Its
behaviour includes all that any run of it may do, and perhaps more: a call that is not understood
may do anything. The exception is that the loop's own recursion is assumed to end.

Whether arithmetic can fail depends on its operands, so this carries a little type inference. A
variable's type comes from its value and from the checks that it has passed, and includes every
value that the variable can have at that point.
"""

from __future__ import annotations

from enum import Flag, auto
from typing import NamedTuple

from schemeopt.core.forms import let_clause
from schemeopt.core.ir import Call, Const, Expr, If, Lambda, Letrec, PrimRef, Ref, Seq, Variable
from schemeopt.core.specialize.trees import refers_to
from schemeopt.primitives import row as rows
from schemeopt.primitives import types
from schemeopt.primitives.row import Primitive
from schemeopt.primitives.types import ANY, Type

# A variable that is missing may have any type.
Types = dict[Variable, Type]


class Behaviour(Flag):
    NONE = 0
    ALLOCATES = auto()
    # Reads data or a variable that could be changed.
    READS = auto()
    FAILS = auto()
    # May do anything at all: any of the above, have an effect, or never return.
    ACTS = auto()


def can_interleave(first: Behaviour, second: Behaviour, captures: bool) -> bool:
    """May the steps of two loops alternate, in place of one loop running after the other?

    A loop that acts could change what the other reads, and its effects could come on the wrong side
    of the other's effects or errors. So the other must only compute. `captures` says whether the
    program captures continuations.
    """
    noticed = Behaviour.READS | Behaviour.FAILS | Behaviour.ACTS
    if captures:
        # Re-entering one loop would share, or make anew, what the other allocates.
        noticed |= Behaviour.ALLOCATES
    if Behaviour.ACTS in first:
        return not second & noticed
    if Behaviour.ACTS in second:
        return not first & noticed
    # If both could fail, the other error might come first.
    return Behaviour.FAILS not in first & second


class Loop(NamedTuple):
    """A procedure to be analysed, and what the analysis must know of the program around it."""

    name: Variable
    params: tuple[Variable, ...]
    body: Expr
    assigned: set[Variable]
    # False under --unsafe, where a primitive does not check its operands.
    safe: bool

    def first_step(self, start: Types) -> Step:
        step = Step(self)
        step.visit(self.body, dict(start))
        return step

    def every_step(self, start: Types) -> Step:
        """One step that stands for the first and for all that follow.

        The types at the start are widened until they also hold at each recursive call. That ends,
        since a round can only widen a type or forget a variable, and there are finitely many.
        """
        while True:
            step = self.first_step(start)
            wider = start if step.next is None else _join(start, step.next)
            if wider == start:
                return step
            start = wider


class Step:
    """What one step of a loop may do, collected by visiting the loop's body."""

    def __init__(self, loop: Loop) -> None:
        self.loop = loop
        self.behaviour = Behaviour.NONE
        # The types that hold whenever the next step starts; None if there is no recursive call.
        self.next: Types | None = None
        # For each call of `cons`, the type of its first operand.
        self.items: dict[Expr, Type] = {}

    def visit(self, expr: Expr, known: Types) -> Type:
        """Record what `expr` may do, and return the type of its value.

        `known` has the types that hold before `expr`, and is updated to those that hold after it.
        """
        if type(expr) is Const:
            return types.type_of(expr.value)
        if type(expr) is Ref:
            if expr.variable in self.loop.assigned:
                self.behaviour |= Behaviour.READS
                return ANY
            return known.get(expr.variable, ANY)
        if type(expr) is Seq:
            self.visit(expr.first, known)
            return self.visit(expr.second, known)
        if type(expr) is If:
            return self.conditional(expr, known)
        if type(expr) is Call:
            return self.call(expr, known)
        if type(expr) is Lambda or type(expr) is Letrec:
            self.behaviour |= Behaviour.ALLOCATES
            return self.visit(expr.body, known) if type(expr) is Letrec else types.PROCEDURE
        self.behaviour |= Behaviour.ACTS
        return ANY

    def conditional(self, expr: If, known: Types) -> Type:
        self.visit(expr.test, known)
        left, right = dict(known), dict(known)
        result = self.visit(expr.then, left) | self.visit(expr.otherwise, right)
        known.update(_join(left, right))
        return result

    def call(self, call: Call, known: Types) -> Type:
        """Only a `let`, a recursive call and a call of a primitive are understood."""
        given = [self.visit(operand, known) for operand in call.operands]
        if clause := let_clause(call):
            known.update(zip(clause.params, given, strict=True))
            return self.visit(clause.body, known)
        if refers_to(call.operator, self.loop.name) and len(given) == len(self.loop.params):
            entry = {**known, **dict(zip(self.loop.params, given, strict=True))}
            self.next = entry if self.next is None else _join(self.next, entry)
            return ANY
        if type(call.operator) is PrimRef and call.operator.primitive.accepts(len(given)):
            return self.primitive(call.operator.primitive, call, given, known)
        self.behaviour |= Behaviour.ACTS
        return ANY

    def primitive(self, row: Primitive, call: Call, given: list[Type], known: Types) -> Type:
        """Like `visit`, for a call of `row` whose operands have the `given` types."""
        if row.name == "cons":
            self.items[call] = given[0]
        self.behaviour |= _behaviour_of(row)
        if self.loop.safe and _may_fail(row, given):
            self.behaviour |= Behaviour.FAILS
        if row.total_on and row.total_on == row.param_type(0):
            # It fails exactly if an operand has the wrong type: after (< i n), both are reals.
            for index, operand in enumerate(call.operands):
                if type(operand) is Ref:
                    known[operand.variable] = given[index] & row.param_type(index)
        if row.has(rows.Flag.CLOSED):
            for closed in (types.EXACT_INTEGER, types.REAL):
                if not any(each & ~closed for each in given):
                    return closed
        return row.result


def _join(left: Types, right: Types) -> Types:
    """The types that hold where two paths meet."""
    return {variable: left[variable] | right[variable] for variable in left if variable in right}


def _behaviour_of(row: Primitive) -> Behaviour:
    """What a call does if its operands are valid; `_may_fail` says if they might not be."""
    if row.has(rows.Flag.CONSTRUCTS):
        return Behaviour.ALLOCATES
    if row.has(rows.Flag.PURE):
        return Behaviour.NONE
    if row.has(rows.Flag.DISCARD):
        allocates = not row.has(rows.Flag.NO_ALLOCATION)
        return Behaviour.READS | (Behaviour.ALLOCATES if allocates else Behaviour.NONE)
    return Behaviour.FAILS if row.has(rows.Flag.FAILS_CHECK) else Behaviour.ACTS


def _may_fail(row: Primitive, given: list[Type]) -> bool:
    if row.has(rows.Flag.UNRESTRICTED):
        return False
    return not row.total_on or any(each & ~row.total_on for each in given)
