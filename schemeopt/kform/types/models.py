"""How values flow through each primitive.

A row with no model here returns any value of its declared type, and unless it is OPAQUE its
arguments escape.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from schemeopt.kform.ir import Atom, Const
from schemeopt.kform.types import bands, values
from schemeopt.kform.types.arithmetic import ARITHMETIC
from schemeopt.kform.types.graph import Node, Object
from schemeopt.kform.types.heap import CAR, CDR, Heap
from schemeopt.kform.types.numeric import calculate, integer_of
from schemeopt.kform.types.values import NUMERIC, Value
from schemeopt.primitives import PRIMITIVES
from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.types import (
    COMPNUM,
    EXACT_INTEGER,
    FIXNUM,
    FLONUM,
    NUMBER,
    OTHER,
    PAIR,
    RECORD,
    UNSPECIFIED,
    VALUES,
)

_RANGES = {
    **{name: (0, bands.LONGEST_OBJECT) for name in PRIMITIVES if name.endswith("length")},
    **dict.fromkeys(("integer-length", "bit-count"), (0, 2**32)),
    **{f"u{bits}vector-ref": (0, 2**bits - 1) for bits in (8, 16, 32)},
    **{f"s{bits}vector-ref": (-(2 ** (bits - 1)), 2 ** (bits - 1)) for bits in (8, 16, 32)},
    "bytevector-u8-ref": (0, 255),
    "char->integer": (0, 0x10FFFF),
}
# What `make-vector` fills with when it is not told. It is a placeholder, so it gives no hint.
_FILLER = values.of_atom(0) & ~values.HINTS
# All arguments but the first become irritants, of which the flow takes care.
_FAILURES = frozenset(("error", "%error", "%fail", "%fail-type"))
_COMPARING = frozenset(
    ("eq?", "eqv?", "equal?", "memq", "memv", "%member", "assq", "assv", "%assoc")
)
_NOT_FOUND = values.of_atom(False)


@cache
def declared_result(row: Primitive) -> Value:
    if row.name in _RANGES:
        return values.of_range(*_RANGES[row.name])
    numbers = row.result & NUMBER
    hint = {FIXNUM: FIXNUM, EXACT_INTEGER: FIXNUM, FLONUM: FLONUM}.get(numbers, 0)
    if row.name in ("make-rectangular", "make-polar"):
        hint = COMPNUM
    return values.of_type(row.result) | (hint if numbers else values.OTHER_HINT)


class Models:
    def __init__(self, heap: Heap) -> None:
        self.heap = heap
        self.graph = heap.graph
        # A box is always named by the variable that it was made in, as a static slot is by itself.
        self.cells: defaultdict[Atom | None, Node] = defaultdict(Node)

    def result(
        self, row: Primitive, target: Atom | None, args: Sequence[Atom], nodes: Sequence[Node]
    ) -> Node:
        name = row.name
        if name in ARITHMETIC:
            return self._arithmetic(name, args, nodes)
        if name in _COMPARING and not any([isinstance(arg, Const) for arg in args]):
            self._compare(name, nodes)
        if row.has(Flag.OPAQUE):
            return Node(declared_result(row))
        if name in _FAILURES:
            return self.unknown(row, nodes[:1])
        modelled = (
            self._variable(name, target, args, nodes)
            or self._pair(name, nodes)
            or self._vector(name, args, nodes)
            or self._record(name, args, nodes)
        )
        return modelled or self.unknown(row, nodes)

    def unknown(self, row: Primitive, nodes: Sequence[Node]) -> Node:
        for node in nodes:
            self.graph.escape(node)
        return Node(declared_result(row))

    def _compare(self, name: str, nodes: Sequence[Node]) -> None:
        if name in ("eq?", "eqv?"):
            self.heap.tell_apart(*nodes)
        elif name in ("equal?", "%member", "%assoc"):
            self.graph.connect(nodes[0], self.graph.compared)
        else:
            self.heap.tell_apart(nodes[0], nodes[0])

    def _arithmetic(self, name: str, args: Sequence[Atom], nodes: Sequence[Node]) -> Node:
        left, first = nodes[0], integer_of(args[0])
        if len(nodes) == 1:
            return self.graph.derive(lambda: calculate(name, (left.value & NUMERIC, first)), left)
        right, second = nodes[1], integer_of(args[1])
        return self.graph.derive(
            lambda: calculate(name, (left.value & NUMERIC, first), (right.value & NUMERIC, second)),
            left,
            right,
        )

    def _variable(
        self, name: str, target: Atom | None, args: Sequence[Atom], nodes: Sequence[Node]
    ) -> Node | None:
        match name:
            case "%global" | "%unbox":
                return self.cells[args[0]]
            case "%set-global!" | "%set-box!":
                self.graph.connect(nodes[1], self.cells[args[0]])
                return _done()
            case "%box":
                self.graph.connect(nodes[0], self.cells[target])
                return Node(values.of_type(OTHER))
        return None

    def _pair(self, name: str, nodes: Sequence[Node]) -> Node | None:
        graph, heap = self.graph, self.heap
        match name:
            case "cons":
                return heap.allocate(PAIR, nodes)
            case "car" | "cdr":
                return graph.load(nodes[0], PAIR, CAR if name == "car" else CDR)
            case "set-car!" | "set-cdr!":
                graph.store(nodes[0], PAIR, CAR if name == "set-car!" else CDR, nodes[1])
                return _done()
            case "make-list":
                return heap.new_list(nodes[1] if len(nodes) > 1 else _done())
            case "reverse":
                return heap.new_list(heap.items(nodes[0]))
            case "append" | "%append-reverse":
                return heap.new_list(heap.items(nodes[0]), nodes[1])
            case "list-copy":
                # The copy of an improper list ends as the list does.
                return heap.new_list(heap.items(nodes[0]), heap.tails(nodes[0]))
            case "list-tail":
                return heap.tails(nodes[0])
            case "list-ref":
                return heap.items(nodes[0])
            case "list-set!":
                graph.store(heap.tails(nodes[0]), PAIR, CAR, nodes[2])
                return _done()
            case "memq" | "memv" | "%member":
                return self._found(heap.tails(nodes[1]))
            case "assq" | "assv" | "%assoc":
                return self._found(heap.items(nodes[1]))
        return None

    def _found(self, among: Node) -> Node:
        masks = self.graph.masks
        return self.graph.derive(lambda: among.value & masks[PAIR] | _NOT_FOUND, among)

    def _vector(self, name: str, args: Sequence[Atom], nodes: Sequence[Node]) -> Node | None:
        heap = self.heap
        match name:
            case "vector":
                return heap.vector_of(nodes)
            case "make-vector":
                return heap.new_vector(nodes[1:] or [Node(_FILLER)], integer_of(args[0]) or 0)
            case "%make-results":
                return heap.new_vector([])
            case "vector-ref":
                return heap.elements(nodes[0], integer_of(args[1]))
            case "vector-set!" | "%add-result!":
                heap.store_element(nodes[0], nodes[2], integer_of(args[1]))
                return _done() if name == "vector-set!" else nodes[0]
            case "vector-fill!":
                heap.store_element(nodes[0], nodes[1])
                return _done()
            case "vector-copy!":
                heap.store_element(nodes[0], heap.elements(nodes[2]))
                return _done()
            case "vector-copy":
                return heap.new_vector([heap.elements(nodes[0])])
            case "vector-append":
                return heap.new_vector([heap.elements(node) for node in nodes])
            case "list->vector":
                return heap.new_vector([heap.items(nodes[0])])
            case "vector->list":
                return heap.new_list(heap.elements(nodes[0]))
        return None

    def _record(self, name: str, args: Sequence[Atom], nodes: Sequence[Node]) -> Node | None:
        match name:
            case "%new-record-type":
                return Node(self.heap.new_record_type().value)
            case "%record":
                return self._construct(nodes[0], nodes[1:])
            case "%field":
                return self.graph.load(nodes[1], OTHER, _index(args[2]))
            case "%set-field!":
                self.graph.store(nodes[1], OTHER, _index(args[2]), nodes[3])
                return _done()
            case "%values":
                return self.heap.allocate(VALUES, nodes, len(nodes))
            case "%value":
                return self.graph.load(nodes[0], VALUES, _index(args[1]))
        return None

    def _construct(self, record_type: Node, fields: Sequence[Node]) -> Node:
        graph, result = self.graph, Node()

        def of_known_type(known: Object) -> None:
            graph.include(result, known.instance)

        graph.each_object(
            record_type, OTHER, of_known_type, lambda: graph.include(result, values.of_type(RECORD))
        )
        for index, node in enumerate(fields):
            graph.store(record_type, OTHER, index, node)
        return result


def _done() -> Node:
    return Node(values.of_type(UNSPECIFIED))


def _index(atom: Atom) -> int:
    index = integer_of(atom)
    assert index is not None
    return index
