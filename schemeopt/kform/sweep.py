"""Drops needless checks, and the operations and procedures that nothing uses, backwards."""

from __future__ import annotations

from collections.abc import Container

from schemeopt.base.datum import UNSPECIFIED
from schemeopt.kform.ir import (
    Abort,
    Atom,
    Block,
    Call,
    Check,
    Clause,
    Const,
    End,
    Fix,
    If,
    Let,
    Op,
    Procedure,
    Program,
    Return,
    Step,
)
from schemeopt.primitives.row import Flag

_HARMLESS = Flag.DISCARD | Flag.INFALLIBLE


def sweep(program: Program, needless: Container[Check] = ()) -> None:
    sweeper = _Sweeper(needless)
    sweeper.block(program.body)
    for call in sweeper.known_calls:
        # Its only callee was stored in a record that nothing uses, so it is never made.
        if call.callee not in sweeper.clauses:
            call.callee = None


def _is_idle(block: Block) -> bool:
    return not block.steps and isinstance(block.end, Return)


class _Sweeper:
    def __init__(self, needless: Container[Check]) -> None:
        self.needless = needless
        self.used: set[Atom] = set()
        self.clauses: set[Clause] = set()
        self.known_calls: list[Call] = []

    def block(self, block: Block, wanted: bool = True) -> None:
        block.end = self.end(block.end, wanted)
        block.steps = [step for step in reversed(block.steps) if self.keeps(step)][::-1]

    def keeps(self, step: Step) -> bool:
        if isinstance(step, Op | Check):
            if isinstance(step, Check):
                needed = step not in self.needless
            else:
                needed = step.target in self.used or not step.primitive.has(_HARMLESS)
            if needed:
                self.used.update(step.args)
            return needed
        if isinstance(step, Let):
            if step.target not in self.used:
                step.target = None
            return not isinstance(self.end(step.value, step.target is not None), Return)
        return self.keeps_any(step)

    def keeps_any(self, fix: Fix) -> bool:
        kept: set[Procedure] = set()
        while found := [p for p in fix.procedures if p.variable in self.used and p not in kept]:
            kept.update(found)
            for procedure in found:
                self.clauses.update(procedure.clauses)
                for clause in procedure.clauses:
                    self.block(clause.body)
        fix.procedures = [procedure for procedure in fix.procedures if procedure in kept]
        return bool(kept)

    def end(self, end: End, wanted: bool) -> End:
        if isinstance(end, If):
            self.block(end.then, wanted)
            self.block(end.otherwise, wanted)
            decides = wanted or not (_is_idle(end.then) and _is_idle(end.otherwise))
            self.block(end.test, decides)
            if not decides and _is_idle(end.test):
                return end.then.end
        elif isinstance(end, Return):
            if not wanted:
                return Return(Const(UNSPECIFIED))
            self.used.add(end.value)
        elif isinstance(end, Abort):
            self.used.update(end.op.args)
        else:
            self.used.update((end.operator, *end.args) if end.operator else end.args)
            if isinstance(end.callee, Clause):
                self.known_calls.append(end)
        return end
