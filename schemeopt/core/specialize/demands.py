"""Find which variables, results and multiple values the program needs.

A *user* is something that a value goes to. A *demand* says which parts of a user's value may be
needed. If a user has no demand, then no run of the program depends on its value: no test, no
effect, no error and no call that the analysis does not follow. When in doubt, it demands all.

One walk collects rules of the form "if this user is needed, so is that one". Demand then spreads
along them from `_EVERYONE`, so a value that only feeds itself gets none. That ends, because a user
is visited again only when its demand grows, and a demand is a union of the rules' few masks.
"""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from schemeopt.core.forms import called_primitive, children, has_inert_operator, let_clause
from schemeopt.core.ir import (
    Call,
    Clause,
    Expr,
    If,
    Lambda,
    Letrec,
    Ref,
    Seq,
    Set,
    Variable,
)
from schemeopt.core.specialize.census import Census
from schemeopt.core.specialize.trees import mentions, tails


class OneOfValues(NamedTuple):
    """An operand of a call of `values`."""

    call: Call
    position: int


# A Clause stands for its result, and a Call for the operands of a harmless call.
User = Variable | Clause | Call | OneOfValues
# The users of a value that is always needed, and of one that is ignored.
_EVERYONE: User = Variable("everyone")
_NOBODY: User = Variable("nobody")

# A demand is a bit mask. It asks for everything, or for the number of values, or for some of them.
_ALL = -1
_COUNT = 1


def _nth_value(index: int) -> int:
    return 2 << index


class _Rule(NamedTuple):
    """If the demand on the rule's source overlaps `when`, then `user` gets the demand `mask`."""

    user: User
    when: int
    # None passes on the source's own demand.
    mask: int | None


class LetValues(NamedTuple):
    """The clauses of (call-with-values (lambda () ...) (lambda (x ...) ...))."""

    producer: Clause
    consumer: Clause


def as_let_values(call: Call) -> LetValues | None:
    if called_primitive(call) != "call-with-values":
        return None
    clauses = [each.clauses for each in call.operands if type(each) is Lambda]
    if [len(each) for each in clauses] != [1, 1]:
        return None
    [producer], [consumer] = clauses
    if producer.params or producer.rest or consumer.rest:
        return None
    return LetValues(producer, consumer)


def gives_several_values(call: Call) -> bool:
    return called_primitive(call) == "values" and len(call.operands) > 1


class Demands:
    def __init__(self, program: Expr, census: Census) -> None:
        # The procedures whose parameters and results are followed, and so may be dropped.
        self.private = census.private_clauses()
        self._masks: dict[User, int] = defaultdict(int)
        # The rules, by their source.
        self._rules: dict[User, list[_Rule]] = defaultdict(list)
        self._visit(program, _EVERYONE)
        self._solve()

    def is_used(self, user: User) -> bool:
        return self._masks[user] != 0

    def _solve(self) -> None:
        self._masks[_EVERYONE] = _ALL
        pending = [_EVERYONE]
        while pending:
            source = pending.pop()
            asked = self._masks[source]
            for user, when, mask in self._rules[source]:
                demand = asked if mask is None else mask
                if asked & when and demand & ~self._masks[user]:
                    self._masks[user] |= demand
                    pending.append(user)

    def _imply(self, source: User, user: User, when: int = _ALL, mask: int | None = None) -> None:
        self._rules[source].append(_Rule(user, when, mask))

    def _visit(self, expr: Expr, user: User) -> None:
        """Collect the rules for `expr`, whose value goes to `user`."""
        if type(expr) is Ref:
            self._imply(user, expr.variable)
        elif type(expr) is If:
            self._visit(expr.test, _EVERYONE)
            self._visit(expr.then, user)
            self._visit(expr.otherwise, user)
        elif type(expr) is Seq:
            self._visit(expr.first, _NOBODY)
            self._visit(expr.second, user)
        elif type(expr) is Letrec:
            self._spare_endless_loops(expr)
            for variable, value in expr.bindings:
                if clause := self.private.get(variable):
                    self._visit(clause.body, clause)
                else:
                    self._visit(value, _EVERYONE)
            self._visit(expr.body, user)
        elif type(expr) is Call:
            self._call(expr, user)
        else:
            if type(expr) is Set:
                # The assignment stays, so its variable must.
                self._imply(_EVERYONE, expr.variable)
            for child in children(expr):
                self._visit(child, _EVERYONE)

    def _spare_endless_loops(self, letrec: Letrec) -> None:
        """Stop following the private procedures of `letrec` if none of them seems to have an exit.

        (define (grow items) (grow (cons 1 items))) should run out of memory, not hang.
        """
        group = {variable for variable, _ in letrec.bindings}
        members = group & self.private.keys()
        if all(_always_recurs(self.private[variable].body, group) for variable in members):
            for variable in members:
                del self.private[variable]

    def _call(self, call: Call, user: User) -> None:
        """Five kinds of call need an operand only on some condition. Any other needs them all."""
        if clause := let_clause(call):
            self._visit(clause.body, user)
            self._bind(clause, call)
        elif type(call.operator) is Ref and (clause := self.private.get(call.operator.variable)):
            self._imply(user, clause)
            self._bind(clause, call)
        elif let_values := as_let_values(call):
            self._let_values(let_values, user)
        elif gives_several_values(call):
            for index, operand in enumerate(call.operands):
                value = OneOfValues(call, index)
                self._imply(user, value, when=_nth_value(index), mask=_ALL)
                self._visit(operand, value)
        elif has_inert_operator(call):
            self._imply(user, call, mask=_ALL)
            for operand in call.operands:
                self._visit(operand, call)
        else:
            for child in children(call):
                self._visit(child, _EVERYONE)

    def _bind(self, clause: Clause, call: Call) -> None:
        for param, operand in zip(clause.params, call.operands, strict=True):
            self._visit(operand, param)

    def _let_values(self, let_values: LetValues, user: User) -> None:
        """Each parameter of the consumer needs one of the producer's values."""
        producer, consumer = let_values
        # The wrong number of values is an error, even if none of them is used.
        self._imply(_EVERYONE, producer, mask=_COUNT)
        for index, param in enumerate(consumer.params):
            mask = _ALL if len(consumer.params) == 1 else _nth_value(index)
            self._imply(param, producer, mask=mask)
        self._visit(producer.body, producer)
        self._visit(consumer.body, user)


def _always_recurs(body: Expr, group: set[Variable]) -> bool:
    """A guess: does each tail mention `group`? With only one tail, a mention anywhere counts."""
    ends = tails(body)
    return all(mentions(end, *group) for end in (ends if len(ends) > 1 else [body]))
