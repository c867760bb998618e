"""Build the clause of a fused loop from a producer and a consumer.

It is the producer's body, with each tail replaced by what the consumer does with that list:

    '()                    =>  on_end
    (producer y)           =>  (fused state y)
    (cons x (producer y))  =>  (let* ((item x) (next y)) on_item), with (fused z next) for (again z)

Here `state` stands for the consumer's other parameters. `x` and `y` are evaluated before the
consumer's step, as they were when the whole list was built first. fusion.py decides whether the
producer's later steps may come after it.
"""

from __future__ import annotations

from schemeopt.core.forms import called_primitive, map_children
from schemeopt.core.ir import Call, Clause, Const, Expr, Ref, Variable
from schemeopt.core.specialize.list_loops import Consumer, Producer
from schemeopt.core.specialize.trees import (
    Cloner,
    bind_in_order,
    map_tails,
    refers_to,
    size_of,
    tails,
)


def weave(producer: Producer, consumer: Consumer, index: int, name: Variable) -> Clause:
    """The clause for a procedure called `name`.

    It has the consumer's parameters, with the producer's in place of the list at `index`.
    """
    return _Weaver(producer, consumer, index, name).clause()


def woven_size(producer: Producer, consumer: Consumer) -> int:
    """About how many nodes `weave` would make."""
    body = producer.clause.body
    ends = sum(type(tail) is Const for tail in tails(body))
    steps = len(producer.conses)
    return size_of(body) + steps * size_of(consumer.on_item) + ends * size_of(consumer.on_end)


class _Weaver:
    def __init__(self, producer: Producer, consumer: Consumer, index: int, name: Variable) -> None:
        self.producer, self.consumer, self.index, self.name = producer, consumer, index, name
        self.state = [Variable(param.name) for param in consumer.params]

    def clause(self) -> Clause:
        copy = Cloner({}).clause(self.producer.clause)
        params = (*self.state[: self.index], *copy.params, *self.state[self.index :])
        return Clause(params, None, map_tails(self.consume, copy.body))

    def consume(self, tail: Expr) -> Expr:
        """The code that replaces one of the producer's tails, by the rules at the top."""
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
        body = Cloner({**replaced, self.consumer.item: Ref(item)}).copy(self.consumer.on_item)
        bindings = [(item, value), *zip(following, rest.operands, strict=True)]
        return bind_in_order(bindings, self.go_on(body, following))

    def go_on(self, expr: Expr, following: list[Variable]) -> Expr:
        """Turn each call of `again` into a call of the fused loop, for the producer's next step."""
        expr = map_children(lambda child: self.go_on(child, following), expr)
        if type(expr) is Call and refers_to(expr.operator, self.consumer.again):
            return self.recur(expr, list(expr.operands), [Ref(each) for each in following])
        return expr

    def recur(self, old: Call, state: list[Expr], source: list[Expr]) -> Expr:
        """A call of the fused loop with the consumer's operands and the producer's."""
        operands = (*state[: self.index], *source, *state[self.index :])
        return Call(Ref(self.name), operands, old.site)
