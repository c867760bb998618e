"""Drop the arguments and results that nothing uses, and the work that only made them.

    (define (count items seen) (if (null? items) 0 (+ 1 (count (cdr items) (cons 1 seen)))))
 => (define (count items) (if (null? items) 0 (+ 1 (count (cdr items)))))

Demand spreads backwards from effects and tests, so a value that only feeds itself has none. Of
several values, an unused one becomes #f. Whatever may fail or have an effect still runs, in order.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from schemeopt.base.options import Build
from schemeopt.base.source import Position
from schemeopt.core.forms import (
    FALSE,
    VOID,
    called_primitive,
    children,
    let_clause,
    make_let,
    map_children,
)
from schemeopt.core.ir import (
    Call,
    Clause,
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
from schemeopt.core.specialize.census import Census
from schemeopt.core.specialize.remarks import remark
from schemeopt.core.specialize.trees import bind_in_order, mentions, tails, with_clause
from schemeopt.primitives.row import Flag

# Where a value goes: to a variable, out of a clause, into a harmless call, or into `values`.
_User = Variable | Clause | Call | tuple[Call, int]
_EVERYONE: _User = Variable("everyone")
_NOBODY: _User = Variable("nobody")

# A demand is a mask. Bit 0 asks how many values there are, and bit 1 + n asks for the nth.
_ALL = -1
_COUNT = 1


def drop_unused(program: Expr, build: Build) -> Expr:
    census = Census(program)
    demands = _Demands(program, census)
    dropper = _Dropper(demands, build)
    result = dropper.rewrite(program, wanted=True)
    return result if dropper.has_dropped else program


def _is_harmless(call: Call) -> bool:
    if type(call.operator) is not PrimRef or called_primitive(call) is None:
        return False
    return call.operator.primitive.has(Flag.DISCARD | Flag.UNRESTRICTED)


def _let_values(call: Call) -> tuple[Clause, Clause] | None:
    """The producer's clause and the consumer's, if both are in sight and of fixed arity."""
    if called_primitive(call) != "call-with-values":
        return None
    clauses = [each.clauses for each in call.operands if type(each) is Lambda]
    if [len(each) for each in clauses] != [1, 1]:
        return None
    [producer], [consumer] = clauses
    return None if producer.params or producer.rest or consumer.rest else (producer, consumer)


def _always_recurs(body: Expr, group: set[Variable]) -> bool:
    ends = tails(body)
    return all(mentions(end, *group) for end in (ends if len(ends) > 1 else [body]))


class _Demands:
    def __init__(self, program: Expr, census: Census) -> None:
        self.private = census.private_clauses()
        self.masks: dict[_User, int] = defaultdict(int)
        # (user, when, mask): if the key is asked for any of `when`, `user` is asked for `mask`, or
        # if that is None for just what the key is.
        self.rules: dict[_User, list[tuple[_User, int, int | None]]] = defaultdict(list)
        self.visit(program, _EVERYONE)

        self.masks[_EVERYONE] = _ALL
        pending = [_EVERYONE]
        while pending:
            source = pending.pop()
            asked = self.masks[source]
            for user, when, mask in self.rules[source]:
                if asked & when and (mask or asked) & ~self.masks[user]:
                    self.masks[user] |= mask or asked
                    pending.append(user)

    def imply(self, source: _User, user: _User, when: int = _ALL, mask: int | None = None) -> None:
        self.rules[source].append((user, when, mask))

    def visit(self, expr: Expr, user: _User) -> None:
        if type(expr) is Ref:
            self.imply(user, expr.variable)
        elif type(expr) is If:
            self.visit(expr.test, _EVERYONE)
            self.visit(expr.then, user)
            self.visit(expr.otherwise, user)
        elif type(expr) is Seq:
            self.visit(expr.first, _NOBODY)
            self.visit(expr.second, user)
        elif type(expr) is Letrec:
            self.spare_endless_loops(expr)
            for variable, value in expr.bindings:
                if clause := self.private.get(variable):
                    self.visit(clause.body, clause)
                else:
                    self.visit(value, _EVERYONE)
            self.visit(expr.body, user)
        elif type(expr) is Call:
            self.call(expr, user)
        else:
            if type(expr) is Set:
                self.imply(_EVERYONE, expr.variable)
            for child in children(expr):
                self.visit(child, _EVERYONE)

    def spare_endless_loops(self, letrec: Letrec) -> None:
        """(define (grow items) (grow (cons 1 items))) should run out of memory, not hang."""
        group = {variable for variable, _ in letrec.bindings}
        members = group & self.private.keys()
        if all(_always_recurs(self.private[variable].body, group) for variable in members):
            for variable in members:
                del self.private[variable]

    def call(self, call: Call, user: _User) -> None:
        if clause := let_clause(call):
            self.visit(clause.body, user)
        elif type(call.operator) is Ref and (clause := self.private.get(call.operator.variable)):
            self.imply(user, clause)
        if clause:
            for param, operand in zip(clause.params, call.operands, strict=True):
                self.visit(operand, param)
        elif both := _let_values(call):
            producer, consumer = both
            self.imply(_EVERYONE, producer, mask=_COUNT)
            for index, param in enumerate(consumer.params):
                self.imply(param, producer, mask=_ALL if len(consumer.params) == 1 else 2 << index)
            self.visit(producer.body, producer)
            self.visit(consumer.body, user)
        elif called_primitive(call) == "values" and len(call.operands) > 1:
            for index, operand in enumerate(call.operands):
                self.imply(user, (call, index), when=2 << index, mask=_ALL)
                self.visit(operand, (call, index))
        elif _is_harmless(call):
            self.imply(user, call, mask=_ALL)
            for operand in call.operands:
                self.visit(operand, call)
        else:
            for child in children(call):
                self.visit(child, _EVERYONE)


class _Dropper:
    def __init__(self, demands: _Demands, build: Build) -> None:
        self.private = demands.private
        self.masks = demands.masks
        self.build = build
        self.has_dropped = False

    def is_used(self, user: _User) -> bool:
        return self.masks[user] != 0

    def used(self, expr: Expr) -> Expr:
        return self.rewrite(expr, wanted=True)

    def rewrite(self, expr: Expr, wanted: bool) -> Expr:
        if type(expr) is Ref or type(expr) is Const:
            return expr if wanted else VOID
        if type(expr) is If:
            branches = [self.rewrite(branch, wanted) for branch in (expr.then, expr.otherwise)]
            return If(self.used(expr.test), *branches)
        if type(expr) is Seq:
            return Seq(self.rewrite(expr.first, wanted=False), self.rewrite(expr.second, wanted))
        if type(expr) is Letrec:
            bindings = [(name, self.procedure(name, value)) for name, value in expr.bindings]
            return Letrec(tuple(bindings), self.rewrite(expr.body, wanted))
        if type(expr) is Call:
            return self.call(expr, wanted)
        return map_children(self.used, expr)

    def procedure(self, name: Variable, procedure: Expr) -> Expr:
        clause = self.private.get(name)
        if clause is None:
            return self.used(procedure)
        assert type(procedure) is Lambda
        for param in clause.params:
            if not self.is_used(param):
                self.note(procedure.position, f"the argument {param.name} of {name.name}")
        builds = any(type(tail) is Call and _is_harmless(tail) for tail in tails(clause.body))
        if builds and not self.is_used(clause):
            self.note(procedure.position, f"the result of {name.name}")
        params = [param for param in clause.params if self.is_used(param)]
        return with_clause(procedure, params, self.rewrite(clause.body, self.is_used(clause)))

    def note(self, position: Position, what: str) -> None:
        self.has_dropped = True
        remark(self.build, position, "dropped", f"dropped {what}: it is never used")

    def call(self, call: Call, wanted: bool) -> Expr:
        if clause := let_clause(call):
            values = self.operands(call, clause.params)
            return make_let(clause.params, values, self.rewrite(clause.body, wanted), call.site)
        if type(call.operator) is Ref and (clause := self.private.get(call.operator.variable)):
            return self.private_call(call, clause)
        if both := _let_values(call):
            lambdas = [each for each in call.operands if type(each) is Lambda]
            bodies = [self.used(both[0].body), self.rewrite(both[1].body, wanted)]
            parts = zip(lambdas, both, bodies, strict=True)
            operands = [with_clause(old, clause.params, body) for old, clause, body in parts]
            return Call(call.operator, tuple(operands), call.site)
        if not wanted and _is_harmless(call):
            return _in_sequence([self.rewrite(operand, wanted=False) for operand in call.operands])
        if called_primitive(call) == "values" and len(call.operands) > 1:
            return self.values(call)
        return map_children(self.used, call)

    def operands(self, call: Call, users: Sequence[_User]) -> list[Expr]:
        pairs = zip(call.operands, users, strict=True)
        return [self.rewrite(operand, self.is_used(user)) for operand, user in pairs]

    def private_call(self, call: Call, clause: Clause) -> Expr:
        operands = self.operands(call, clause.params)
        if all(self.is_used(param) for param in clause.params):
            return Call(call.operator, tuple(operands), call.site)
        values = {param: Variable(param.name) for param in clause.params}
        kept = [Ref(value) for param, value in values.items() if self.is_used(param)]
        bindings = list(zip(values.values(), operands, strict=True))
        return bind_in_order(bindings, Call(call.operator, tuple(kept), call.site))

    def values(self, call: Call) -> Expr:
        operands = []
        for index, operand in enumerate(call.operands):
            if type(operand) is Const or self.is_used((call, index)):
                operands.append(self.used(operand))
            else:
                self.note(call.site.position, f"value {index + 1} of {len(call.operands)}")
                operands.append(Seq(self.rewrite(operand, wanted=False), FALSE))
        return Call(call.operator, tuple(operands), call.site)


def _in_sequence(effects: list[Expr]) -> Expr:
    """The last effect stays in tail position."""
    effects = [effect for effect in effects if effect is not VOID] or [VOID]
    result = effects.pop()
    for effect in reversed(effects):
        result = Seq(effect, result)
    return result
