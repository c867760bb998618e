"""Removes dead code: unused operations and procedures, and checks that are proven to pass.

    t = cons(a, b); u = car(t); g(a)  =>  g(a)

The sweep goes backwards. Every use of a variable follows its binding, so on reaching a binding it
has seen all the uses that stay, and one pass removes a whole chain of dead operations. Only a Fix
needs repeating, since its procedures refer to each other.

An operation goes only if it has no effect and cannot fail. A call always stays.
"""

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
from schemeopt.kform.walk import operands
from schemeopt.primitives.row import Flag


def sweep(program: Program, needless: Container[Check] = ()) -> None:
    """`needless` holds the checks that the caller has proven to pass."""
    sweeper = _Sweeper(needless)
    sweeper.sweep_block(program.body, wanted=True)
    for call in sweeper.known_calls:
        # The only procedure that could reach this call is gone, as when it was only stored in a
        # record that nothing uses. So the call never runs, but it must not name a missing clause.
        if call.callee not in sweeper.kept_clauses:
            call.callee = None


def _is_idle(block: Block) -> bool:
    """Does the block do nothing but give a value?"""
    return not block.steps and isinstance(block.end, Return)


class _Sweeper:
    """A block or an end is `wanted` if its value is used. Otherwise only its effects count."""

    def __init__(self, needless: Container[Check]) -> None:
        self.needless = needless
        # The atoms that the code kept so far reads.
        self.used: set[Atom] = set()
        self.kept_clauses: set[Clause] = set()
        self.known_calls: list[Call] = []

    def sweep_block(self, block: Block, wanted: bool) -> None:
        block.end = self.sweep_end(block.end, wanted)
        block.steps = [step for step in reversed(block.steps) if self.sweep_step(step)][::-1]

    def sweep_step(self, step: Step) -> bool:
        """Sweeps the blocks inside the step, and says whether the step stays."""
        if isinstance(step, Op):
            stays = step.target in self.used or not step.primitive.has(Flag.REMOVABLE)
        elif isinstance(step, Check):
            stays = step not in self.needless
        elif isinstance(step, Let):
            if step.target not in self.used:
                step.target = None
            value = self.sweep_end(step.value, wanted=step.target is not None)
            return not isinstance(value, Return)
        else:
            self.sweep_fix(step)
            return bool(step.procedures)
        if stays:
            self.used.update(step.args)
        return stays

    def sweep_fix(self, fix: Fix) -> None:
        """Keeps the procedures that later code uses, then those that the kept ones use."""
        kept: set[Procedure] = set()
        while found := [p for p in fix.procedures if p.variable in self.used and p not in kept]:
            kept.update(found)
            for procedure in found:
                self.kept_clauses.update(procedure.clauses)
                for clause in procedure.clauses:
                    self.sweep_block(clause.body, wanted=True)
        fix.procedures = [procedure for procedure in fix.procedures if procedure in kept]

    def sweep_end(self, end: End, wanted: bool) -> End:
        if isinstance(end, If):
            return self.sweep_if(end, wanted)
        if isinstance(end, Return) and not wanted:
            return Return(Const(UNSPECIFIED))
        self.used.update(operands(end.op if isinstance(end, Abort) else end))
        if isinstance(end, Call) and isinstance(end.callee, Clause):
            self.known_calls.append(end)
        return end

    def sweep_if(self, end: If, wanted: bool) -> If | Return:
        """An If that has no effect, and whose value is not wanted, becomes a Return."""
        self.sweep_block(end.then, wanted)
        self.sweep_block(end.otherwise, wanted)
        choice_matters = wanted or not (_is_idle(end.then) and _is_idle(end.otherwise))
        self.sweep_block(end.test, wanted=choice_matters)
        if not choice_matters and _is_idle(end.test):
            return Return(Const(UNSPECIFIED))
        return end
