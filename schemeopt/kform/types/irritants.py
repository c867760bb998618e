"""The values that an error object may hold: the operands of whatever may fail.

    (guard (e (#t (vector-set! (car (error-object-irritants e)) 0 5)))
      (string-length v))

Here a handler changes `v`, so `v` must escape. But few programs look inside an error object, and
nearly every value is the operand of something that may fail. So these values are only collected,
and escape when the analysis first reaches code that can get at them.
"""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.kform.types.conditions import Narrowing
from schemeopt.kform.types.graph import Graph, Node


class Irritants:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._are_exposed = False
        self._collected: list[Node | Narrowing] = []

    def add(self, operands: Sequence[Node | Narrowing]) -> None:
        self._collected += operands
        if self._are_exposed:
            self.expose()

    def expose(self) -> None:
        """Lets every irritant escape, including those that are added later."""
        self._are_exposed = True
        while self._collected:
            part = self._collected.pop()
            self._graph.escape(part if isinstance(part, Node) else part.node_in(self._graph))
