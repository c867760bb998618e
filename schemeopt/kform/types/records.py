"""Records in the abstract heap, told apart by the place that makes them.

    (make-node 1 #f)  (make-node "one" #f)     ; what is read from the first is known to be a fixnum

A type's object has two slots for each field: one covers the field in every record of the type, and
one holds what may have been stored in any of them. Each *site* that makes records has a node of its
own for each field, which flows to the first slot and from the second. The type's `instance` stands
for a record from any site, so a load from it reads the first slot, and a store fills the second.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from schemeopt.kform.types import values
from schemeopt.kform.types.graph import Action, Graph, Node, Object
from schemeopt.kform.types.values import HINTS, Value
from schemeopt.primitives.types import OTHER, RECORD

# The records of a type's further sites are its `instance`.
_MOST_SITES = 8


def _stored_anywhere(index: int) -> int:
    return -1 - index


class Records:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        # These are not slots, since they stay known when their records escape.
        self._fields: dict[Object, list[Node]] = {}
        self._site_counts: Counter[Object] = Counter()
        self._site_bits: Counter[Object] = Counter()

    def all_of(self, record_type: Object) -> Value:
        """The mask for the records of a constant type. It grows as sites are met."""
        return (record_type.instance | self._site_bits[record_type]) & ~HINTS

    def make(self, type_node: Node, constant: Object | None, contents: list[Node]) -> Node:
        """A new record. `constant` is its type, if the operand is that type itself."""
        graph = self.graph
        if constant is None or self._site_counts[constant] == _MOST_SITES or graph.is_full():
            return self._make_at_no_site(type_node, contents)
        site = graph.new_object(RECORD)
        site.record_type = constant.value
        self._site_counts[constant] += 1
        self._site_bits[constant] |= site.value
        self._fields[site] = [Node() for _ in contents]
        for index, field in enumerate(self._fields[site]):
            graph.connect(contents[index], field)
            graph.connect(graph.slot(constant, _stored_anywhere(index)), field)
            graph.connect(field, graph.slot(constant, index))
        return Node(site.value)

    def _make_at_no_site(self, type_node: Node, contents: list[Node]) -> Node:
        graph, result = self.graph, Node()
        graph.each_object(
            type_node,
            OTHER,
            lambda known: graph.include(result, known.instance),
            unknown=lambda: graph.include(result, values.of_type(RECORD)),
        )
        for index, node in enumerate(contents):
            graph.store(type_node, OTHER, index, node)
        return result

    def load(self, record: Node, type_node: Node, constant: Object | None, index: int) -> Node:
        graph, result = self.graph, Node()

        def load_any() -> None:
            graph.load(type_node, OTHER, index, result)

        self._each_field(
            record, constant, index, lambda field: graph.connect(field, result), load_any
        )
        return result

    def store(
        self, record: Node, type_node: Node, constant: Object | None, index: int, stored: Node
    ) -> None:
        def store_anywhere() -> None:
            for slot in index, _stored_anywhere(index):
                self.graph.store(type_node, OTHER, slot, stored)

        self._each_field(
            record, constant, index, lambda field: self.graph.connect(stored, field), store_anywhere
        )

    def _each_field(
        self,
        record: Node,
        constant: Object | None,
        index: int,
        visit: Callable[[Node], None],
        at_any_site: Action,
    ) -> None:
        """Visits the field at each site that reaches `record`. Other types fail a check first."""
        if constant is None:
            at_any_site()
            return

        def known(found: Object) -> None:
            if found.value == constant.instance:
                at_any_site()
            elif found.record_type == constant.value:
                visit(self._fields[found][index])

        self.graph.each_object(record, RECORD, known, at_any_site)
