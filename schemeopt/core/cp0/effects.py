"""What evaluating an expression may do, and so whether it can be dropped or moved.

There are three properties, which have the names that Chez Scheme gives them:

- A *simple* expression has no effect and cannot fail, so it can be dropped if its value is unused.
  It may read mutable state or allocate, as (cons x y) does.
- A *pure* expression also reads no mutable state and allocates nothing mutable, so it can be moved
  past any other code.
- An *ivory* expression is pure provided that its primitives get valid arguments. Only `--unsafe`
  assumes that they do, so ivory otherwise means pure. With it, simple makes that assumption too.

Each test errs towards False. A call of a procedure passes none of them, so an expression that
passes any is sure to terminate, and captures no continuation.

A lambda counts as pure although a closure has an identity. If it is moved past a call that returns
twice, it makes two closures where the source made one, and `eq?` can tell. The same holds in Chez.
"""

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
    """Holds of an expression if it holds of every part that can run. It remembers its answers.

    A primitive must have the `flags`, and `may_read` must accept each variable that is read.
    """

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
        """An assignment never qualifies. A call does only if it is a `let` or of a primitive."""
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
    """The three properties, for one round. Pure and ivory apply only to output code."""

    def __init__(self, unsafe: bool, is_unassigned: Callable[[Variable], bool]) -> None:
        cannot_fail = Flag.NONE if unsafe else Flag.UNRESTRICTED
        simple = _Property(Flag.DISCARD | cannot_fail, lambda variable: True)
        self.is_simple = simple.holds
        self.is_simple_call = simple.holds_of_primitive
        self.is_pure = _Property(Flag.PURE | Flag.UNRESTRICTED, is_unassigned).holds
        self.is_ivory = _Property(Flag.PURE | cannot_fail, is_unassigned).holds
        self._booleans: dict[Expr, bool] = {}

    def is_boolean_valued(self, expr: Expr) -> bool:
        """Is the value certain to be #t or #f?"""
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
