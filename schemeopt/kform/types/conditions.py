"""What the outcome of a test or a check says about its operands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from schemeopt.base.datum import RecordType
from schemeopt.kform.ir import Atom, Const
from schemeopt.kform.types import bands, values
from schemeopt.kform.types.graph import Node
from schemeopt.kform.types.heap import Heap
from schemeopt.kform.types.numeric import integer_of, related
from schemeopt.kform.types.values import NUMERIC, Value
from schemeopt.primitives import types
from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.types import ANY, EXACT_INTEGER, FLONUM, RATNUM, RECORD, VALUES, Type

# Among exact integers: NaN makes both a relation and its opposite false.
OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!="}
REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
SIGN_TESTS = {"zero?": "=", "positive?": ">", "negative?": "<"}

_SINGLETONS = types.NULL | types.BOOLEAN | types.EOF | types.UNSPECIFIED
# The kinds that a predicate can accept, and those that it can refuse.
_PARTIAL_TESTS = {
    "integer?": (EXACT_INTEGER | FLONUM, ANY & ~EXACT_INTEGER),
    "rational?": (types.REAL, ANY & ~(EXACT_INTEGER | RATNUM)),
    "exact?": (types.NUMBER & ~FLONUM, FLONUM | types.COMPNUM),
    "inexact?": (FLONUM | types.COMPNUM, types.NUMBER & ~FLONUM),
    "list?": (types.LIST, ANY & ~types.NULL),
}
_BYTES = values.of_bands(bands.covering(0, 255))
_INDEXES = values.of_range(0, bands.LONGEST_OBJECT)


class Narrowing(NamedTuple):
    """What is left of `atom`, computed from `sources`. If nothing is, the outcome is impossible."""

    atom: Atom
    compute: Callable[[], Value]
    sources: tuple[Node, ...]


class Conditions:
    def __init__(self, heap: Heap) -> None:
        self.heap = heap
        self.masks = heap.graph.masks

    def to_type(self, atom: Atom, node: Node, type_: Type) -> Narrowing:
        masks = self.masks
        return Narrowing(atom, lambda: node.value & masks[type_], (node,))

    def given(
        self, row: Primitive, args: Sequence[Atom], nodes: Sequence[Node], holds: bool
    ) -> list[Narrowing]:
        name, first = row.name, nodes[0] if nodes else None
        if first is None:
            return []
        if row.tests is not None:
            return [self.to_type(args[0], first, row.tests if holds else ANY & ~row.tests)]
        if name in OPPOSITE:
            return _comparison(name if holds else OPPOSITE[name], args, nodes)
        if name in SIGN_TESTS:
            relation = SIGN_TESTS[name] if holds else OPPOSITE[SIGN_TESTS[name]]
            return _comparison(relation, (args[0], Const(0)), (first, Node(values.of_atom(0))))
        if name in _PARTIAL_TESTS:
            return [self.to_type(args[0], first, _PARTIAL_TESTS[name][not holds])]
        if row.has(Flag.TESTS_INDEX) and holds:
            return [_masked(args[1], nodes[1], _INDEXES | values.HINTS)]
        match name:
            case "eq?" | "eqv?" | "equal?":
                return self._identity(args, nodes, holds)
            case "%record?":
                return self._record(args, first, holds)
            case "%has-values?":
                return [self._count(args, first, holds)]
            case "%byte?":
                return [_masked(args[0], first, _BYTES | values.HINTS if holds else ~_BYTES)]
        return []

    def _identity(
        self, args: Sequence[Atom], nodes: Sequence[Node], holds: bool
    ) -> list[Narrowing]:
        for atom, node, other in zip(args, nodes, reversed(args), strict=True):
            if isinstance(other, Const):
                kind = types.type_of(other.value)
                if holds or kind & _SINGLETONS:
                    return [self.to_type(atom, node, kind if holds else ANY & ~kind)]
        return []

    def _record(self, args: Sequence[Atom], node: Node, holds: bool) -> list[Narrowing]:
        atom, wanted = args
        if not (isinstance(wanted, Const) and isinstance(wanted.value, RecordType)):
            return [self.to_type(atom, node, RECORD)] if holds else []
        instance = self.heap.record_type(wanted.value).instance
        own = instance & ~values.HINTS
        if not holds:
            return [_masked(atom, node, ~own)]
        possible = own | values.of_type(RECORD)
        return [Narrowing(atom, lambda: instance if node.value & possible else 0, (node,))]

    def _count(self, args: Sequence[Atom], node: Node, holds: bool) -> Narrowing:
        count = integer_of(args[1])
        if count == 1:
            return self.to_type(args[0], node, ANY & ~VALUES if holds else VALUES)

        def compute() -> Value:
            several = node.value & self.masks[VALUES]
            left = node.value & (self.masks[VALUES] if holds else -1)
            for found in self.heap.graph.objects_in(several):
                if (found.length == count) != holds:
                    left &= ~found.value | values.HINTS
            return left

        return Narrowing(args[0], compute, (node,))


def _masked(atom: Atom, node: Node, mask: Value) -> Narrowing:
    return Narrowing(atom, lambda: node.value & mask, (node,))


def _comparison(relation: str, args: Sequence[Atom], nodes: Sequence[Node]) -> list[Narrowing]:
    def side(own: int, relation: str) -> Narrowing:
        node, other, constant = nodes[own], nodes[1 - own], integer_of(args[1 - own])
        return Narrowing(
            args[own],
            lambda: related(node.value & NUMERIC, relation, (other.value & NUMERIC, constant)),
            (node, other),
        )

    if isinstance(args[1], Const):
        return [side(0, relation)]
    return [side(0, relation), side(1, REVERSED[relation])]
