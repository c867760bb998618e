"""The work that the analysis has put off, and the places in the program at which it goes on.

There are three kinds of task, and `Flow.solve` runs them:

    Visit    go on through a block, from some step
    Jump     go from the end of a block to a join
    Object   an object has escaped, so account for what unseen code can do with it
"""

from __future__ import annotations

from collections import deque
from typing import NamedTuple, TypeAlias, final

from schemeopt.base.plain import plain
from schemeopt.kform.ir import Block, Return, Var
from schemeopt.kform.types.conditions import Narrowing
from schemeopt.kform.types.graph import Node, Object
from schemeopt.kform.types.values import HINTS

# What tests and checks have shown at one place in the program. Whenever control is there, the value
# of each of these variables is in the given node, which is narrower than the variable's own.
Facts: TypeAlias = dict[Var, Node]


class ValueExit(NamedTuple):
    """The block's value goes to `result`. Within a Let, control then goes to `after`."""

    result: Node
    after: Join | None = None


class TestExit(NamedTuple):
    """The block is a test: control goes to `otherwise` if its value is #f, and else to `then`."""

    then: Join
    otherwise: Join


Exit: TypeAlias = ValueExit | TestExit


class Point(NamedTuple):
    """The place before step number `start` of a block, and what follows that block."""

    block: Block
    start: int
    exit: Exit


@final
@plain
class Join:
    """A point at which paths may meet: a branch of an If, or the step after a Let of an If."""

    point: Point
    # The facts from before the If, which hold on every path.
    facts: Facts
    # How many variables had been bound before the If. Later ones are not in scope at `point`.
    bound_before: int
    has_one_path: bool = False
    # Once a path has arrived: for each variable that it narrowed further, a node that collects the
    # variable's values from every path.
    merged: Facts | None = None


class Visit(NamedTuple):
    point: Point
    facts: Facts


class Jump(NamedTuple):
    """One path to a join. It is taken once each of `conditions` can be met.

    `conditions` shrinks, and `facts` grows, as they are met. If the path is one outcome of a test
    that ends in a Return, `outcome` has that Return and whether it is true on this path.
    """

    join: Join
    facts: Facts
    conditions: list[Narrowing]
    outcome: tuple[Return, bool] | None = None


Task: TypeAlias = Visit | Jump | Object


class Agenda:
    def __init__(self) -> None:
        self.ready: deque[Task] = deque()

    def defer(self, task: Task, until: Node) -> None:
        """Makes the task ready when a node that is still empty gets its first value, if ever."""
        waiting = [task]

        def look() -> None:
            if waiting and until.value > HINTS:
                self.ready.append(waiting.pop())

        until.watchers.append(look)
