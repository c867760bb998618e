"""What the outcome of a test or a check says about its operands.

    (if (pair? x) A B)      in A, x has only its pairs; in B, it has everything else
    (if (< i 10) A B)       in A, i has only the bands with a member below 10

A narrowing keeps every value of the operand that can give the outcome, and may keep more. So if it
keeps none, the outcome is impossible.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from schemeopt.base.datum import RecordType
from schemeopt.kform.ir import Atom, Const
from schemeopt.kform.types import bands, values
from schemeopt.kform.types.arithmetic import integer_of, related
from schemeopt.kform.types.graph import Graph, Node
from schemeopt.kform.types.heap import Heap
from schemeopt.kform.types.values import HINTS, NUMERIC, Value
from schemeopt.primitives import types
from schemeopt.primitives.intervals import LENGTHS, Interval
from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.types import ANY, RECORD, VALUES, Type

# The relation that holds when a comparison is false. This is valid only among exact integers, since
# NaN makes both a relation and its opposite false.
OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!="}
# The relation with its operands exchanged.
REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}

# The kinds that have one value each.
_SINGLETONS = types.NULL | types.BOOLEAN | types.EOF | types.UNSPECIFIED


class Narrowing(NamedTuple):
    """`compute` gives what is left of `atom`, from the present values of the nodes `sources`."""

    atom: Atom
    compute: Callable[[], Value]
    sources: tuple[Node, ...]

    def node_in(self, graph: Graph) -> Node:
        """A new node that holds what is left, and grows as the sources do."""
        return graph.derive(self.compute, *self.sources)


class Conditions:
    def __init__(self, heap: Heap) -> None:
        self.heap = heap
        self.masks = heap.graph.masks

    def to_type(self, atom: Atom, node: Node, type_: Type) -> Narrowing:
        # The mask is looked up each time, because it grows as objects are made.
        masks = self.masks
        return Narrowing(atom, lambda: node.value & masks[type_], (node,))

    def given(
        self, row: Primitive, args: Sequence[Atom], nodes: Sequence[Node], holds: bool
    ) -> list[Narrowing]:
        """What follows if the predicate is true of `args`, or with `holds` false, if it is not.

        `nodes` are those of `args`. The list is empty if nothing is known to follow.
        """
        if not args:
            return []
        atom, node = args[0], nodes[0]
        if row.tests is not None:
            return [self.to_type(atom, node, row.tests if holds else ANY & ~row.tests)]
        if row.relation:
            return _comparison(row.relation if holds else OPPOSITE[row.relation], args, nodes)
        if row.sign:
            relation = row.sign if holds else OPPOSITE[row.sign]
            return _comparison(relation, (atom, Const(0)), (node, Node(values.of_atom(0))))
        if partly := row.tests_partly:
            return [self.to_type(atom, node, partly.may_accept if holds else partly.may_refuse)]
        if row.tests_range:
            return [(_inside if holds else _outside)(atom, node, row.tests_range)]
        if row.has(Flag.TESTS_INDEX):
            return [_inside(args[1], nodes[1], LENGTHS)] if holds else []
        if row.has(Flag.TESTS_SAMENESS):
            return self._sameness(args, nodes, holds)
        match row.name:
            case "%record?":
                return self._record(args, node, holds)
            case "%has-values?":
                return [self._count(args, node, holds)]
        return []

    def _sameness(
        self, args: Sequence[Atom], nodes: Sequence[Node], holds: bool
    ) -> list[Narrowing]:
        """A value that equals a constant is of the constant's kind. One that differs may still be
        of that kind, unless the kind has no other value.
        """
        for atom, node, other in zip(args, nodes, reversed(args), strict=True):
            if isinstance(other, Const):
                kind = types.type_of(other.value)
                if holds or kind & _SINGLETONS:
                    return [self.to_type(atom, node, kind if holds else ANY & ~kind)]
        return []

    def _record(self, args: Sequence[Atom], node: Node, holds: bool) -> list[Narrowing]:
        """A constant type's objects stand for all its records, and for no others. So even an
        unknown record that passes the test is its `instance`."""
        atom, wanted = args
        if not (isinstance(wanted, Const) and isinstance(wanted.value, RecordType)):
            return [self.to_type(atom, node, RECORD)] if holds else []
        record_type, all_of = self.heap.record_type(wanted.value), self.heap.records.all_of
        if not holds:
            return [Narrowing(atom, lambda: node.value & ~all_of(record_type), (node,))]

        def passing() -> Value:
            known = node.value & all_of(record_type)
            unknown = record_type.instance if node.value & values.of_type(RECORD) else 0
            return unknown | (known and known | values.OTHER_HINT)

        return [Narrowing(atom, passing, (node,))]

    def _count(self, args: Sequence[Atom], node: Node, holds: bool) -> Narrowing:
        """Narrows a call's results by their count. Any count but one is a VALUES object."""
        count = integer_of(args[1])
        if count == 1:
            return self.to_type(args[0], node, ANY & ~VALUES if holds else VALUES)

        def compute() -> Value:
            several = node.value & self.masks[VALUES]
            left = several if holds else node.value
            for found in self.heap.graph.objects_in(several):
                if (found.length == count) != holds:
                    left &= ~found.value | HINTS
            return left

        return Narrowing(args[0], compute, (node,))


def _masked(atom: Atom, node: Node, mask: Value) -> Narrowing:
    return Narrowing(atom, lambda: node.value & mask, (node,))


def _inside(atom: Atom, node: Node, interval: Interval) -> Narrowing:
    return _masked(atom, node, values.of_bands(bands.covering(*interval)) | HINTS)


def _outside(atom: Atom, node: Node, interval: Interval) -> Narrowing:
    return _masked(atom, node, ~values.of_bands(bands.within(*interval)))


def _is_at_least_zero(atom: Atom) -> bool:
    return isinstance(atom, Const) and isinstance(atom.value, int | float) and atom.value >= 0


def _comparison(relation: str, args: Sequence[Atom], nodes: Sequence[Node]) -> list[Narrowing]:
    """Narrows each of two operands by the other. They are numbers, and reals if it orders them."""

    def side(own: int, relation: str) -> Narrowing:
        node, other, constant = nodes[own], nodes[1 - own], integer_of(args[1 - own])
        numbers = NUMERIC if relation in ("=", "!=") else NUMERIC & ~values.of_type(types.COMPNUM)
        if relation in (">", ">=") and _is_at_least_zero(args[1 - own]):
            numbers &= ~values.BELOW_ZERO
        return Narrowing(
            args[own],
            lambda: related(node.value & numbers, relation, (other.value & NUMERIC, constant)),
            (node, other),
        )

    if isinstance(args[1], Const):
        return [side(0, relation)]
    return [side(0, relation), side(1, REVERSED[relation])]
