"""The flow graph, which grows while it is solved: nodes only ever gain values.

An object stands for all that one place in the program allocates, and has a node for each of its
slots. Once it escapes, code that we do not see may read and write those slots.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias, final

from schemeopt.kform.ir import Procedure
from schemeopt.kform.types import values
from schemeopt.kform.types.values import HINTS, OBJECTS_AT, PLAIN, UNKNOWN, Value
from schemeopt.primitives.types import ANY, OTHER, PAIR, PROCEDURE, RECORD, VALUES, VECTOR, Type

Action: TypeAlias = Callable[[], None]

# More objects of a kind than this in one node escape. So a node changes only a bounded number of
# times, and the whole analysis is linear. A record's object is its type, and those are few.
_MOST_OBJECTS = {PAIR: 16, VECTOR: 64, PROCEDURE: 48, VALUES: 32}
_FEWEST = min(_MOST_OBJECTS.values())


@final
class Node:
    __slots__ = ("offered", "queued", "targets", "value", "watchers")

    def __init__(self, value: Value = 0) -> None:
        self.value = value
        # With the objects that there was no room for.
        self.offered = value
        self.targets: list[Node] = []
        self.watchers: list[Action] = []
        self.queued = False


@final
@dataclass(slots=True, eq=False)
class Object:
    """`length` is the least length of a vector, or the count of several values.

    A record type has the kind OTHER. It holds the slots of all its records, and `instance` is the
    value that stands for them.
    """

    value: Value
    length: int = 0
    procedure: Procedure | None = None
    instance: Value = 0
    slots: dict[int, Node] = field(default_factory=dict)
    escaped: bool = False
    on_escape: Action | None = None
    on_new_slot: Callable[[Object, int], None] | None = None


@final
class _Masks(dict[Type, Value]):
    """For each type, all the bits that its values can have."""

    def __missing__(self, type_: Type) -> Value:
        mask = values.of_type(type_) | values.hint_for(type_)
        for kind, objects in self.objects.items():
            if kind & type_:
                mask |= objects
        self[type_] = mask
        return mask

    def __init__(self) -> None:
        self.objects = dict.fromkeys((PAIR, VECTOR, PROCEDURE, RECORD, VALUES, OTHER), 0)

    def add(self, kind: Type, bit: Value) -> None:
        self.objects[kind] |= bit
        for type_ in self:
            if type_ & kind:
                self[type_] |= bit


class Graph:
    def __init__(self) -> None:
        self.masks = _Masks()
        self.tasks: deque[Action] = deque()
        self._changed: deque[Node] = deque()
        self._objects: list[Object] = []
        self._types: dict[Value, Type] = {}
        self.escaped = Node()
        # All that `equal?` may look at. These two are the only nodes without a bound.
        self.compared = Node()
        self.each_object(self.escaped, ANY, self._escape_object)

    def solve(self) -> None:
        """Tasks come first: the more of the graph exists, the fewer times a change crosses it."""
        tasks, changed, include = self.tasks, self._changed, self.include
        while tasks or changed:
            if tasks:
                tasks.popleft()()
                continue
            node = changed.popleft()
            node.queued = False
            for target in node.targets:
                include(target, node.value)
            for watcher in node.watchers:
                watcher()

    def include(self, node: Node, value: Value) -> None:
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
            self._changed.append(node)

    def _bounded(self, node: Node, new: Value) -> Value:
        """The objects that stay no longer prove anything, but they still give hints."""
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
        """A node for a monotonic function of others."""
        node = Node(compute())

        def update() -> None:
            self.include(node, compute())

        for source in sources:
            source.watchers.append(update)
        return node

    def once_inhabited(self, node: Node, action: Action) -> None:
        if node.value > HINTS:
            action()
            return
        waiting = [action]

        def look() -> None:
            if waiting and node.value > HINTS:
                self.tasks.append(waiting.pop())

        node.watchers.append(look)

    def type_of(self, value: Value) -> Type:
        type_ = self._types.get(value)
        if type_ is None:
            type_ = values.plain_type(value)
            for kind, objects in self.masks.objects.items():
                if value & objects:
                    type_ |= kind
            self._types[value] = type_
        return type_

    def new_object(self, kind: Type, length: int = 0) -> Object:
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
        """Visit each object of this kind that ever reaches the node, once."""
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
        node = owner.slots.get(index)
        if node is None:
            node = owner.slots[index] = Node()
            if owner.escaped:
                self._expose(node)
            if owner.on_new_slot:
                owner.on_new_slot(owner, index)
        return node

    def load(self, container: Node, kind: Type, index: int, result: Node | None = None) -> Node:
        target = result or Node()
        self.each_object(
            container,
            kind,
            lambda owner: self.connect(self.slot(owner, index), target),
            lambda: self.include(target, UNKNOWN),
        )
        return target

    def store(self, container: Node, kind: Type, index: int, stored: Node) -> None:
        self.each_object(
            container,
            kind,
            lambda owner: self.connect(stored, self.slot(owner, index)),
            lambda: self.escape(stored),
        )

    def _escape_object(self, lost: Object) -> None:
        lost.escaped = True
        for node in list(lost.slots.values()):
            self._expose(node)
        if lost.on_escape:
            self.tasks.append(lost.on_escape)

    def _expose(self, slot: Node) -> None:
        self.escape(slot)
        self.include(slot, UNKNOWN)
