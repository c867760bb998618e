"""Recognize the loops that build a list, and those that walk one."""

from __future__ import annotations

from typing import NamedTuple

from schemeopt.base import datum
from schemeopt.core.forms import (
    NOWHERE,
    call_primitive,
    called_primitive,
    children,
    let_clause,
    make_let,
)
from schemeopt.core.ir import Call, Clause, Const, Expr, If, Lambda, Ref, Variable
from schemeopt.core.specialize.trees import Cloner, mentions, refers_to, tails


class Producer(NamedTuple):
    """Each tail of its body is '(), a recursive call, or (cons item recursive-call)."""

    name: Variable
    clause: Clause
    conses: list[Expr]


class Consumer(NamedTuple):
    """Its body for the two cases of its list, in terms of the parameters that remain.

    In `on_item`, `item` is the list's car, and a call of `again` goes on with its cdr.
    """

    params: tuple[Variable, ...]
    on_end: Expr
    on_item: Expr
    item: Variable
    again: Variable


def _is_call_of(expr: Expr, name: Variable, clause: Clause) -> bool:
    is_call = type(expr) is Call and refers_to(expr.operator, name)
    return is_call and len(children(expr)) == 1 + len(clause.params)


def as_producer(name: Variable, clause: Clause) -> Producer | None:
    conses, ends = [], False
    for tail in tails(clause.body):
        if called_primitive(tail) == "cons" and _is_call_of(children(tail)[2], name, clause):
            conses.append(tail)
        elif type(tail) is Const and tail.value is datum.NULL:
            ends = True
        elif not _is_call_of(tail, name, clause):
            return None
    return Producer(name, clause, conses) if conses and ends else None


class _OnEnd(Cloner):
    """Copies a consumer's body for an empty list."""

    def __init__(self, items: Variable) -> None:
        super().__init__({items: Const(datum.NULL)})
        self.items = items

    def copy(self, expr: Expr) -> Expr:
        if _applies(expr, "null?", self.items) or _applies(expr, "pair?", self.items):
            return Const(called_primitive(expr) == "null?")
        return super().copy(expr)


class _OnItem(Cloner):
    """Copies a consumer's body for a pair. Any use of the list that it cannot replace remains."""

    def __init__(self, name: Variable, clause: Clause, index: int, assigned: set[Variable]) -> None:
        super().__init__({})
        self.name, self.source, self.index, self.assigned = name, clause, index, assigned
        self.items = clause.params[index]
        self.item, self.again = Variable("item"), Variable(name.name)

    def is_rest(self, expr: Expr) -> bool:
        is_alias = type(expr) is Ref and expr.variable in self.replaced
        return is_alias or _applies(expr, "cdr", self.items)

    def copy(self, expr: Expr) -> Expr:
        if _applies(expr, "null?", self.items) or _applies(expr, "pair?", self.items):
            return Const(called_primitive(expr) == "pair?")
        if _applies(expr, "car", self.items):
            return Ref(self.item)
        if type(expr) is Call and (clause := let_clause(expr)):
            return self.let(clause, expr)
        if type(expr) is Call and _is_call_of(expr, self.name, self.source):
            operands = list(expr.operands)
            if self.is_rest(operands.pop(self.index)):
                others = [self.copy(operand) for operand in operands]
                return Call(Ref(self.again), tuple(others), expr.site)
        return super().copy(expr)

    def let(self, clause: Clause, let: Call) -> Expr:
        values = []
        for param, operand in zip(clause.params, let.operands, strict=True):
            if self.is_rest(operand) and param not in self.assigned:
                self.replaced[param] = Ref(self.items)
            else:
                values.append(self.copy(operand))
        copy = self.clause(clause)
        return make_let(copy.params, values, copy.body, let.site)


def _applies(expr: Expr, operation: str, variable: Variable) -> bool:
    return called_primitive(expr) == operation and refers_to(children(expr)[1], variable)


def as_consumer(
    name: Variable, clause: Clause, index: int, assigned: set[Variable]
) -> Consumer | None:
    """`index` is that of the list among the parameters."""
    case = _OnItem(name, clause, index, assigned)
    on_item = case.copy(clause.body)
    if mentions(on_item, case.items) or count_recursions(on_item, case.again)[1] != 1:
        return None
    params = tuple([param for param in clause.params if param is not case.items])
    return Consumer(params, _OnEnd(case.items).copy(clause.body), on_item, case.item, case.again)


def counter() -> Consumer:
    """`length`, as a loop that starts from 0."""
    count, again = Variable("count"), Variable("length")
    step = Call(Ref(again), (call_primitive("+", [Ref(count), Const(1)], NOWHERE),), NOWHERE)
    return Consumer((count,), Ref(count), step, Variable("item"), again)


def count_recursions(expr: Expr, again: Variable) -> tuple[int, int]:
    """The fewest and the most times that evaluating `expr` calls `again`; 2 stands for many."""
    if type(expr) is Lambda:
        return 0, 2 * mentions(expr, again)
    counts = [(1, 1)] if refers_to(expr, again) else []
    parts = children(expr)
    if type(expr) is If:
        left, right = count_recursions(expr.then, again), count_recursions(expr.otherwise, again)
        counts.append((min(left[0], right[0]), max(left[1], right[1])))
        parts = [expr.test]
    elif clause := let_clause(expr):
        parts = [*parts[1:], clause.body]
    counts += [count_recursions(part, again) for part in parts]
    return sum(fewest for fewest, _ in counts), sum(most for _, most in counts)
