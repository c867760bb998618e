"""What keeps cp0 linear: an attempt to inline is abandoned once it costs too much.

Two meters run. The *scorer* counts the size of the code that is produced, and the *watchdog* counts
the expressions that are simplified. An attempt sets limits on them, so each call in the input adds
a bounded amount of code and of work. An attempt inside another's copy shares its watchdog.

A meter that passes its limit raises `GiveUp`, which `_try` in inlining.py catches. Little needs
undoing, since the copy binds only fresh variables, and a flag that it set on any other variable is
harmless. The call's operands are visited under the meters of their own scope. So a visit is cut
short only if the whole call is being discarded, and a call that remains can use their values.
"""

from __future__ import annotations

import sys
from enum import Enum, auto

from schemeopt.base.plain import plain


class Obstacle(Enum):
    """Why a call was not inlined."""

    TOO_BIG = auto()
    TOO_MUCH_EFFORT = auto()
    RECURSIVE = auto()
    ASSIGNED = auto()
    ARGUMENT_COUNT = auto()
    RUNS_ONCE = auto()
    NO_ROOM = auto()
    UNKNOWN = auto()


@plain
class Attempt:
    """One try at inlining a call, perhaps inside another."""

    outer: Attempt | None
    abandoned: bool = False


class GiveUp(Exception):
    """Abandons `attempt`, and every attempt that is in progress inside it."""

    def __init__(self, attempt: Attempt, obstacle: Obstacle) -> None:
        self.attempt = attempt
        self.obstacle = obstacle


@plain
class Meter:
    """A counter that abandons `attempt` when it passes `limit`. Without one it only counts."""

    limit: int = sys.maxsize
    attempt: Attempt | None = None
    obstacle: Obstacle = Obstacle.TOO_BIG
    spent: int = 0

    def spend(self, amount: int) -> None:
        self.spent += amount
        if self.spent > self.limit:
            assert self.attempt is not None
            raise GiveUp(self.attempt, self.obstacle)
