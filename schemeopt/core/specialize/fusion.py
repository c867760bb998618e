"""Fuse a loop that builds a list with the loop that consumes it, so that no list is built.

    (define (range i n) (if (>= i n) '() (cons i (range (+ i 1) n))))
    (define (sum items total) (if (null? items) total (sum (cdr items) (+ total (car items)))))
    (sum (range 0 n) 0)
 => (letrec ((fused (lambda (i n total) (if (>= i n) total (fused (+ i 1) n (+ total i))))))
      (fused 0 n 0))

This is a narrow case of deforestation (Wadler). The consumer cannot tell whether the list's pairs
exist, and nothing else can reach them (see list_loops.py). So only the order of the work changes:
the two loops take their steps in turn, and a consumer that stops early stops the producer too.
`order_obstacle` checks that no effect, error or re-entry by a continuation could show that. It
assumes that the producer ends: an endless one that would have exhausted memory may be stopped.

The fused loop holds the arguments of both loops at once, but neither the list nor the frames of the
producer's recursion. Fusing ends, because every fused loop is paid for from the budget.

Assumes that calls have been exposed.
"""

from __future__ import annotations

from typing import NamedTuple

from schemeopt.base.options import Build
from schemeopt.core.forms import called_primitive, map_children
from schemeopt.core.ir import Call, Const, Expr, Lambda, Letrec, Ref, Variable
from schemeopt.core.specialize.behaviour import Behaviour, Loop, Types, can_interleave
from schemeopt.core.specialize.budget import Budget
from schemeopt.core.specialize.census import Callee, Census
from schemeopt.core.specialize.list_loops import (
    Consumer,
    Producer,
    as_consumer,
    as_producer,
    count_recursions,
    counter,
)
from schemeopt.core.specialize.remarks import called_name, remark
from schemeopt.core.specialize.weave import weave, woven_size
from schemeopt.primitives.types import ANY, NOTHING, Type, type_of

# In nodes.
_LARGEST_FUSED_LOOP = 300


def fuse_lists(program: Expr, build: Build, budget: Budget) -> Expr:
    fuser = _Fuser(Census(program), build, budget)
    result = fuser.rewrite(program)
    return result if fuser.has_fused else program


class _Candidate(NamedTuple):
    """A `call` of the form (consumer before ... source after ...); `source` calls the producer."""

    call: Call
    source: Call
    before: tuple[Expr, ...]
    after: tuple[Expr, ...]
    producer: Producer
    consumer: Consumer
    # The procedure that `call` calls; None for the primitive `length`.
    callee: Variable | None


class _Fuser:
    def __init__(self, census: Census, build: Build, budget: Budget) -> None:
        self.census = census
        self.build = build
        self.budget = budget
        self.has_fused = False

    def rewrite(self, expr: Expr) -> Expr:
        # The outermost call goes first. In (sum (map f (range 0 n))), the loop that is fused from
        # `sum` and `map` is then a consumer for `range`.
        if type(expr) is Call and (found := self.candidate(expr)) and (fused := self.fuse(found)):
            self.has_fused = True
            return Letrec(fused.bindings, self.rewrite(fused.body))
        return map_children(self.rewrite, expr)

    def simple_callee(self, expr: Expr) -> Callee | None:
        """The known procedure that `expr` calls, if it has no rest or assigned parameter."""
        callee = self.census.callee(expr) if type(expr) is Call else None
        if callee is None or callee.clause.rest:
            return None
        return callee if self.census.assigned.isdisjoint(callee.clause.params) else None

    def candidate(self, call: Call) -> _Candidate | None:
        """None unless `call` gives a consumer the result of a producer.

        The operands after the list must be atoms, since they will be evaluated before the
        producer's first step. So only the last operand that is not an atom can be the list.
        """
        outer = self.simple_callee(call)
        if outer is None and called_primitive(call) != "length":
            return None
        computed = [n for n, each in enumerate(call.operands) if not self.census.is_atom(each)]
        if not computed:
            return None
        index = computed[-1]
        source = call.operands[index]
        inner = self.simple_callee(source)
        producer = inner and as_producer(inner.variable, inner.clause)
        if not producer:
            return None
        assert type(source) is Call
        if outer is None:
            return _Candidate(call, source, (), (Const(0),), producer, counter(), None)
        consumer = as_consumer(outer.variable, outer.clause, index, self.census.assigned)
        if consumer is None:
            return None
        before, after = call.operands[:index], call.operands[index + 1 :]
        return _Candidate(call, source, before, after, producer, consumer, outer.variable)

    def fuse(self, found: _Candidate) -> Letrec | None:
        """The code that replaces the call, or None. Either way a remark may say what happened."""
        producing = called_name(found.source, found.producer.name.name)
        consuming = called_name(found.call, found.consumer.again.name)
        names, position = f"{producing} with {consuming}", found.call.site.user_position
        size = woven_size(found.producer, found.consumer)
        if obstacle := self.order_obstacle(found) or self.size_obstacle(size):
            # Two loops within one library procedure are no concern of the user's.
            if found.source.site.user_position != position:
                remark(self.build, position, "not-fused", f"did not fuse {names}: {obstacle}")
            return None
        remark(self.build, position, "fused", f"fused {names}, so no list is built")
        self.budget.spend(size)
        return self.fused_loop(found)

    def fused_loop(self, found: _Candidate) -> Letrec:
        """Define the fused loop and call it. The census learns of it, so that it can fuse again."""
        name = Variable(f"{found.consumer.again.name}-{found.producer.name.name}")
        # A failure in a library's code is reported at the call that entered the loop. So the loop
        # takes its name and its call's site from a library's producer, or else from the consumer.
        model, site = self.census.procedures[found.producer.name], found.source.site
        if found.callee and not model.position.library:
            model, site = self.census.procedures[found.callee], found.call.site
        clause = weave(found.producer, found.consumer, len(found.before), name)
        loop = Lambda((clause,), model.name, model.position, model.inner)
        self.census.procedures[name] = loop
        self.census.assigned |= Census(loop).assigned
        operands = (*found.before, *found.source.operands, *found.after)
        return Letrec(((name, loop),), Call(Ref(name), operands, site))

    def order_obstacle(self, found: _Candidate) -> str | None:
        """Why fusing could change what the program does, in the words of a remark; or None.

        Two steps do not count, since they keep their place. The producer's first step still comes
        before all of the consumer's, and the consumer's `on_end` after all of the producer's.
        """
        producer, consumer = found.producer, found.consumer
        assigned, safe = self.census.assigned, not self.build.options.unsafe

        loop = Loop(producer.name, producer.clause.params, producer.clause.body, assigned, safe)
        start = _types(loop.params, found.source.operands)
        items = loop.every_step(start).items
        item = NOTHING
        for cons in producer.conses:
            item |= items[cons]
        producing = loop.every_step(loop.first_step(start).next or {}).behaviour

        loop = Loop(consumer.again, consumer.params, consumer.on_item, assigned, safe)
        start = {**_types(loop.params, (*found.before, *found.after)), consumer.item: item}
        consuming = loop.every_step(start).behaviour

        if not can_interleave(producing, consuming, self.census.captures):
            return "an effect or error could show the order"
        stops_early = count_recursions(consumer.on_item, consumer.again).fewest == 0
        if stops_early and producing & (Behaviour.ACTS | Behaviour.FAILS):
            return "the rest of the list must be produced even if it is not consumed"
        return None

    def size_obstacle(self, size: int) -> str | None:
        if size > _LARGEST_FUSED_LOOP:
            return f"too big by {size - _LARGEST_FUSED_LOOP}"
        return None if self.budget.allows(size) else "the program has grown enough"


def _types(params: tuple[Variable, ...], operands: tuple[Expr, ...]) -> Types:
    """The types with which a call starts a loop. Only those of constants are known."""

    def type_known(operand: Expr) -> Type:
        return type_of(operand.value) if type(operand) is Const else ANY

    return {param: type_known(operand) for param, operand in zip(params, operands, strict=True)}
