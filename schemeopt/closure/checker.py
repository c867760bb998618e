"""The invariants of framed code, by running it on the names of variables.

Every read must find the variable's current value: a call loses all but its frame and its
registers, and the caller's registers must be back in place on the way out.
"""

from __future__ import annotations

from schemeopt.cps import checker
from schemeopt.cps.graph import continuations, nodes, successors, variables_read
from schemeopt.cps.ir import Abort, Call, Continuation, Frame, Function, Move, Place, Poll, Program
from schemeopt.kform.ir import Op, Var
from schemeopt.options import MAX_CALLEE_SAVES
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
        if type(step) is Move and step.place.is_register and step.variable.name == caller_name(step)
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


def caller_name(move: Move) -> str:
    return f"caller-cs{move.place.number}"


def _frame_facts(frame: Frame | None) -> _Facts:
    assert frame is not None, "a return point has no frame"
    assert len(set(frame.slots.values())) == len(frame.slots), "two variables share a slot"
    assert all(held.type != DOUBLE for held in frame.registers), "a raw value in a register"
    in_slots = [(variable, Place(slot)) for variable, slot in frame.slots.items()]
    return frozenset([*in_slots, *zip(frame.registers, _REGISTERS, strict=False)])


def _run(block: Continuation, facts: _Facts) -> _Facts:
    def define(variable: Var) -> _Facts:
        return frozenset([fact for fact in facts if fact[0] is not variable]) | {(variable, None)}

    for param in block.params:
        facts = define(param)
    for node in nodes(block):
        for variable in variables_read(node):
            assert (variable, None) in facts, f"{variable} is not at hand"
        if type(node) is Op and node.target is not None:
            facts = define(node.target)
        elif type(node) is Move:
            here, there = (node.variable, None), (node.variable, node.place)
            assert (here if node.stores else there) in facts, f"{node} moves a stale value"
            facts = frozenset([fact for fact in facts if fact[1] != node.place]) | {here, there}
        elif type(node) is Poll:
            kept = frozenset(
                [fact for fact in _frame_facts(node.frame) if fact[0] not in node.spilled]
            )
            kept |= {(variable, None) for variable in node.reloaded}
            assert kept <= facts, "a poll's frame holds a stale value"
            facts = kept | {fact for fact in facts if fact[1] in _REGISTERS}
        elif type(node) is Call and node.then is not None:
            assert _frame_facts(node.frame) <= facts, "a frame holds a stale value"
            facts = _frame_facts(node.frame)
    return facts
