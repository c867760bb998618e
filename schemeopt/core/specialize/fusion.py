"""Fuse a loop that builds a list with the loop that consumes it, so that no list is built.

    (define (range i n) (if (>= i n) '() (cons i (range (+ i 1) n))))
    (define (sum items total) (if (null? items) total (sum (cdr items) (+ total (car items)))))
    (sum (range 0 n) 0)
 => (letrec ((fused (lambda (i n total) (if (>= i n) total (fused (+ i 1) n (+ total i))))))
      (fused 0 n 0))

The fused loop is the producer's body, with the consumer's in place of each way that it returns.
That interleaves their steps, so it is done only where no effect or error could show the order.

Assumes that calls have been exposed.
"""

from __future__ import annotations

from schemeopt.base.options import Build
from schemeopt.core.forms import (
    called_primitive,
    map_children,
)
from schemeopt.core.ir import Call, Clause, Const, Expr, Lambda, Letrec, Ref, Variable
from schemeopt.core.specialize.behaviour import Behaviour, Step, Types, can_interleave, join
from schemeopt.core.specialize.budget import Budget
from schemeopt.core.specialize.census import Census
from schemeopt.core.specialize.list_loops import (
    Consumer,
    Producer,
    as_consumer,
    as_producer,
    count_recursions,
    counter,
)
from schemeopt.core.specialize.remarks import called_name, remark
from schemeopt.core.specialize.trees import (
    Cloner,
    bind_in_order,
    map_tails,
    refers_to,
    size_of,
    tails,
)
from schemeopt.primitives.types import ANY, NOTHING, Type, type_of

_LARGEST_FUSED_LOOP = 300


def fuse_lists(program: Expr, build: Build, budget: Budget) -> Expr:
    fuser = _Fuser(Census(program), build, budget)
    result = fuser.rewrite(program)
    return result if fuser.has_fused else program


class _Fuser:
    def __init__(self, census: Census, build: Build, budget: Budget) -> None:
        self.census = census
        self.build = build
        self.budget = budget
        self.has_fused = False

    def rewrite(self, expr: Expr) -> Expr:
        # The outermost call goes first: a fused consumer is a consumer again.
        if type(expr) is Call and (fused := self.fuse(expr)):
            self.has_fused = True
            return Letrec(fused.bindings, self.rewrite(fused.body))
        return map_children(self.rewrite, expr)

    def loop(self, expr: Expr) -> tuple[Variable, Clause] | None:
        callee = self.census.callee(expr) if type(expr) is Call else None
        if (
            callee is None
            or callee[1].rest
            or not self.census.assigned.isdisjoint(callee[1].params)
        ):
            return None
        return callee

    def fuse(self, call: Call) -> Letrec | None:
        outer = self.loop(call)
        if outer is None and called_primitive(call) != "length":
            return None
        # The operands after the list will be evaluated before it is produced.
        unsettled = [n for n, each in enumerate(call.operands) if not self.census.is_atom(each)]
        if not unsettled or not (inner := self.loop(call.operands[unsettled[-1]])):
            return None
        index = unsettled[-1]
        source = call.operands[index]
        assert type(source) is Call
        producer = as_producer(*inner)
        consumer = producer and (
            as_consumer(*outer, index, self.census.assigned) if outer else counter()
        )
        if producer is None or consumer is None:
            return None

        before = call.operands[:index]
        after = call.operands[index + 1 :] if outer else (Const(0),)
        names = f"{called_name(source, inner[0])} with {called_name(call, outer and outer[0])}"
        if obstacle := self.obstacle(producer, source, consumer, (*before, *after)):
            # Two loops within one library procedure are no concern of the user's.
            if source.site.user_position != call.site.user_position:
                text = f"did not fuse {names}: {obstacle}"
                remark(self.build, call.site.user_position, "not-fused", text)
            return None
        remark(self.build, call.site.user_position, "fused", f"fused {names}, so no list is built")

        name = Variable(f"{consumer.again.name}-{producer.name.name}")
        # A failure in the library's code is reported at the call that entered the loop.
        model, site = self.census.procedures[inner[0]], source.site
        if outer and not model.position.library:
            model, site = self.census.procedures[outer[0]], call.site
        clause = _Weaver(producer, consumer, name, index).clause()
        loop = Lambda((clause,), model.name, model.position, model.inner)
        self.census.procedures[name] = loop
        self.census.assigned |= Census(loop).assigned
        operands = (*before, *source.operands, *after)
        return Letrec(((name, loop),), Call(Ref(name), operands, site))

    def obstacle(
        self, producer: Producer, source: Call, consumer: Consumer, operands: tuple[Expr, ...]
    ) -> str | None:
        """If there is none, the fused loop has been paid for."""
        params, body = producer.clause.params, producer.clause.body
        start = _types(params, source.operands)
        every_step = self.steps(producer.name, params, body, start)
        item = NOTHING
        for cons in producer.conses:
            item |= every_step.items[cons]
        # The producer's first step comes first in either order.
        first_step = self.step(producer.name, params, body, start)
        producing = self.steps(producer.name, params, body, first_step.next or {}).behaviour

        # The consumer's last step, at the end of the list, comes last in either order.
        start = {**_types(consumer.params, operands), consumer.item: item}
        consuming = self.steps(consumer.again, consumer.params, consumer.on_item, start).behaviour
        if not can_interleave(producing, consuming, self.census.captures):
            return "an effect or error could show the order"
        stops_early = count_recursions(consumer.on_item, consumer.again)[0] == 0
        if stops_early and producing & (Behaviour.ACTS | Behaviour.FAILS):
            return "the rest of the list must be produced even if it is not consumed"

        size = size_of(body) + len(producer.conses) * size_of(consumer.on_item)
        size += size_of(consumer.on_end) * sum(type(tail) is Const for tail in tails(body))
        if size > _LARGEST_FUSED_LOOP:
            return f"too big by {size - _LARGEST_FUSED_LOOP}"
        return None if self.budget.spend(size) else "the program has grown enough"

    def step(self, loop: Variable, params: tuple[Variable, ...], body: Expr, start: Types) -> Step:
        step = Step(loop, params, self.census.assigned, safe=not self.build.options.unsafe)
        step.visit(body, dict(start))
        return step

    def steps(self, loop: Variable, params: tuple[Variable, ...], body: Expr, start: Types) -> Step:
        """A step that stands for this one and all that follow."""
        while True:
            step = self.step(loop, params, body, start)
            wider = join(start, start if step.next is None else step.next)
            if wider == start:
                return step
            start = wider


def _types(params: tuple[Variable, ...], operands: tuple[Expr, ...]) -> Types:
    def type_known(operand: Expr) -> Type:
        return type_of(operand.value) if type(operand) is Const else ANY

    return {param: type_known(operand) for param, operand in zip(params, operands, strict=True)}


class _Weaver:
    """Builds the fused clause. The producer's parameters stand where the list stood."""

    def __init__(self, producer: Producer, consumer: Consumer, name: Variable, at: int) -> None:
        self.producer, self.consumer, self.name, self.at = producer, consumer, name, at
        self.state = [Variable(param.name) for param in consumer.params]

    def clause(self) -> Clause:
        copy = Cloner({}).clause(self.producer.clause)
        params = (*self.state[: self.at], *copy.params, *self.state[self.at :])
        return Clause(params, None, map_tails(self.consume, copy.body))

    def recur(self, call: Call, state: list[Expr], source: list[Expr]) -> Expr:
        return Call(Ref(self.name), (*state[: self.at], *source, *state[self.at :]), call.site)

    def consume(self, tail: Expr) -> Expr:
        state: list[Expr] = [Ref(variable) for variable in self.state]
        replaced = dict(zip(self.consumer.params, state, strict=True))
        if type(tail) is not Call:
            return Cloner(replaced).copy(self.consumer.on_end)
        if called_primitive(tail) != "cons":
            return self.recur(tail, state, list(tail.operands))

        value, rest = tail.operands
        assert type(rest) is Call
        item = Variable("item")
        following = [Variable(param.name) for param in self.producer.clause.params]

        def go_on(expr: Expr) -> Expr:
            expr = map_children(go_on, expr)
            if type(expr) is Call and refers_to(expr.operator, self.consumer.again):
                return self.recur(expr, list(expr.operands), [Ref(each) for each in following])
            return expr

        body = Cloner({**replaced, self.consumer.item: Ref(item)}).copy(self.consumer.on_item)
        bindings = [(item, value), *zip(following, rest.operands, strict=True)]
        return bind_in_order(bindings, go_on(body))
