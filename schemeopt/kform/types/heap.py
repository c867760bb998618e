"""The objects of the abstract heap: literals, lists, vectors and record types.

One abstract object stands for many real ones, so a store adds to a slot and never replaces what is
there. A slot's node covers all that the slot ever holds, in any of those real objects.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from schemeopt.base.datum import Datum, Pair, RecordType, Vector
from schemeopt.kform.types import values
from schemeopt.kform.types.graph import Graph, Node, Object
from schemeopt.kform.types.records import Records
from schemeopt.kform.types.values import Value
from schemeopt.primitives.types import NULL, OTHER, PAIR, PROCEDURE, RECORD, VECTOR, Type, type_of

CAR, CDR = 0, 1
# Vectors often serve as records, so each of the first elements has its own slot, and the later
# ones share the last.
_LAST_ELEMENT = 15
# Two more slots serve indexes that are not constant. What is stored in the first flows to the slot
# of every element, and all slots flow to the second, from which such an index loads.
_STORED_ANYWHERE, _EVERY_ELEMENT = -1, -2
EMPTY_LIST = values.of_type(NULL) | values.OTHER_HINT

# The pairs of a literal have an object for each level of nesting, and deeper ones share the last.
# So in '((a . 1) (b . 2)) the list's own pairs are told apart from its entries.
_DEEPEST_LEVEL = 3


class Heap:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.records = Records(graph)
        self._literals: dict[Pair | Vector | RecordType, Object] = {}
        self._vector_shapes: dict[tuple[Type, ...], Object] = {}
        # `equal?` looks into pairs and vectors, and compares the procedures that it finds there.
        for kind, index in ((PAIR, CAR), (PAIR, CDR), (VECTOR, _EVERY_ELEMENT)):
            graph.load(graph.compared, kind, index, graph.compared)
        self.tell_apart(graph.compared, graph.compared)

    def tell_apart(self, left: Node, right: Node) -> None:
        """Lets escape each procedure that is in both nodes, and so may be compared with itself.

            (define (make i) (lambda () i))
            (eqv? (make 1) (make 2))

        This must be #f. But nothing calls the lambda, so its body would be removed as dead code,
        and without a free variable it would be one static closure. An escaped one keeps its body.
        """
        graph = self.graph
        graph.escape(
            graph.derive(lambda: left.value & right.value & graph.masks[PROCEDURE], left, right)
        )

    def allocate(self, kind: Type, contents: Sequence[Node], length: int = 0) -> Node:
        """A new object, whose slots get `contents` in order."""
        made = self.graph.new_object(kind, length)
        for index, node in enumerate(contents):
            self.graph.connect(node, self.graph.slot(made, index))
        return Node(made.value)

    def _vector_object(self, length: int) -> Object:
        made = self.graph.new_object(VECTOR, length)
        made.on_new_slot = self._link_element
        return made

    def _link_element(self, vector: Object, index: int) -> None:
        """Connects a vector's new slot to the two slots for indexes that are not constant."""
        graph, node = self.graph, vector.slots[index]
        if index != _EVERY_ELEMENT:
            graph.connect(node, graph.slot(vector, _EVERY_ELEMENT))
        if index >= 0:
            graph.connect(graph.slot(vector, _STORED_ANYWHERE), node)

    def vector_of(self, elements: Sequence[Node]) -> Node:
        """A new vector of exactly these elements."""
        made = self._vector_object(len(elements))
        for index, node in enumerate(elements):
            self.graph.connect(node, self.graph.slot(made, min(index, _LAST_ELEMENT)))
        return Node(made.value)

    def new_vector(self, contents: Sequence[Node], length: int = 0) -> Node:
        """A new vector of at least this length, with any of the contents at any index."""
        made = self._vector_object(length)
        for node in contents:
            self.graph.connect(node, self.graph.slot(made, _STORED_ANYWHERE))
        return Node(made.value)

    def new_list(self, elements: Node, tail: Node | None = None) -> Node:
        """Zero or more new pairs that hold `elements`, and end in `tail` or the empty list."""
        whole = self.join(tail or Node(EMPTY_LIST))
        self.graph.include(whole, self.allocate(PAIR, [elements, whole]).value)
        return whole

    def join(self, *nodes: Node) -> Node:
        joined = Node()
        for node in nodes:
            self.graph.connect(node, joined)
        return joined

    def tails(self, whole: Node) -> Node:
        """A list and all that repeated `cdr` can reach from it."""
        every = self.join(whole)
        return self.graph.load(every, PAIR, CDR, every)

    def items(self, whole: Node) -> Node:
        return self.graph.load(self.tails(whole), PAIR, CAR)

    def elements(self, vector: Node, index: int | None = None) -> Node:
        """The element at a constant index, or without one any element."""
        slot = _EVERY_ELEMENT if index is None else max(0, min(index, _LAST_ELEMENT))
        return self.graph.load(vector, VECTOR, slot)

    def store_element(self, vector: Node, stored: Node, index: int | None = None) -> None:
        slot = _STORED_ANYWHERE if index is None else max(0, min(index, _LAST_ELEMENT))
        self.graph.store(vector, VECTOR, slot, stored)

    def _literal_vector(self, vector: Vector) -> Object:
        """Literals whose first elements are of the same kinds share an object. Otherwise a table
        of many similar vectors would have more objects than a node can follow."""
        length = len(vector.items)
        shape = tuple([type_of(item) for item in vector.items[: _LAST_ELEMENT + 1]])
        if shape not in self._vector_shapes:
            self._vector_shapes[shape] = self._vector_object(length)
        owner = self._vector_shapes[shape]
        owner.length = min(owner.length, length)
        return owner

    def new_record_type(self) -> Object:
        """Makes two objects: the type, of kind OTHER, and one for any of its records.

        The fields are slots of the type, because Scheme code can reach a field only by naming the
        type. So the fields stay known when a record escapes, unless a host may get the record.
        """
        made, instance = self.graph.new_object(OTHER), self.graph.new_object(RECORD)
        made.instance, instance.record_type = instance.value, made.value
        return made

    def record_type(self, constant: RecordType) -> Object:
        if constant not in self._literals:
            self._literals[constant] = self.new_record_type()
        return self._literals[constant]

    def constant(self, datum: Datum) -> Value:
        """The value of a literal, whose parts are put into the slots of its objects.

        Programs may store into literals, and literals may share parts. So each pair or vector is
        given to one object for good, and a store through one literal is seen through the others.
        """
        if isinstance(datum, RecordType):
            return self.record_type(datum).value
        if not isinstance(datum, Pair | Vector):
            return values.of_atom(datum)
        levels: defaultdict[int, Object] = defaultdict(lambda: self.graph.new_object(PAIR))
        # The slots still to fill: the object, the slot's index, its content and that one's level.
        pending: list[tuple[Object, int, Datum, int]] = []

        def place(part: Datum, level: int) -> Value:
            """The value of one part. If the part is new, its own parts become pending."""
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
