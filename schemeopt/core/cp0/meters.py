"""What keeps cp0 linear: an attempt to inline is abandoned once it costs too much.

A scorer counts the code that is produced, and a watchdog the expressions that are visited.
"""

from __future__ import annotations

import sys
from dataclasses import dataclass
from enum import Enum, auto


class Obstacle(Enum):
    """Why a call was not inlined."""

    TOO_BIG = auto()
    TOO_MUCH_EFFORT = auto()
    RECURSIVE = auto()
    ASSIGNED = auto()
    ARGUMENT_COUNT = auto()
    UNKNOWN = auto()


@dataclass(slots=True, eq=False)
class Attempt:
    """One try at inlining a call, perhaps inside another."""

    outer: Attempt | None
    abandoned: bool = False


class GiveUp(Exception):
    def __init__(self, attempt: Attempt, obstacle: Obstacle) -> None:
        self.attempt = attempt
        self.obstacle = obstacle


@dataclass(slots=True, eq=False)
class Meter:
    """With no attempt to abandon, a meter is passive: it only counts."""

    limit: int = sys.maxsize
    attempt: Attempt | None = None
    obstacle: Obstacle = Obstacle.TOO_BIG
    spent: int = 0

    def spend(self, amount: int) -> None:
        self.spent += amount
        if self.spent > self.limit:
            assert self.attempt is not None
            raise GiveUp(self.attempt, self.obstacle)
