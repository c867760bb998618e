"""Choose what the callee-save registers hold across each call.

Every function leaves these registers as it found them, so a value in one outlives a call with no
frame slot. The collector treats them as roots and `call/cc` saves them: as in Shao and Appel's
SML/NJ, they are part of the continuation.

A function that wants a register must *claim* it: keep the caller's value in its own frame, and
put that back before it leaves. This costs a store and a load, as much as the register saves at one
call. So only loops that make calls claim registers. There each turn saves a load, and for a
variable that changes a store too. At every other call the registers hold the caller's values.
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
    # For each register that the function claims, a variable that stands for the caller's value.
    callers: tuple[Var, ...]
    # For each continuation in a claiming loop, the variables that the innermost such loop wants in
    # the registers. It may want fewer than the function claims.
    wanted: dict[Continuation, tuple[Var, ...]]

    def at(self, block: Continuation, live: set[Var]) -> tuple[Var | None, ...]:
        """What each claimed register should hold here, or None if the variable is not in `live`."""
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
    """Give each loop's best variables the first of `count` registers.

    `loops` has outer loops first, so an inner loop's choice replaces that of the loop around it.
    """
    wanted: dict[Continuation, tuple[Var, ...]] = {}
    for body in loops.values():
        blocks = [block for block in order if block in body]
        calls = [block for block in blocks if makes_call(block)]
        # A loop that also recurs, as a walk of a tree does, turns too few times to repay the claim.
        if count and calls and not any(_calls(block, function) for block in calls):
            claims = _rank(blocks, [live_after(block, live_in) for block in calls])[:count]
            wanted.update(dict.fromkeys(body, tuple(claims)))
    claimed = max(map(len, wanted.values()), default=0)
    return Targets(tuple([Var(callers_name(index)) for index in range(claimed)]), wanted)


def _calls(block: Continuation, function: Function) -> bool:
    return type(block.end) is Call and block.end.callee is function


def _rank(blocks: list[Continuation], crossings: list[set[Var]]) -> list[Var]:
    """The variables that deserve a register in a loop, best first.

    `crossings` has the variables that are live across each of the loop's calls. A candidate is read
    in the loop and crosses more than half of them. It is not a raw double, which the collector
    would take for a value. Variables that the loop assigns come first, then the order is by use.
    """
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
