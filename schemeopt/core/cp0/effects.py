"""What evaluating an expression may do, and so whether it can be dropped or moved."""

from __future__ import annotations

from collections.abc import Callable

from schemeopt.core.cp0.results import result_of
from schemeopt.core.forms import children, let_clause
from schemeopt.core.ir import (
    Call,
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
from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.types import BOOLEAN


class _Property:
    """True of an expression if true of every part that runs. Remembers its answers."""

    def __init__(self, flags: Flag, may_read: Callable[[Variable], bool]) -> None:
        self._flags = flags
        self._may_read = may_read
        self._answers: dict[Expr, bool] = {}

    def holds_of_primitive(self, row: Primitive, count: int) -> bool:
        return row.has(self._flags) and row.accepts(count)

    def holds(self, expr: Expr) -> bool:
        if type(expr) is Ref:
            return self._may_read(expr.variable)
        if type(expr) is Const or type(expr) is Lambda or type(expr) is PrimRef:
            return True
        answer = self._answers.get(expr)
        if answer is None:
            answer = self._answers[expr] = self._decide(expr)
        return answer

    def _decide(self, expr: Expr) -> bool:
        parts = children(expr)
        if type(expr) is Set:
            return False
        if type(expr) is Call:
            if clause := let_clause(expr):
                parts = (*expr.operands, clause.body)
            elif type(expr.operator) is not PrimRef or not self.holds_of_primitive(
                expr.operator.primitive, len(expr.operands)
            ):
                return False
        # A loop, since recursion through `all` would use the C stack.
        for part in parts:  # noqa: SIM110
            if not self.holds(part):
                return False
        return True


class Effects:
    def __init__(self, unsafe: bool, is_unassigned: Callable[[Variable], bool]) -> None:
        cannot_fail = Flag.NONE if unsafe else Flag.UNRESTRICTED
        # Has no effect, so it can be dropped. It may read mutable state, or allocate.
        simple = _Property(Flag.DISCARD | cannot_fail, lambda variable: True)
        self.is_simple = simple.holds
        self.is_simple_call = simple.holds_of_primitive
        # Neither has nor sees an effect, so it can be moved anywhere.
        self.is_pure = _Property(Flag.PURE | Flag.UNRESTRICTED, is_unassigned).holds
        # Pure if its arguments are valid, which unsafe code may assume.
        self.is_ivory = _Property(Flag.PURE | cannot_fail, is_unassigned).holds
        self._booleans: dict[Expr, bool] = {}

    def is_boolean_valued(self, expr: Expr) -> bool:
        if expr not in self._booleans:
            self._booleans[expr] = self._decide_boolean(expr)
        return self._booleans[expr]

    def _decide_boolean(self, expr: Expr) -> bool:
        match expr:
            case Const(value):
                return isinstance(value, bool)
            case If(_, then, otherwise):
                return self.is_boolean_valued(then) and self.is_boolean_valued(otherwise)
            case Seq(_, body) | Letrec(_, body):
                return self.is_boolean_valued(body)
            case Call(operator):
                if clause := let_clause(expr):
                    return self.is_boolean_valued(clause.body)
                operator = result_of(operator)
                return type(operator) is PrimRef and operator.primitive.result == BOOLEAN
        return False
