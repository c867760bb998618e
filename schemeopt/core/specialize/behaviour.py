"""What one step of a loop may do that another loop could notice, if their steps were interleaved.

Whether arithmetic can fail depends on its operands, so this carries a little type inference: a
variable's type comes from its value and from the checks that it has passed.
"""

from __future__ import annotations

from enum import Flag, auto

from schemeopt.core.forms import let_clause
from schemeopt.core.ir import Call, Const, Expr, If, Lambda, Letrec, PrimRef, Ref, Seq, Variable
from schemeopt.core.specialize.trees import refers_to
from schemeopt.primitives import row as rows
from schemeopt.primitives import types
from schemeopt.primitives.row import Primitive
from schemeopt.primitives.types import ANY, Type

Types = dict[Variable, Type]


class Behaviour(Flag):
    NONE = 0
    ALLOCATES = auto()
    READS = auto()
    FAILS = auto()
    # Anything at all, which includes all the above and not returning.
    ACTS = auto()


def can_interleave(first: Behaviour, second: Behaviour, captures: bool) -> bool:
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


class Step:
    """One pass through the body of `loop`, from variables of the given types."""

    def __init__(
        self, loop: Variable, params: tuple[Variable, ...], assigned: set[Variable], safe: bool
    ) -> None:
        self.loop = loop
        self.params = params
        self.assigned = assigned
        self.safe = safe
        self.behaviour = Behaviour.NONE
        # What holds whenever the next step starts; None if there is none.
        self.next: Types | None = None
        # The type of the first operand of each `cons`.
        self.items: dict[Expr, Type] = {}

    def visit(self, expr: Expr, known: Types) -> Type:
        """Adds to `known` what holds once `expr` has returned."""
        if type(expr) is Const:
            return types.type_of(expr.value)
        if type(expr) is Ref:
            if expr.variable in self.assigned:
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
        known.update(join(left, right))
        return result

    def call(self, call: Call, known: Types) -> Type:
        given = [self.visit(operand, known) for operand in call.operands]
        if clause := let_clause(call):
            known.update(zip(clause.params, given, strict=True))
            return self.visit(clause.body, known)
        if refers_to(call.operator, self.loop) and len(given) == len(self.params):
            entry = {**known, **dict(zip(self.params, given, strict=True))}
            self.next = entry if self.next is None else join(self.next, entry)
            return ANY
        if type(call.operator) is PrimRef and call.operator.primitive.accepts(len(given)):
            return self.primitive(call.operator.primitive, call, given, known)
        self.behaviour |= Behaviour.ACTS
        return ANY

    def primitive(self, row: Primitive, call: Call, given: list[Type], known: Types) -> Type:
        if row.name == "cons":
            self.items[call] = given[0]
        self.behaviour |= _behaviour_of(row)
        if self.safe and _may_fail(row, given):
            self.behaviour |= Behaviour.FAILS
        if row.total_on and row.total_on == row.param_type(0):
            # It fails for just the operands of a wrong type, so having returned proves the types.
            for index, operand in enumerate(call.operands):
                if type(operand) is Ref:
                    known[operand.variable] = given[index] & row.param_type(index)
        if row.has(rows.Flag.CLOSED):
            for closed in (types.EXACT_INTEGER, types.REAL):
                if not any(each & ~closed for each in given):
                    return closed
        return row.result


def join(left: Types, right: Types) -> Types:
    return {variable: left[variable] | right[variable] for variable in left if variable in right}


def _behaviour_of(row: Primitive) -> Behaviour:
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
