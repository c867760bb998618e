"""Check the output of the `closure` pass, by running it on the names of variables.

Every read must find the variable's current value: a call loses all but its frame and its
registers. The registers that a function saved must be back in place on the way out, and nothing may
rely on the others that it changes.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from schemeopt.base.graphs import reachable
from schemeopt.base.options import MAX_CALLEE_SAVES
from schemeopt.cps import checker
from schemeopt.cps.closure.targeting import callers_name
from schemeopt.cps.graph import continuations, nodes, successors, variables_read
from schemeopt.cps.ir import Abort, Call, Continuation, Frame, Function, Move, Place, Poll, Program
from schemeopt.kform.ir import Op, Var
from schemeopt.primitives.types import ADDRESS, DOUBLE, LANES

_REGISTERS = [Place(index, is_register=True) for index in range(MAX_CALLEE_SAVES)]


@dataclass(slots=True)
class _State:
    """Where current values are on every path to a point. The caller's count as variables."""

    at_hand: set[Var]
    places: dict[Place, Var]

    def holds(self, places: dict[Place, Var]) -> bool:
        return places.items() <= self.places.items()

    def meet(self, other: _State) -> _State:
        return _State(
            self.at_hand & other.at_hand, dict(self.places.items() & other.places.items())
        )

    def define(self, variable: Var) -> None:
        self.at_hand.add(variable)
        for place in [place for place, held in self.places.items() if held is variable]:
            del self.places[place]

    def move(self, move: Move) -> None:
        if move.stores:
            assert move.variable in self.at_hand, f"{move} moves a stale value"
            self.places[move.place] = move.variable
        else:
            assert self.places.get(move.place) is move.variable, f"{move} moves a stale value"
            self.at_hand.add(move.variable)

    def poll(self, poll: Poll) -> None:
        """Only what holds whether or not the poll collects is known afterwards."""
        assert self.at_hand.issuperset(poll.reloaded), "a poll spills a stale value"
        assert all(each.type not in (ADDRESS, LANES) for each in poll.reloaded), (
            "a raw value outlives a poll"
        )
        frame = _layout(poll.frame)
        kept = {place: held for place, held in frame.items() if held not in poll.spilled}
        assert self.holds(kept), "a poll's frame holds a stale value"
        registers = {place: held for place, held in self.places.items() if place.is_register}
        for number in poll.stale:
            registers.pop(_REGISTERS[number], None)
        self.at_hand, self.places = set(poll.reloaded), kept | registers

    def call(self, call: Call) -> None:
        kept = _layout(call.frame)
        assert self.holds(kept), "a frame holds a stale value"
        self.at_hand, self.places = set(), kept


def check(program: Program) -> None:
    checker.check(program)
    for function in program.functions:
        _check_function(function)
    _check_clobbers(program)


def _check_clobbers(program: Program) -> None:
    """Finds from the code which functions may leave each register changed."""
    blocks = {function: continuations(function) for function in program.functions}
    saved = {function: _callers_registers(order) for function, order in blocks.items()}
    for register in _REGISTERS:
        writers = []
        callers: defaultdict[Function, list[Function]] = defaultdict(list)
        calls: list[Call] = []
        for function, order in blocks.items():
            is_saved = register in saved[function]
            for node in [node for block in order for node in nodes(block)]:
                if type(node) is Move and node.place == register and not is_saved:
                    writers.append(function)
                elif type(node) is Call and type(node.callee) is Function:
                    calls.append(node)
                    if not (is_saved and node.then):
                        callers[node.callee].append(function)
        changing = reachable(writers, callers)
        for function in changing.difference(program.procedures[0].functions):
            assert not function.procedure.label, "an escaping function changes a register"
        for call in calls:
            if call.callee in changing and call.then:
                assert register not in _layout(call.frame), "a variable is in a clobbered register"


def _check_function(function: Function) -> None:
    """Run the continuations until no state changes. A state can only lose facts, so that ends."""
    order = continuations(function)
    callers = _callers_registers(order)
    on_entry = {function.entry: _State(set(), callers)}
    changed = True
    while changed:
        changed = False
        for block in order:
            state = _run(block, on_entry[block])
            if not successors(block) and type(block.end) is not Abort:
                assert state.holds(callers), "a callee-save register is not restored"
            for successor in successors(block):
                before = on_entry.setdefault(successor, state)
                if before is not state:
                    on_entry[successor] = before.meet(state)
                    changed |= on_entry[successor] != before


def _callers_registers(order: list[Continuation]) -> dict[Place, Var]:
    """The variables that stand for the caller's values, which are known by their names."""
    return {
        step.place: step.variable
        for block in order
        for step in block.steps
        if type(step) is Move
        and step.place.is_register
        and step.variable.name == callers_name(step.place.number)
    }


def _layout(frame: Frame | None) -> dict[Place, Var]:
    """What a well-formed frame says is in each slot and register."""
    assert frame is not None, "a return point has no frame"
    assert len(set(frame.slots.values())) == len(frame.slots), "two variables share a slot"
    pairs = zip(_REGISTERS, frame.registers, strict=False)
    in_registers = {place: held for place, held in pairs if held}
    assert all(held.type != DOUBLE for held in in_registers.values()), "a raw value in a register"
    in_slots = {Place(slot): variable for variable, slot in frame.slots.items()}
    return in_slots | in_registers


def _run(block: Continuation, on_entry: _State) -> _State:
    """Check one continuation, and return the state at its end."""
    state = _State(set(on_entry.at_hand), dict(on_entry.places))
    for param in block.params:
        state.define(param)
    for node in nodes(block):
        assert state.at_hand.issuperset(variables_read(node)), (
            f"an operand of {node} is not at hand"
        )
        if type(node) is Op and node.target is not None:
            state.define(node.target)
        elif type(node) is Move:
            state.move(node)
        elif type(node) is Poll:
            state.poll(node)
        elif type(node) is Call and node.then is not None:
            state.call(node)
    return state
