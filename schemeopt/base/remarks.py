"""How a pass tells `explain` what it did to the user's program, and what it did not."""

from __future__ import annotations

from dataclasses import field
from enum import Enum, auto
from typing import NamedTuple

from schemeopt.base.plain import plain
from schemeopt.base.source import Position


class Bearing(Enum):
    """What a remark about a call means to `explain --missed`, beyond what its kind says."""

    NONE = auto()
    # A change to the program, or a flag, could remove what prevented the inlining.
    REMOVABLE = auto()
    # This inlining makes up for an earlier pass that gave up on the call.
    MAKES_UP = auto()


class Remark(NamedTuple):
    position: Position
    # A stable name for tools, such as "inlined" or "closure".
    kind: str
    text: str
    bearing: Bearing = Bearing.NONE


@plain
class Remarks:
    """The remarks of one build. None is kept unless `wanted`, nor any about a shipped library.

    A pass should test `wanted` before doing work that only a remark needs.
    """

    wanted: bool = False
    found: list[Remark] = field(default_factory=list)

    def add(
        self, position: Position, kind: str, text: str, bearing: Bearing = Bearing.NONE
    ) -> None:
        if self.wanted and not position.library:
            self.found.append(Remark(position, kind, text, bearing))

    def retract(self, kind: str) -> None:
        """Forget the remarks of one kind, when a later pass knows better."""
        self.found = [remark for remark in self.found if remark.kind != kind]
