"""The flow graph: nodes that hold abstract values, and the edges and watchers that connect them.

An edge copies a node's values into another node. A watcher runs whenever a node has changed, and
may add values or edges, so the graph grows while it is solved. Nodes only ever gain values. Once
`changed` is empty, every edge's target covers its source and every watcher has seen its node's
final value.

An object stands for all that one place in the program allocates, and has a node for each of its
slots. It escapes when code that the analysis does not see may get hold of it. That code may read
and write the slots, so their contents escape too, and they may hold anything.

The bit for an unknown object of some kind stands for objects that the analysis never followed, and
for all that have escaped. So a load from an unknown object gives anything, and whatever is stored
into one escapes.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import field
from typing import TypeAlias, final

from schemeopt.base.plain import plain
from schemeopt.kform.ir import Procedure
from schemeopt.kform.types import values
from schemeopt.kform.types.values import HINTS, OBJECTS_AT, PLAIN, UNKNOWN, Value
from schemeopt.primitives.types import ANY, OTHER, PAIR, PROCEDURE, RECORD, VALUES, VECTOR, Type

Action: TypeAlias = Callable[[], None]

# A node follows at most this many objects of each kind, and further ones escape. That bounds how
# often a node can change, which keeps the time linear in the size of the program. Records need no
# such bound: each record type has only a few objects.
_MOST_OBJECTS = {PAIR: 16, VECTOR: 64, PROCEDURE: 48, VALUES: 32}
_FEWEST = min(_MOST_OBJECTS.values())
# A value has a bit for each object in the program, so further objects escape as they are made.
_MOST_BITS = 3000


@final
class Node:
    __slots__ = ("offered", "queued", "targets", "value", "watchers")

    def __init__(self, value: Value = 0) -> None:
        self.value = value
        # All that was ever included, even the objects that there was no room for.
        self.offered = value
        self.targets: list[Node] = []
        self.watchers: list[Action] = []
        self.queued = False


@final
@plain
class Object:
    """An abstract object. A record type has two: see `Heap.new_record_type`."""

    # The abstract value that holds just this object.
    value: Value
    # The least length of a vector, or the count of multiple values.
    length: int = 0
    procedure: Procedure | None = None
    # For a record type, the value of its records; and for those, the value of their type.
    instance: Value = 0
    record_type: Value = 0
    slots: dict[int, Node] = field(default_factory=dict)
    escaped: bool = False
    on_new_slot: Callable[[Object, int], None] | None = None


@final
class _Masks(dict[Type, Value]):
    """For each type, the mask that narrows a value to that type. Masks grow as objects are made."""

    def __init__(self) -> None:
        # For each kind, the bits of its objects.
        self.objects = dict.fromkeys((PAIR, VECTOR, PROCEDURE, RECORD, VALUES, OTHER), 0)

    def __missing__(self, type_: Type) -> Value:
        mask = values.of_type(type_) | values.hint_for(type_)
        for kind, objects in self.objects.items():
            if kind & type_:
                mask |= objects
        self[type_] = mask
        return mask

    def add(self, kind: Type, bit: Value) -> None:
        self.objects[kind] |= bit
        for type_ in self:
            if type_ & kind:
                self[type_] |= bit


class Graph:
    def __init__(self, on_escape: Callable[[Object], None]) -> None:
        """`on_escape` hears once of each object that escapes."""
        self.masks = _Masks()
        # The nodes whose newest values have yet to be passed to `propagate`.
        self.changed: deque[Node] = deque()
        self._on_escape = on_escape
        self._objects: list[Object] = []
        self._types: dict[Value, Type] = {}
        # All that escapes, and all that `equal?` may look at. Only these two nodes may hold any
        # number of objects.
        self.escaped = Node()
        self.compared = Node()
        self.each_object(self.escaped, ANY, self._escape_object)

    def propagate(self, node: Node) -> None:
        """Passes a changed node's value along its edges, and tells its watchers."""
        node.queued = False
        for target in node.targets:
            self.include(target, node.value)
        for watcher in node.watchers:
            watcher()

    def include(self, node: Node, value: Value) -> None:
        """Adds values to a node. Its edges and watchers hear of them later, through `changed`."""
        offered = node.offered | value
        if offered == node.offered:
            return
        new = node.value | (offered ^ node.offered)
        node.offered = offered
        if new > PLAIN and (new >> OBJECTS_AT).bit_count() > _FEWEST:
            new = self._bounded(node, new)
        if new == node.value:
            return
        node.value = new
        if not node.queued and (node.targets or node.watchers):
            node.queued = True
            self.changed.append(node)

    def _bounded(self, node: Node, new: Value) -> Value:
        """The node's next value, in which an unknown object replaces those that do not fit.

        They escape, since that is what an unknown object stands for. The objects that the node
        already had stay in it. Beside an unknown one they prove nothing, but they still give hints.
        """
        if node is self.escaped or node is self.compared:
            return new
        for kind, most in _MOST_OBJECTS.items():
            objects = new & self.masks.objects[kind]
            if objects.bit_count() > most:
                surplus = objects & ~node.value
                self.include(self.escaped, surplus)
                new = (new ^ surplus) | values.of_type(kind)
        return new

    def connect(self, source: Node, target: Node) -> None:
        source.targets.append(target)
        self.include(target, source.value)

    def escape(self, node: Node) -> None:
        self.connect(node, self.escaped)

    def derive(self, compute: Callable[[], Value], *sources: Node) -> Node:
        """A node for a monotonic function of the sources, computed again whenever one changes."""
        node = Node(compute())

        def update() -> None:
            self.include(node, compute())

        for source in sources:
            source.watchers.append(update)
        return node

    def type_of(self, value: Value) -> Type:
        """The kinds in a value, including those of its objects."""
        type_ = self._types.get(value)
        if type_ is None:
            type_ = values.plain_type(value)
            for kind, objects in self.masks.objects.items():
                if value & objects:
                    type_ |= kind
            self._types[value] = type_
        return type_

    def is_full(self) -> bool:
        return len(self._objects) >= _MOST_BITS

    def new_object(self, kind: Type, length: int = 0) -> Object:
        if self.is_full() and kind in _MOST_OBJECTS:
            unfollowed = Object(values.of_type(kind) | values.OTHER_HINT, length)
            self._escape_object(unfollowed)
            return unfollowed
        bit = 1 << OBJECTS_AT + len(self._objects)
        self._objects.append(Object(bit | values.OTHER_HINT, length))
        self.masks.add(kind, bit)
        return self._objects[-1]

    def objects_in(self, value: Value) -> Iterator[Object]:
        bits = value >> OBJECTS_AT
        while bits:
            index = bits.bit_length() - 1
            yield self._objects[index]
            bits ^= 1 << index

    def each_object(
        self, node: Node, kind: Type, visit: Callable[[Object], None], unknown: Action | None = None
    ) -> None:
        """Calls `visit` once for each object of this kind that is in the node or ever reaches it,
        and `unknown` if an unknown object of the kind does."""
        seen = HINTS

        def look() -> None:
            nonlocal seen
            fresh = node.value & self.masks[kind] & ~seen
            if fresh:
                seen |= fresh
                if unknown and fresh & PLAIN:
                    unknown()
                for found in self.objects_in(fresh):
                    visit(found)

        node.watchers.append(look)
        look()

    def slot(self, owner: Object, index: int) -> Node:
        """The node of one slot of an object, which is made when it is first asked for."""
        node = owner.slots.get(index)
        if node is None:
            node = owner.slots[index] = Node()
            if owner.escaped:
                self._expose(node)
            if owner.on_new_slot:
                owner.on_new_slot(owner, index)
        return node

    def load(self, container: Node, kind: Type, index: int, result: Node | None = None) -> Node:
        """A node (`result`, if given) that gets this slot of each object in `container`."""
        target = result or Node()
        self.each_object(
            container,
            kind,
            lambda owner: self.connect(self.slot(owner, index), target),
            unknown=lambda: self.include(target, UNKNOWN),
        )
        return target

    def store(self, container: Node, kind: Type, index: int, stored: Node) -> None:
        """Adds values to this slot of each object in `container`. Old values stay."""
        self.each_object(
            container,
            kind,
            lambda owner: self.connect(stored, self.slot(owner, index)),
            unknown=lambda: self.escape(stored),
        )

    def _escape_object(self, lost: Object) -> None:
        lost.escaped = True
        for node in list(lost.slots.values()):
            self._expose(node)
        self._on_escape(lost)

    def _expose(self, slot: Node) -> None:
        self.escape(slot)
        self.include(slot, UNKNOWN)
