"""Choose what the callee-save registers hold across each call.

A continuation is its return point plus these registers. Claiming one costs a store and a load,
to keep what the caller had there, so only loops claim them: there the cost is paid once, and each
turn saves a load, and for a variable that changes a store too. Elsewhere they pass through.
"""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from schemeopt.cps.graph import definitions, makes_call, nodes, variables_read
from schemeopt.cps.ir import Call, Continuation, Function
from schemeopt.cps.liveness import live_after
from schemeopt.kform.ir import Var
from schemeopt.primitives.types import DOUBLE


class Targets(NamedTuple):
    # What the caller had in each register that the function claims.
    callers: tuple[Var, ...]
    # By continuation of a loop: the variables that its innermost claiming loop wants there.
    wanted: dict[Continuation, tuple[Var, ...]]

    def at(self, block: Continuation, live: set[Var]) -> tuple[Var | None, ...]:
        """The claims that hold in this block; None where the claimed variable is dead."""
        wanted = self.wanted.get(block, ())
        claims = [variable if variable in live else None for variable in wanted]
        return (*claims, *self.callers[len(wanted) :])


def callers_name(register: int) -> str:
    return f"%caller-cs{register}"


def choose_targets(
    function: Function,
    order: list[Continuation],
    loops: dict[Continuation, set[Continuation]],
    live_in: dict[Continuation, set[Var]],
    count: int,
) -> Targets:
    wanted: dict[Continuation, tuple[Var, ...]] = {}
    for body in loops.values() if count else ():
        blocks = [block for block in order if block in body]
        calls = [block for block in blocks if makes_call(block)]
        # A loop that is one side of a recursion turns too few times to repay the claim.
        if calls and not any(_calls(block, function) for block in calls):
            claims = _rank(blocks, [live_after(block, live_in) for block in calls])[:count]
            wanted.update(dict.fromkeys(body, tuple(claims)))
    claimed = max(map(len, wanted.values()), default=0)
    return Targets(tuple([Var(callers_name(index)) for index in range(claimed)]), wanted)


def _calls(block: Continuation, function: Function) -> bool:
    return type(block.end) is Call and block.end.callee is function


def _rank(blocks: list[Continuation], crossings: list[set[Var]]) -> list[Var]:
    """The loop's variables that cross most of its calls: those that change, then by first use."""
    crossed = Counter([variable for live in crossings for variable in live])
    changing = definitions(blocks)
    by_first_use = dict.fromkeys(
        [variable for block in blocks for node in nodes(block) for variable in variables_read(node)]
    )
    candidates = [
        variable
        for variable in by_first_use
        if 2 * crossed[variable] > len(crossings) and variable.type != DOUBLE
    ]
    return sorted(candidates, key=lambda variable: variable not in changing)
