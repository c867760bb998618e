"""Build each continuation's frame: store what must outlive a call, and load it when next needed.

A variable may be at hand, in its frame slot, in a callee-save register, or in several of these.
A call forgets what is at hand and nothing else, so successive calls share one frame, and each
stores only what is new. Where paths meet they agree on where every live variable is.
"""

from __future__ import annotations

from dataclasses import dataclass

from schemeopt.cps.closure.targeting import choose_targets
from schemeopt.cps.graph import (
    continuations,
    definitions,
    find_loops,
    in_order,
    makes_call,
    nodes,
    predecessors,
    successors,
    variables_read,
)
from schemeopt.cps.ir import (
    Abort,
    Call,
    Continuation,
    Frame,
    Function,
    Jump,
    Move,
    Place,
    Poll,
    Step,
)
from schemeopt.cps.liveness import find_liveness, live_after, step_back
from schemeopt.kform.ir import Op, Var


@dataclass(slots=True)
class _Whereabouts:
    at_hand: set[Var]
    saved: set[Var]
    # None where a claimed register holds nothing that is needed.
    registers: list[Var | None]

    def copy(self) -> _Whereabouts:
        return _Whereabouts(set(self.at_hand), set(self.saved), list(self.registers))

    def define(self, variable: Var) -> None:
        self.at_hand.add(variable)
        self.saved.discard(variable)
        if variable in self.registers:
            self.registers = [None if held is variable else held for held in self.registers]


def build_frames(function: Function, callee_saves: int) -> None:
    """The function's edges must be split."""
    _Framer(function, callee_saves).run()


class _Framer:
    def __init__(self, function: Function, callee_saves: int) -> None:
        self.order = continuations(function)
        self.sources = predecessors(self.order, successors)
        self.loops = find_loops(self.order)
        self.live_in = find_liveness(self.order)
        self.targets = choose_targets(function, self.order, self.loops, self.live_in, callee_saves)
        for live in self.live_in.values():
            live.update(self.targets.callers)
        self.will_be_saved = self.find_future_saves()
        self.slots = self.assign_slots()
        self.on_entry: dict[Continuation, _Whereabouts] = {}
        self.on_exit: dict[Continuation, _Whereabouts] = {}

    def registers_at_call(self, block: Continuation) -> tuple[Var, ...]:
        claims = self.targets.at(block, live_after(block, self.live_in))
        pairs = zip(claims, self.targets.callers, strict=True)
        return tuple([claim or callers for claim, callers in pairs])

    def kept_in_frame(self, block: Continuation) -> set[Var]:
        return live_after(block, self.live_in).difference(self.registers_at_call(block))

    def find_future_saves(self) -> dict[Continuation, set[Var]]:
        """The variables live at each continuation that some later call keeps in the frame."""
        future = {
            block: self.kept_in_frame(block) & self.live_in[block] if makes_call(block) else set()
            for block in self.order
        }
        for _ in range(2 if self.loops else 1):
            for block in reversed(self.order):
                for successor in successors(block):
                    future[block] |= future[successor] & self.live_in[block]
        return future

    def assign_slots(self) -> dict[Var, int]:
        """Stores happen only before calls and joins, so only variables live there can clash."""
        groups = [self.kept_in_frame(block) for block in self.order if makes_call(block)]
        stored = set(self.targets.callers).union(*groups)
        groups += [
            live_after(block, self.live_in) & stored for block in self.order if makes_call(block)
        ]
        groups += [
            self.live_in[block] & stored for block in self.order if len(self.sources[block]) > 1
        ]
        taken: list[set[int]] = [set() for _ in groups]
        membership: dict[Var, list[set[int]]] = {variable: [] for variable in stored}
        for group, slots in zip(groups, taken, strict=True):
            for variable in group:
                membership[variable].append(slots)
        assigned = {}
        for variable in sorted(in_order(stored), key=lambda each: -len(membership[each])):
            clashes = set().union(*membership[variable])
            assigned[variable] = min(set(range(1, len(clashes) + 2)) - clashes)
            for slots in membership[variable]:
                slots.add(assigned[variable])
        return assigned

    def run(self) -> None:
        for block in self.order:
            sources = self.sources[block]
            if not sources:
                state = _Whereabouts(set(), set(), list(self.targets.callers))
            elif len(sources) == 1:
                state = self.on_exit[sources[0]].copy()
            else:
                state = self.agree(block)
                self.on_entry[block] = state.copy()
            for param in block.params:
                state.define(param)
            self.rewrite(block, state)
            self.on_exit[block] = state
        for block, wanted in self.on_entry.items():
            for source in self.sources[block]:
                self.conform(self.on_exit[source], wanted, source.steps)

    def agree(self, join: Continuation) -> _Whereabouts:
        live = self.live_in[join]
        states = [self.on_exit[source] for source in self.sources[join] if source in self.on_exit]
        everywhere = live.intersection(*[state.at_hand for state in states])
        saved = live.intersection(*[state.saved for state in states])
        registers = [
            held[0] if held[0] in live and held.count(held[0]) == len(held) else None
            for held in zip(*[state.registers for state in states], strict=True)
        ]
        if join in self.loops:
            body = self.loops[join]
            changing = definitions(body)
            saved -= changing
            registers = [None if held in changing else held for held in registers]
            calls = [block for block in body if makes_call(block)]
            if calls:
                registers = list(self.targets.at(join, live - changing))
                saved.difference_update(registers)
                saved |= live.intersection(set().union(*map(self.kept_in_frame, calls))) - changing
                everywhere = set()
            else:
                read = [variables_read(node) for block in body for node in nodes(block)]
                everywhere = live.intersection(set().union(*read))
        else:
            # Loading these on some paths would be wasted: a later call stores them again.
            saved |= (self.will_be_saved[join] - everywhere).difference(registers)
        saved |= set(self.targets.callers).difference(registers)
        return _Whereabouts(everywhere | (live - saved).difference(registers), saved, registers)

    def load(self, variable: Var, state: _Whereabouts, steps: list[Step]) -> None:
        if variable not in state.at_hand:
            if variable in state.registers:
                place = Place(state.registers.index(variable), is_register=True)
            else:
                place = Place(self.slots[variable])
            steps.append(Move(variable, place, stores=False))
            state.at_hand.add(variable)

    def conform(self, state: _Whereabouts, wanted: _Whereabouts, steps: list[Step]) -> None:
        """All loads come first, since a store may overwrite what another variable needs."""
        stores = [
            Move(variable, Place(self.slots[variable]), stores=True)
            for variable in in_order(wanted.saved - state.saved)
        ]
        stores += [
            Move(variable, Place(index, is_register=True), stores=True)
            for index, variable in enumerate(wanted.registers)
            if variable is not None and variable is not state.registers[index]
        ]
        for variable in [*in_order(wanted.at_hand), *[store.variable for store in stores]]:
            self.load(variable, state, steps)
        steps += stores

    def rewrite(self, block: Continuation, state: _Whereabouts) -> None:
        end = block.end
        live = live_after(block, self.live_in).union(self.targets.callers, variables_read(end))
        live_at_polls = {}
        for step in reversed(block.steps):
            if type(step) is Poll:
                live_at_polls[step] = set(live)
            step_back(step, live)
        steps: list[Step] = []
        for step in block.steps:
            for variable in variables_read(step):
                self.load(variable, state, steps)
            steps.append(step)
            if type(step) is Op and step.target is not None:
                state.define(step.target)
            elif type(step) is Poll:
                self.describe_poll(step, live_at_polls[step], state)
        for variable in variables_read(end):
            self.load(variable, state, steps)
        block.steps = steps
        if type(end) is Call and end.then is not None:
            kept, registers = self.kept_in_frame(block), self.registers_at_call(block)
            self.conform(state, _Whereabouts(set(), kept, list(registers)), steps)
            end.frame = Frame({each: self.slots[each] for each in in_order(kept)}, registers)
            state.at_hand, state.saved, state.registers = set(), kept, list(registers)
        elif type(end) is not Abort and not successors(block):
            self.conform(state, _Whereabouts(set(), set(), list(self.targets.callers)), steps)
        elif type(end) is Jump:
            state.saved &= self.live_in[end.target]

    def describe_poll(self, poll: Poll, live: set[Var], state: _Whereabouts) -> None:
        state.at_hand &= live
        state.saved &= live
        slots = {variable: self.slots[variable] for variable in in_order(state.saved)}
        poll.reloaded = tuple(in_order(state.at_hand))
        poll.spilled = tuple([each for each in poll.reloaded if each not in state.saved])
        unused = set(range(1, len(slots) + len(poll.spilled) + 1)).difference(slots.values())
        slots.update(zip(poll.spilled, sorted(unused), strict=False))
        poll.frame = Frame(slots)
