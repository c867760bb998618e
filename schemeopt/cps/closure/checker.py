"""The invariants of framed code, by running it on the names of variables.

Every read must find the variable's current value: a call loses all but its frame and its
registers, and the caller's registers must be back in place on the way out.
"""

from __future__ import annotations

from schemeopt.base.options import MAX_CALLEE_SAVES
from schemeopt.cps import checker
from schemeopt.cps.closure.targeting import callers_name
from schemeopt.cps.graph import continuations, nodes, successors, variables_read
from schemeopt.cps.ir import Abort, Call, Continuation, Frame, Function, Move, Place, Poll, Program
from schemeopt.kform.ir import Op, Var
from schemeopt.primitives.types import DOUBLE

# A variable is at hand (None) or in a place. The caller's registers count as variables.
_Facts = frozenset[tuple[Var, Place | None]]
_REGISTERS = [Place(index, is_register=True) for index in range(MAX_CALLEE_SAVES)]


def check(program: Program) -> None:
    checker.check(program)
    for function in program.functions:
        _check_function(function)


def _check_function(function: Function) -> None:
    order = continuations(function)
    callers = {
        (step.variable, step.place)
        for block in reversed(order)
        for step in block.steps
        if type(step) is Move
        and step.place.is_register
        and step.variable.name == callers_name(step.place.number)
    }
    known: dict[Continuation, _Facts] = {function.entry: frozenset(callers)}
    changed = True
    while changed:
        changed = False
        for block in order:
            facts = _run(block, known[block])
            if not successors(block) and type(block.end) is not Abort:
                assert facts >= callers, "a callee-save register is not restored"
            for successor in successors(block):
                common = facts & known.get(successor, facts)
                changed |= successor in known and len(common) < len(known[successor])
                known[successor] = common


def _layout(frame: Frame | None) -> dict[Place, Var]:
    assert frame is not None, "a return point has no frame"
    assert len(set(frame.slots.values())) == len(frame.slots), "two variables share a slot"
    assert all(held.type != DOUBLE for held in frame.registers), "a raw value in a register"
    in_slots = {Place(slot): variable for variable, slot in frame.slots.items()}
    return in_slots | dict(zip(_REGISTERS, frame.registers, strict=False))


def _run(block: Continuation, on_entry: _Facts) -> _Facts:
    at_hand = {variable for variable, place in on_entry if place is None}
    places = {place: variable for variable, place in on_entry if place is not None}

    def define(variable: Var) -> None:
        at_hand.add(variable)
        for place in [place for place, held in places.items() if held is variable]:
            del places[place]

    for param in block.params:
        define(param)
    for node in nodes(block):
        assert at_hand.issuperset(variables_read(node)), f"an operand of {node} is not at hand"
        if type(node) is Op and node.target is not None:
            define(node.target)
        elif type(node) is Move:
            is_there = (
                node.variable in at_hand if node.stores else places.get(node.place) is node.variable
            )
            assert is_there, f"{node} moves a stale value"
            at_hand.add(node.variable)
            places[node.place] = node.variable
        elif type(node) is Poll:
            assert at_hand.issuperset(node.reloaded), "a poll spills a stale value"
            kept = {
                place: held
                for place, held in _layout(node.frame).items()
                if held not in node.spilled
            }
            assert kept.items() <= places.items(), "a poll's frame holds a stale value"
            at_hand = set(node.reloaded)
            places = kept | {place: held for place, held in places.items() if place.is_register}
        elif type(node) is Call and node.then is not None:
            assert _layout(node.frame).items() <= places.items(), "a frame holds a stale value"
            at_hand, places = set(), _layout(node.frame)
    return frozenset(
        [*[(each, None) for each in at_hand], *zip(places.values(), places, strict=True)]
    )
