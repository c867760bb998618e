"""How values flow through a primitive: the nodes and edges that stand for one operation.

Most rows describe this themselves, with a `kinds` rule or with the terms of `returns` and `stores`.
The back end's operations on variables, records and multiple values have their models here. Any
other row returns any value of its declared type, and unless it is OPAQUE its arguments escape.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import assert_never

from schemeopt.base.datum import RecordType
from schemeopt.kform.ir import Atom, Const, Op
from schemeopt.kform.types import values
from schemeopt.kform.types.arithmetic import calculate, integer_of
from schemeopt.kform.types.graph import Node, Object
from schemeopt.kform.types.heap import CAR, CDR, Heap
from schemeopt.kform.types.values import HINTS, NUMERIC, Value
from schemeopt.primitives import contents, primitive
from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.types import (
    EXACT_INTEGER,
    FIXNUM,
    FLONUM,
    NOTHING,
    NUMBER,
    OTHER,
    PAIR,
    UNSPECIFIED,
    VALUES,
)

# The hint for a row that returns just these kinds of number. Any other mixture suggests nothing.
_USUAL_NUMBERS = {FIXNUM: FIXNUM, EXACT_INTEGER: FIXNUM, FLONUM: FLONUM}
_NOT_FOUND = values.of_atom(False)


@cache
def declared_result(row: Primitive) -> Value:
    """All that the row may return, whatever its arguments are."""
    if row.result_range:
        return values.of_range(*row.result_range)
    numbers = row.result & NUMBER
    hint = row.usual_result or _USUAL_NUMBERS.get(numbers, NOTHING)
    return values.of_type(row.result) | (hint if numbers else values.OTHER_HINT)


class Models:
    def __init__(self, heap: Heap) -> None:
        self.heap = heap
        self.graph = heap.graph
        # The contents of each top-level slot and each box. A box needs no abstract object, since
        # `normalize` refers to it only by the variable that it was made in.
        self._cells: defaultdict[Atom | None, Node] = defaultdict(Node)

    def result(self, op: Op, nodes: Sequence[Node]) -> Node:
        """Adds an operation to the graph, given the nodes of its operands, and gives its result."""
        row = op.primitive
        if row.kinds:
            return self._arithmetic(op, nodes)
        self._note_comparison(op, nodes)
        if row.has(Flag.OPAQUE):
            return Node(declared_result(row))
        if row.has(Flag.MAKES_IRRITANTS):
            # The other arguments escape only if irritants do: see irritants.py.
            return self.unknown(row, nodes[:1])
        if row.stores is not None:
            self._store(row.stores, op, nodes)
            if row.returns is None:
                return _unspecified()
        if row.returns is not None:
            return self._term(row.returns, op, nodes)
        return self._lowered(op, nodes) or self.unknown(row, nodes)

    def unknown(self, row: Primitive, nodes: Sequence[Node]) -> Node:
        """The result of a row that may do anything with these arguments."""
        for node in nodes:
            self.graph.escape(node)
        return Node(declared_result(row))

    def square(self, node: Node) -> Node:
        row = primitive("square")
        return self.graph.derive(lambda: calculate(row, (node.value & NUMERIC, None)), node)

    def _arithmetic(self, op: Op, nodes: Sequence[Node]) -> Node:
        row, left, first = op.primitive, nodes[0], integer_of(op.args[0])
        if len(nodes) == 1:
            return self.graph.derive(lambda: calculate(row, (left.value & NUMERIC, first)), left)
        right, second = nodes[1], integer_of(op.args[1])
        return self.graph.derive(
            lambda: calculate(row, (left.value & NUMERIC, first), (right.value & NUMERIC, second)),
            left,
            right,
        )

    def _note_comparison(self, op: Op, nodes: Sequence[Node]) -> None:
        """Keeps distinct the closures that the operation may compare: see `Heap.tell_apart`.

        A constant operand is taken to hold no procedure, so a comparison with one does not count.
        """
        row = op.primitive
        by_identity = row.has(Flag.COMPARES_IDENTITY)
        if not (by_identity or row.has(Flag.COMPARES_CONTENTS)):
            return
        if any([isinstance(arg, Const) for arg in op.args]):
            return
        if not by_identity:
            self.graph.connect(nodes[0], self.graph.compared)
        elif row.has(Flag.TESTS_SAMENESS):
            self.heap.tell_apart(nodes[0], nodes[1])
        else:
            # A search may compare its key with anything, and so with closures of the same lambda.
            self.heap.tell_apart(nodes[0], nodes[0])

    def _term(self, term: contents.Term, op: Op, nodes: Sequence[Node]) -> Node:
        """A node for the values that a term of the operation's row stands for."""
        graph, heap = self.graph, self.heap
        match term:
            case int(argument):
                return nodes[argument]
            case contents.Car(pair):
                return graph.load(self._term(pair, op, nodes), PAIR, CAR)
            case contents.Cdr(pair):
                return graph.load(self._term(pair, op, nodes), PAIR, CDR)
            case contents.NewPair(car, cdr):
                return heap.allocate(PAIR, [self._term(car, op, nodes), self._term(cdr, op, nodes)])
            case contents.Element(vector, at):
                return heap.elements(self._term(vector, op, nodes), _constant_index(op, at))
            case contents.Tails(whole):
                return heap.tails(self._term(whole, op, nodes))
            case contents.Items(whole):
                return heap.items(self._term(whole, op, nodes))
            case contents.Found(among):
                found = self._term(among, op, nodes)
                return graph.derive(lambda: found.value & graph.masks[PAIR] | _NOT_FOUND, found)
            case contents.NewList(items, tail):
                held = self._term(items, op, nodes)
                return heap.new_list(held, None if tail is None else self._term(tail, op, nodes))
            case contents.NewVector(elements):
                length = integer_of(op.args[0]) if op.primitive.has(Flag.TAKES_LENGTH) else None
                filling = [] if elements is None else [self._term(elements, op, nodes)]
                return heap.new_vector(filling, length or 0)
            case contents.VectorOfArguments():
                return heap.vector_of(nodes)
            case contents.VectorOfAllElements():
                return heap.new_vector([heap.elements(node) for node in nodes])
            case contents.ArgumentOr(argument, default):
                # The default only holds a place until the program stores there, so it is no hint.
                is_given = argument < len(nodes)
                return nodes[argument] if is_given else Node(values.of_atom(default) & ~HINTS)
        assert_never(term)

    def _store(self, store: contents.Store, op: Op, nodes: Sequence[Node]) -> None:
        graph, heap = self.graph, self.heap
        stored = self._term(store.value, op, nodes)
        match store.into:
            case contents.Car(pair):
                graph.store(self._term(pair, op, nodes), PAIR, CAR, stored)
            case contents.Cdr(pair):
                graph.store(self._term(pair, op, nodes), PAIR, CDR, stored)
            case contents.Items(whole):
                graph.store(heap.tails(self._term(whole, op, nodes)), PAIR, CAR, stored)
            case contents.Element(vector, at):
                heap.store_element(self._term(vector, op, nodes), stored, _constant_index(op, at))
            case other:
                assert_never(other)

    def _lowered(self, op: Op, nodes: Sequence[Node]) -> Node | None:
        """The result of an operation on a variable, a record or multiple values; otherwise None."""
        graph, records, args = self.graph, self.heap.records, op.args
        match op.primitive.name:
            case "%global" | "%unbox":
                return self._cells[args[0]]
            case "%set-global!" | "%set-box!":
                graph.connect(nodes[1], self._cells[args[0]])
                return _unspecified()
            case "%box":
                graph.connect(nodes[0], self._cells[op.target])
                return Node(values.of_type(OTHER))
            case "%new-record-type":
                return Node(self.heap.new_record_type().value)
            case "%record":
                return records.make(nodes[0], self._constant_type(args[0]), list(nodes[1:]))
            case "%field":
                field = self._constant_type(args[1]), _slot_number(args[2])
                return records.load(nodes[0], nodes[1], *field)
            case "%set-field!":
                field = self._constant_type(args[1]), _slot_number(args[2])
                records.store(nodes[0], nodes[1], *field, nodes[3])
                return _unspecified()
            case "%values":
                return self.heap.allocate(VALUES, nodes, len(nodes))
            case "%value":
                return graph.load(nodes[0], VALUES, _slot_number(args[1]))
        return None

    def _constant_type(self, atom: Atom) -> Object | None:
        if isinstance(atom, Const) and isinstance(atom.value, RecordType):
            return self.heap.record_type(atom.value)
        return None


def _unspecified() -> Node:
    return Node(values.of_type(UNSPECIFIED))


def _constant_index(op: Op, argument: int | None) -> int | None:
    return None if argument is None else integer_of(op.args[argument])


def _slot_number(atom: Atom) -> int:
    index = integer_of(atom)
    assert index is not None
    return index
