"""Choose what the callee-save registers hold across each call.

A value in a register that the callee does not clobber outlives the call with no frame slot. The
collector treats the registers as roots and `call/cc` saves them: as in Shao and Appel's SML/NJ,
they are part of the continuation.

A function that preserves the registers (see clobbers.py) must *claim* one to use it: keep the
caller's value in its own frame, and put that back before it leaves. This costs a store and a load,
as much as the register saves at one call. So it uses registers only in loops. Any other function
uses them wherever it can.

Loops choose first. Then each other variable may get one register for all the calls that it
crosses. Those that are read most often are preferred, and among equals, as in SML/NJ, those with
the earliest first use and then the earliest last use.

For safety for space, no register holds a dead object during a call or after a return.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable

from schemeopt.base.graphs import reachable
from schemeopt.cps.closure.clobbers import Clobbers, Registers
from schemeopt.cps.graph import (
    definitions,
    in_order,
    makes_call,
    nodes,
    successors,
    variables_read,
)
from schemeopt.cps.ir import Call, Continuation, Function, Move, Place, Step
from schemeopt.cps.liveness import live_after
from schemeopt.kform.ir import NOWHERE, Const, Op, Var
from schemeopt.primitives import lowered
from schemeopt.primitives.types import DOUBLE, IMMEDIATE

# For each register from the first, what it holds, or None if nothing there is needed.
Contents = tuple[Var | None, ...]
# How much more often a call is taken to run for each loop around it.
_TURNS = 8


def callers_name(register: int) -> str:
    return f"%caller-cs{register}"


class Targets:
    def __init__(
        self,
        function: Function,
        order: list[Continuation],
        loops: dict[Continuation, set[Continuation]],
        live_in: dict[Continuation, set[Var]],
        count: int,
        clobbers: Clobbers,
    ) -> None:
        """Uses the first `count` registers."""
        self._order = order
        self._crossing = {block: live_after(block, live_in) for block in order if makes_call(block)}
        self._clobbered = {block: clobbers.of_call(block) for block in self._crossing}
        self._count = count
        self._chosen: dict[Continuation, dict[int, Var]] = {block: {} for block in self._crossing}
        preserves = function in clobbers.preserving
        repaid = self._choose_for_loops(function, loops)
        self._choose_for_others(repaid if preserves else set(self._crossing), loops)

        # The registers that this function puts its own variables in.
        self.used: Registers = frozenset().union(*self._chosen.values())
        claimed = self.used.union(*self._clobbered.values()) if preserves else frozenset()
        # On entry: for each claimed register, a variable that stands for the caller's value.
        self.on_entry: Contents = tuple(
            [
                Var(callers_name(register)) if register in claimed else None
                for register in range(max(self.used | claimed, default=-1) + 1)
            ]
        )
        self.callers = [variable for variable in self.on_entry if variable]
        self._displaced = {register: self._after_displacing(register) for register in claimed}
        self._dirty = {register: self._after_holding_object(register) for register in self.used}

    def at_call(self, block: Continuation) -> Contents:
        """A caller's value is in its register until that is first needed, then in the frame."""
        return tuple(
            [
                self._chosen[block].get(register)
                or (callers if callers and block not in self._displaced[register] else None)
                for register, callers in enumerate(self.on_entry)
            ]
        )

    def in_loop(self, body: set[Continuation], unchanging: set[Var]) -> Contents:
        """The unchanging variables that are in one register at every call of a loop."""
        columns = zip(*[self.at_call(block) for block in body if makes_call(block)], strict=True)
        return tuple(
            [held[0] if held[0] in unchanging and len(set(held)) == 1 else None for held in columns]
        )

    def clearings(self, block: Continuation, wanted: Contents) -> list[Step]:
        """The steps that empty the unwanted registers, before the block calls or leaves."""
        steps: list[Step] = []
        for register, variable in enumerate(wanted):
            if variable is None and block in self._dirty.get(register, ()):
                zero = Var("cleared")
                steps.append(Op(zero, lowered.COPY, (Const(0),), NOWHERE))
                steps.append(Move(zero, Place(register, is_register=True), stores=True))
        return steps

    def _open_at(self, calls: Iterable[Continuation]) -> list[int]:
        """The registers that none of these calls clobbers, or has a variable in yet."""
        taken = set().union(*[self._clobbered[each].union(self._chosen[each]) for each in calls])
        return [register for register in range(self._count) if register not in taken]

    def _choose_for_loops(
        self, function: Function, loops: dict[Continuation, set[Continuation]]
    ) -> set[Continuation]:
        """Gives the calls of the loops that repay a claim. The innermost such loop chooses."""
        repaid: set[Continuation] = set()
        for body in reversed(loops.values()):
            blocks = [block for block in self._order if block in body]
            calls = [block for block in blocks if makes_call(block)]
            own = [block for block in calls if block not in repaid]
            # A loop that also recurs, as a walk of a tree does, turns too few times.
            if own and not any(_calls(block, function) for block in calls):
                repaid.update(own)
                ranked = _rank(blocks, [self._crossing[block] for block in calls])
                for register, variable in zip(self._open_at(own), ranked, strict=False):
                    for block in own:
                        if variable in self._crossing[block]:
                            self._chosen[block][register] = variable
        return repaid

    def _choose_for_others(
        self, allowed: set[Continuation], loops: dict[Continuation, set[Continuation]]
    ) -> None:
        """A variable that any call must keep in the frame gains nothing from a register."""
        allowed = {block for block in allowed if self._open_at([block])}
        if not allowed:
            return
        crossed: defaultdict[Var, list[Continuation]] = defaultdict(list)
        for block, live in self._crossing.items():
            for variable in live:
                crossed[variable].append(block)
        placed = {variable for chosen in self._chosen.values() for variable in chosen.values()}
        candidates = [
            variable
            for variable in in_order(crossed.keys() - placed)
            if variable.type != DOUBLE and allowed.issuperset(crossed[variable])
        ]
        depths = Counter([block for body in loops.values() for block in body])
        uses: defaultdict[Var, list[int]] = defaultdict(list)
        for index, block in enumerate(self._order):
            for variable in {each for node in nodes(block) for each in variables_read(node)}:
                uses[variable].append(index)
        rank = {block: index for index, block in enumerate(self._order)}

        def priority(variable: Var) -> tuple[int, ...]:
            later = [use for use in uses[variable] if use > rank[crossed[variable][0]]] or [0]
            gain = sum([_TURNS ** depths[self._order[use]] for use in later])
            return -gain, later[0], later[-1]

        for variable in sorted(candidates, key=priority):
            for register in self._open_at(crossed[variable])[:1]:
                for block in crossed[variable]:
                    self._chosen[block][register] = variable

    def _after_displacing(self, register: int) -> set[Continuation]:
        """The calls that need the register or clobber it, and all that they lead to."""
        sources = [
            block
            for block, chosen in self._chosen.items()
            if register in chosen or register in self._clobbered[block]
        ]
        return reachable(sources, {block: successors(block) for block in self._order})

    def _after_holding_object(self, register: int) -> set[Continuation]:
        """The blocks that a path without calls leads to, from a call with a pointer there."""
        sources = [
            successors(block)[0]
            for block, chosen in self._chosen.items()
            if register in chosen and chosen[register].type & ~IMMEDIATE
        ]
        edges = {block: successors(block) for block in self._order if not makes_call(block)}
        return reachable(sources, edges)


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
