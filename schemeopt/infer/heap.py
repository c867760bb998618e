"""The objects of the abstract heap: literals, lists, vectors and record types."""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.datum import Datum, Pair, RecordType, Vector
from schemeopt.infer import values
from schemeopt.infer.graph import Graph, Node, Object
from schemeopt.infer.values import Value
from schemeopt.primitives.types import NULL, OTHER, PAIR, RECORD, VECTOR, Type

CAR, CDR = 0, 1
# All the elements of a vector share one slot.
ELEMENTS = 0
EMPTY_LIST = values.of_type(NULL) | values.OTHER_HINT

# A literal has an object for each kind and level of nesting, down to this one.
_DEEPEST_LEVEL = 3


class Heap:
    def __init__(self, graph: Graph, has_host: bool) -> None:
        self.graph = graph
        self._has_host = has_host
        self._literals: dict[Pair | Vector | RecordType, Object] = {}

    def allocate(self, kind: Type, contents: Sequence[Node], length: int = 0) -> Node:
        made = self.graph.new_object(kind, length)
        for index, node in enumerate(contents):
            self.graph.connect(node, self.graph.slot(made, index))
        return Node(made.value)

    def new_vector(self, elements: Sequence[Node], length: int = 0) -> Node:
        return self.allocate(VECTOR, [self.join(*elements)], length)

    def new_list(self, elements: Node, tail: Node | None = None) -> Node:
        """Any number of new pairs, none included, before `tail`."""
        whole = self.join(tail or Node(EMPTY_LIST))
        self.graph.include(whole, self.allocate(PAIR, [elements, whole]).value)
        return whole

    def join(self, *nodes: Node) -> Node:
        joined = Node()
        for node in nodes:
            self.graph.connect(node, joined)
        return joined

    def tails(self, items: Node) -> Node:
        every = self.join(items)
        return self.graph.load(every, PAIR, CDR, every)

    def items(self, items: Node) -> Node:
        return self.graph.load(self.tails(items), PAIR, CAR)

    def elements(self, vector: Node) -> Node:
        return self.graph.load(vector, VECTOR, ELEMENTS)

    def new_record_type(self) -> Object:
        """Only compiled code reaches into a record, so its fields outlast its escape."""
        made, instance = self.graph.new_object(OTHER), self.graph.new_object(RECORD)
        made.instance = instance.value
        if self._has_host:
            instance.on_escape = lambda: self.graph.escape(Node(made.value))
        return made

    def record_type(self, constant: RecordType) -> Object:
        if constant not in self._literals:
            self._literals[constant] = self.new_record_type()
        return self._literals[constant]

    def constant(self, datum: Datum) -> Value:
        """Programs may store into literals, and literals may share parts, so each pair or vector
        belongs to just one object."""
        if isinstance(datum, RecordType):
            return self.record_type(datum).value
        if not isinstance(datum, Pair | Vector):
            return values.of_atom(datum)
        levels: dict[tuple[Type, int], Object] = {}
        pending: list[tuple[Object, int, Datum, int]] = []

        def place(part: Datum, level: int) -> Value:
            if not isinstance(part, Pair | Vector):
                return self.constant(part)
            if part in self._literals:
                return self._literals[part].value
            kind, length = (PAIR, 0) if isinstance(part, Pair) else (VECTOR, len(part.items))
            if (kind, level) not in levels:
                levels[kind, level] = self.graph.new_object(kind, length)
            owner = self._literals[part] = levels[kind, level]
            owner.length = min(owner.length, length)
            below = min(level + 1, _DEEPEST_LEVEL)
            if isinstance(part, Pair):
                pending.extend([(owner, CAR, part.car, below), (owner, CDR, part.cdr, level)])
            else:
                pending.extend([(owner, ELEMENTS, item, below) for item in part.items])
            return owner.value

        whole = place(datum, 0)
        while pending:
            owner, index, part, level = pending.pop()
            self.graph.include(self.graph.slot(owner, index), place(part, level))
        return whole
