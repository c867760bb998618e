"""Recognize the two loops that fusion merges: one that builds a list, and one that walks it."""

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
    """A procedure that builds a list, an item at a time.

    Each tail of its body is '(), a recursive call, or (cons item recursive-call); `conses` are the
    tails of the last kind. So every pair of its result is new, and only its caller can reach it.
    """

    name: Variable
    clause: Clause
    conses: list[Expr]


class Consumer(NamedTuple):
    """A procedure that walks a list, restated without the list.

        (define (sum items total) (if (null? items) total (sum (cdr items) (+ total (car items)))))

    has the `params` (total). Its body `on_end` of the list is total, and its body `on_item` is
    (again (+ total item)). There the variable `item` stands for the list's car, and a call of
    `again` for going on with its cdr.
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
    """None unless every tail has one of a producer's forms, with a `cons` and a '() among them."""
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
    """Copies a consumer's body for the case that its list, `items`, is empty."""

    def __init__(self, items: Variable) -> None:
        super().__init__({items: Const(datum.NULL)})
        self.items = items

    def copy(self, expr: Expr) -> Expr:
        if _applies(expr, "null?", self.items) or _applies(expr, "pair?", self.items):
            return Const(called_primitive(expr) == "null?")
        return super().copy(expr)


class _OnItem(Cloner):
    """Copies a consumer's body for the case that its list, the parameter at `index`, is a pair.

        (null? items), (pair? items)   =>  #f, #t
        (car items)                    =>  item
        (name x (cdr items) y)         =>  (again x y)

    Any other use of the list remains a reference to `items`, for `as_consumer` to find.
    """

    def __init__(self, name: Variable, clause: Clause, index: int, assigned: set[Variable]) -> None:
        super().__init__({})
        self.name, self.source, self.index, self.assigned = name, clause, index, assigned
        self.items = clause.params[index]
        self.item, self.again = Variable("item"), Variable(name.name)

    def is_rest(self, expr: Expr) -> bool:
        """Is it (cdr items), or a variable that a `let` binds to that?"""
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
        """A copy of a `let`, without the variables that it binds to the list's cdr.

        A recursive call may pass such a variable on. Any other use of it becomes a reference to
        `items`. That is not its value, but it makes `as_consumer` reject the copy.
        """
        values = []
        for param, operand in zip(clause.params, let.operands, strict=True):
            if self.is_rest(operand) and param not in self.assigned:
                self.replaced[param] = Ref(self.items)
            else:
                values.append(self.copy(operand))
        copy = self.clause(clause)
        return make_let(copy.params, values, copy.body, let.site)


def _applies(expr: Expr, operation: str, variable: Variable) -> bool:
    """Is `expr` the call (operation variable)?"""
    return called_primitive(expr) == operation and refers_to(children(expr)[1], variable)


def as_consumer(
    name: Variable, clause: Clause, index: int, assigned: set[Variable]
) -> Consumer | None:
    """The procedure as a consumer of its parameter at `index`, or None.

    It may only test whether that list is empty, take its car, and recur on its cdr, so it cannot
    tell whether the pairs exist. It may recur at most once for each item, or else the fused loop
    would produce the rest of the list twice.
    """
    case = _OnItem(name, clause, index, assigned)
    on_item = case.copy(clause.body)
    if mentions(on_item, case.items) or count_recursions(on_item, case.again).most != 1:
        return None
    params = tuple([param for param in clause.params if param is not case.items])
    return Consumer(params, _OnEnd(case.items).copy(clause.body), on_item, case.item, case.again)


def counter() -> Consumer:
    """`length`, as a loop that starts from 0."""
    count, again = Variable("count"), Variable("length")
    step = Call(Ref(again), (call_primitive("+", [Ref(count), Const(1)], NOWHERE),), NOWHERE)
    return Consumer((count,), Ref(count), step, Variable("item"), again)


class Recursions(NamedTuple):
    fewest: int
    # Any number above 1 means that there may be no limit.
    most: int


def count_recursions(expr: Expr, again: Variable) -> Recursions:
    """Bounds on how many times one evaluation of `expr` calls `again`."""
    if type(expr) is Lambda:
        # A procedure may be called never, or many times.
        return Recursions(0, 2 if mentions(expr, again) else 0)
    counts = [Recursions(1, 1)] if refers_to(expr, again) else []
    parts = children(expr)
    if type(expr) is If:
        left, right = count_recursions(expr.then, again), count_recursions(expr.otherwise, again)
        counts.append(Recursions(min(left.fewest, right.fewest), max(left.most, right.most)))
        parts = [expr.test]
    elif type(expr) is Call and (clause := let_clause(expr)):
        parts = [*expr.operands, clause.body]
    counts += [count_recursions(part, again) for part in parts]
    return Recursions(sum(each.fewest for each in counts), sum(each.most for each in counts))
