"""The objects of the abstract heap: literals, lists, vectors and record types."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from schemeopt.base.datum import Datum, Pair, RecordType, Vector
from schemeopt.kform.types import values
from schemeopt.kform.types.graph import Graph, Node, Object
from schemeopt.kform.types.values import Value
from schemeopt.primitives.types import NULL, OTHER, PAIR, PROCEDURE, RECORD, VECTOR, Type, type_of

CAR, CDR = 0, 1
# Vectors often serve as records, so each of the first elements has its own slot, and the later
# ones share the last. A store at an unknown index reaches them all, and a load sees them all.
_LAST_ELEMENT = 15
_STORED_ANYWHERE, _EVERY_ELEMENT = -1, -2
EMPTY_LIST = values.of_type(NULL) | values.OTHER_HINT

# A literal's pairs have an object for each level of nesting, down to this one.
_DEEPEST_LEVEL = 3


class Heap:
    def __init__(self, graph: Graph, has_host: bool) -> None:
        self.graph = graph
        self._has_host = has_host
        self._literals: dict[Pair | Vector | RecordType, Object] = {}
        self._vector_shapes: dict[tuple[Type, ...], Object] = {}
        for kind, index in ((PAIR, CAR), (PAIR, CDR), (VECTOR, _EVERY_ELEMENT)):
            graph.load(graph.compared, kind, index, graph.compared)
        self.tell_apart(graph.compared, graph.compared)

    def tell_apart(self, left: Node, right: Node) -> None:
        """Closures that would differ on some argument must not be `eqv?`. Pruned to the calls that
        do occur they might be one static closure, so those that are compared escape."""
        graph = self.graph
        graph.escape(
            graph.derive(lambda: left.value & right.value & graph.masks[PROCEDURE], left, right)
        )

    def allocate(self, kind: Type, contents: Sequence[Node], length: int = 0) -> Node:
        made = self.graph.new_object(kind, length)
        for index, node in enumerate(contents):
            self.graph.connect(node, self.graph.slot(made, index))
        return Node(made.value)

    def _vector_object(self, length: int) -> Object:
        made = self.graph.new_object(VECTOR, length)
        made.on_new_slot = self._link_element
        return made

    def _link_element(self, vector: Object, index: int) -> None:
        graph, node = self.graph, vector.slots[index]
        if index != _EVERY_ELEMENT:
            graph.connect(node, graph.slot(vector, _EVERY_ELEMENT))
        if index >= 0:
            graph.connect(graph.slot(vector, _STORED_ANYWHERE), node)

    def vector_of(self, elements: Sequence[Node]) -> Node:
        made = self._vector_object(len(elements))
        for index, node in enumerate(elements):
            self.graph.connect(node, self.graph.slot(made, min(index, _LAST_ELEMENT)))
        return Node(made.value)

    def new_vector(self, contents: Sequence[Node], length: int = 0) -> Node:
        """Any of the contents may be at any index."""
        made = self._vector_object(length)
        for node in contents:
            self.graph.connect(node, self.graph.slot(made, _STORED_ANYWHERE))
        return Node(made.value)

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

    def elements(self, vector: Node, index: int | None = None) -> Node:
        slot = _EVERY_ELEMENT if index is None else max(0, min(index, _LAST_ELEMENT))
        return self.graph.load(vector, VECTOR, slot)

    def store_element(self, vector: Node, stored: Node, index: int | None = None) -> None:
        slot = _STORED_ANYWHERE if index is None else max(0, min(index, _LAST_ELEMENT))
        self.graph.store(vector, VECTOR, slot, stored)

    def _literal_vector(self, vector: Vector) -> Object:
        """Literals that start with the same kinds share an object, which keeps tables small."""
        length = len(vector.items)
        shape = tuple([type_of(item) for item in vector.items[: _LAST_ELEMENT + 1]])
        if shape not in self._vector_shapes:
            self._vector_shapes[shape] = self._vector_object(length)
        owner = self._vector_shapes[shape]
        owner.length = min(owner.length, length)
        return owner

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
        levels: defaultdict[int, Object] = defaultdict(lambda: self.graph.new_object(PAIR))
        pending: list[tuple[Object, int, Datum, int]] = []

        def place(part: Datum, level: int) -> Value:
            if not isinstance(part, Pair | Vector):
                return self.constant(part)
            if part in self._literals:
                return self._literals[part].value
            below = min(level + 1, _DEEPEST_LEVEL)
            if isinstance(part, Pair):
                owner = levels[level]
                pending.extend([(owner, CAR, part.car, below), (owner, CDR, part.cdr, level)])
            else:
                owner = self._literal_vector(part)
                for index, item in enumerate(part.items):
                    pending.append((owner, min(index, _LAST_ELEMENT), item, below))
            self._literals[part] = owner
            return owner.value

        whole = place(datum, 0)
        while pending:
            owner, index, part, level = pending.pop()
            self.graph.include(self.graph.slot(owner, index), place(part, level))
        return whole
