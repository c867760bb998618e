"""Remove the tests and checks whose outcome a function's own earlier ones have decided.

    guard %fixnum?(x); y = %fx-add(x, 1); guard %fixnum?(y)  =>  guard %fixnum?(x); y = ...

Whole-program inference gives a variable one type. This analysis gives it one at each point, so it
can tell the two versions of a loop apart.

It runs forwards, along only the edges that it finds can be taken. Its invariant is that what it
knows at a point is true on every path there, so it errs by leaving a test in. At a join, types are
united and only common facts stay. What is known at a continuation can thus only weaken, and it is
finite, so the iteration ends.

A variable may be assigned again, by a loop's next turn or by the other version. But it is not live
on entry to the continuation that does so, and there all facts about it are dropped.
"""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from schemeopt.cps.graph import continuations
from schemeopt.cps.ir import Branch, Call, Continuation, Function, Jump, Step
from schemeopt.cps.liveness import find_liveness
from schemeopt.kform.ir import Atom, Check, Const, Label, Op, Var
from schemeopt.primitives import lowered, numeric_vectors, primitive, types
from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.types import Type

_TESTS_OF_OBJECTS = {
    primitive("%record?"),
    *[row for row in numeric_vectors.ROWS if row.result == types.BOOLEAN],
}


def _stays_true(predicate: Primitive) -> bool:
    """No object changes its length, its record type, or how its elements may be used."""
    return predicate.has(Flag.TESTS_INDEX) or predicate in _TESTS_OF_OBJECTS


@cache
def _without_barrier(row: Primitive) -> Primitive:
    flags = row.flags & ~Flag.HAS_BARRIER
    return replace(row, name=f"{row.name}/immediate", c_name=f"{row.c_name}_immediate", flags=flags)


class _Test(NamedTuple):
    predicate: Primitive
    # A constant appears as the `id` of its value, since `==` confuses Scheme's constants.
    operands: tuple[Atom | int, ...]

    def reads_only(self, variables: set[Var]) -> bool:
        return all(operand in variables for operand in self.operands if type(operand) is Var)


def _test(predicate: Primitive, args: tuple[Atom, ...]) -> _Test:
    return _Test(predicate, tuple([id(arg.value) if type(arg) is Const else arg for arg in args]))


@dataclass(slots=True)
class Knowledge:
    """What is true at one point of a function."""

    # A variable that is not here has its declared type.
    narrowed: dict[Var, Type]
    # The tests that have passed and stay true, such as that an index is in range.
    passed: frozenset[_Test] = frozenset()

    def copy(self) -> Knowledge:
        return Knowledge(dict(self.narrowed), self.passed)

    def type_of(self, atom: Atom) -> Type:
        if type(atom) is Var:
            return self.narrowed.get(atom, atom.type)
        if type(atom) is Const:
            return types.type_of(atom.value)
        return types.PROCEDURE if type(atom) is Label else types.ANY

    def define(self, variable: Var, type_: Type) -> None:
        """A tagged variable that is given a raw double is a flonum: flonums.py will convert it."""
        if variable.type != types.DOUBLE:
            is_raw = type_ == types.DOUBLE
            self.narrowed[variable] = types.FLONUM if is_raw else type_ & variable.type

    def decide(self, predicate: Primitive, args: tuple[Atom, ...]) -> bool | None:
        """The outcome of a test, or None if it is not known."""
        if predicate.tests is not None:
            type_ = self.type_of(args[0])
            if not type_ & ~predicate.tests:
                return True
            if not type_ & predicate.tests:
                return False
        elif self.passed and _stays_true(predicate) and _test(predicate, args) in self.passed:
            return True
        return None

    def stores_immediate(self, op: Op) -> bool:
        """Has it a write barrier, though what it stores cannot be a pointer?"""
        has_barrier = op.primitive.has(Flag.HAS_BARRIER)
        return has_barrier and not self.type_of(op.args[-1]) & ~types.IMMEDIATE

    def restricted(self, live: set[Var], params: list[Var]) -> Knowledge:
        """What matters in a continuation. A passed test of a parameter was of its old value."""
        narrowed = {
            each: type_ for each, type_ in self.narrowed.items() if each in live or each in params
        }
        return Knowledge(
            narrowed, frozenset([test for test in self.passed if test.reads_only(live)])
        )

    def joined(self, other: Knowledge) -> Knowledge:
        """What is true after either of two paths."""
        theirs = other.narrowed
        narrowed = {
            each: type_ | theirs[each] for each, type_ in self.narrowed.items() if each in theirs
        }
        return Knowledge(narrowed, self.passed & other.passed)


class Refinement:
    """What is known on entry to each continuation of one function, and on each edge."""

    def __init__(self, function: Function, assumed_flonums: Container[Var] = ()) -> None:
        """Analyse the function as it stands.

        The parameters in `assumed_flonums` count as flonums whatever is passed to them. That asks
        what would follow if they were, so such a refinement must not be applied.
        """
        self.assumed_flonums = assumed_flonums
        self.order = continuations(function)
        self.live_in = find_liveness(self.order)
        # The source of each copy. A test of the copy is a test of that too.
        self.originals = {
            step.target: step.args[0]
            for block in self.order
            for step in block.steps
            if type(step) is Op and step.primitive is lowered.COPY
        }
        # Only for the continuations that can be reached, and with their parameters bound.
        self.on_entry = {function.entry: Knowledge({})}
        # What each of them passes on, to each successor that it can reach.
        self.on_edge: dict[Continuation, dict[Continuation, Knowledge]] = {}
        self._solve()

    def apply(self) -> None:
        """Drop the checks that must pass, and turn each decided Branch into a Jump."""
        for block, known in self.on_entry.items():
            block.steps = self._run(block, known.copy())
            if type(block.end) is Branch and len(self.on_edge[block]) == 1:
                [taken] = self.on_edge[block]
                block.end = Jump(taken)

    def _solve(self) -> None:
        pending = set(self.on_entry)
        while pending:
            for block in self.order:
                if block in pending:
                    pending.remove(block)
                    known = self.on_entry[block].copy()
                    self._run(block, known)
                    self.on_edge[block] = self._leave(block, known)
                    for target, incoming in self.on_edge[block].items():
                        if self._arrive(target, incoming):
                            pending.add(target)

    def _arrive(self, block: Continuation, incoming: Knowledge) -> bool:
        """Take account of one more edge into the block. Returns whether that changed anything."""
        if assumed := [param for param in block.params if param in self.assumed_flonums]:
            incoming = incoming.copy()
            incoming.narrowed.update(dict.fromkeys(assumed, types.FLONUM))
        before = self.on_entry.get(block)
        if before is None:
            self.on_entry[block] = incoming.restricted(self.live_in[block], block.params)
            return True
        self.on_entry[block] = before.joined(incoming)
        return self.on_entry[block] != before

    def _assume(
        self, known: Knowledge, predicate: Primitive, args: tuple[Atom, ...], holds: bool
    ) -> None:
        """Add to `known` that a test had this outcome."""
        if predicate.tests is not None:
            mask = predicate.tests if holds else ~predicate.tests
            atom: Atom | None = args[0]
            while type(atom) is Var:
                known.narrowed[atom] = known.type_of(atom) & mask
                atom = self.originals.get(atom)
        elif holds and _stays_true(predicate):
            known.passed |= {_test(predicate, args)}

    def _run(self, block: Continuation, known: Knowledge) -> list[Step]:
        """Carry `known` through the block's steps, and return them as it simplifies them.

        A check that must pass is left out, and a decided predicate becomes a constant. A store of
        what cannot be a pointer loses its write barrier.
        """
        steps: list[Step] = []
        for step in block.steps:
            if type(step) is Check:
                if known.decide(step.predicate, step.args):
                    continue
                self._assume(known, step.predicate, step.args, holds=True)
            elif type(step) is Op and step.target is not None:
                row, target = step.primitive, step.target
                answer = known.decide(row, step.args)
                result = known.type_of(step.args[0]) if row is lowered.COPY else row.result
                known.define(target, result)
                if answer is not None:
                    step = Op(target, lowered.COPY, (Const(answer),), step.site)
            elif type(step) is Op and known.stores_immediate(step):
                step = Op(None, _without_barrier(step.primitive), step.args, step.site)
            steps.append(step)
        return steps

    def _leave(self, block: Continuation, known: Knowledge) -> dict[Continuation, Knowledge]:
        """The successors that the block can reach, given `known` at its end, and what each learns.

        Knowledge outlives a call, since no callee can change this function's variables.
        """
        end = block.end
        if type(end) is Jump:
            passed = [known.type_of(arg) for arg in end.args]
            for param, type_ in zip(end.target.params, passed, strict=True):
                known.define(param, type_)
            return {end.target: known}
        if type(end) is Call and end.then is not None:
            for param in end.then.params:
                known.narrowed.pop(param, None)
            return {end.then: known}
        if type(end) is not Branch:
            return {}
        answer = known.decide(end.predicate, end.args)
        if answer is not None or end.then is end.otherwise:
            return {end.then if answer else end.otherwise: known}
        otherwise = known.copy()
        self._assume(known, end.predicate, end.args, holds=True)
        self._assume(otherwise, end.predicate, end.args, holds=False)
        return {end.then: known, end.otherwise: otherwise}
