"""What one function's own tests, checks and operations prove, at each point of it.

Unlike whole-program inference this sees the versions of a loop apart. It removes the tests and
checks whose outcome is known.
"""

from __future__ import annotations

from collections.abc import Container, Hashable

from schemeopt.cps.graph import continuations
from schemeopt.cps.ir import Branch, Call, Continuation, Function, Jump, Step
from schemeopt.cps.liveness import find_liveness
from schemeopt.kform.ir import Atom, Check, Const, Label, Op, Var
from schemeopt.primitives import lowered, types
from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.types import Type

# The types of the variables that are narrower here than declared. Other keys are the checks of
# immutable properties that have passed, such as a record's type or an index's range.
Knowledge = dict[Hashable, Type]


def _stays_true(predicate: Primitive) -> bool:
    """No object changes its length or its record type."""
    return predicate.has(Flag.TESTS_INDEX) or predicate.name == "%record?"


def type_in(knowledge: Knowledge, atom: Atom) -> Type:
    if type(atom) is Var:
        return knowledge.get(atom, atom.type)
    if type(atom) is Const:
        return types.type_of(atom.value)
    return types.PROCEDURE if type(atom) is Label else types.ANY


def _fact(predicate: Primitive, args: tuple[Atom, ...]) -> Hashable:
    return (predicate, *[id(arg.value) if type(arg) is Const else arg for arg in args])


class Refinement:
    """`trial` gives flonum parameters that may start as fixnums, to see what follows if not."""

    def __init__(self, function: Function, trial: Container[Var] = ()) -> None:
        self.trial = trial
        self.order = continuations(function)
        self.live_in = find_liveness(self.order)
        self.originals = {
            step.target: step.args[0]
            for block in self.order
            for step in block.steps
            if type(step) is Op and step.primitive is lowered.COPY
        }
        # Only for the continuations that can be reached, and with their parameters bound.
        self.on_entry: dict[Continuation, Knowledge] = {function.entry: {}}
        # What each of them passes on, to each successor that it can reach.
        self.on_edge: dict[Continuation, dict[Continuation, Knowledge]] = {}
        pending = {function.entry}
        while pending:
            for block in self.order:
                if block in pending:
                    pending.remove(block)
                    self.on_edge[block] = self._leave(block, self._run(block)[0])
                    pending.update(
                        [k for k, known in self.on_edge[block].items() if self._join(k, known)]
                    )

    def apply(self) -> None:
        for block in self.on_entry:
            block.steps = self._run(block)[1]
            if type(block.end) is Branch and len(self.on_edge[block]) == 1:
                block.end = Jump(next(iter(self.on_edge[block])))

    def _join(self, block: Continuation, incoming: Knowledge) -> bool:
        incoming = incoming | {p: types.FLONUM for p in block.params if p in self.trial}
        known = self.on_entry.get(block)
        if known is None:
            self.on_entry[block] = {
                key: type_ for key, type_ in incoming.items() if self._still_holds(key, block)
            }
            return True
        joined = {key: type_ | incoming[key] for key, type_ in known.items() if key in incoming}
        self.on_entry[block] = joined
        return joined != known

    def _still_holds(self, key: Hashable, block: Continuation) -> bool:
        """A check of a variable says nothing once a loop's next turn has assigned it again."""
        live = self.live_in[block]
        if type(key) is tuple:
            return all(part in live for part in key if type(part) is Var)
        return key in live or key in block.params

    def _decide(
        self, known: Knowledge, predicate: Primitive, args: tuple[Atom, ...]
    ) -> bool | None:
        if predicate.tests is not None:
            type_ = type_in(known, args[0])
            return (
                True if not type_ & ~predicate.tests else None if type_ & predicate.tests else False
            )
        return True if _stays_true(predicate) and _fact(predicate, args) in known else None

    def _assume(
        self, known: Knowledge, predicate: Primitive, args: tuple[Atom, ...], holds: bool
    ) -> None:
        if predicate.tests is not None:
            mask = predicate.tests if holds else ~predicate.tests
            atom: Atom | None = args[0]
            while type(atom) is Var:
                known[atom] = type_in(known, atom) & mask
                atom = self.originals.get(atom)
        elif holds and _stays_true(predicate):
            known[_fact(predicate, args)] = types.ANY

    def _run(self, block: Continuation) -> tuple[Knowledge, list[Step]]:
        known = dict(self.on_entry[block])
        steps: list[Step] = []
        for step in block.steps:
            if type(step) is Check:
                if self._decide(known, step.predicate, step.args):
                    continue
                self._assume(known, step.predicate, step.args, True)
            elif type(step) is Op and step.target is not None:
                row, target = step.primitive, step.target
                answer = self._decide(known, row, step.args)
                if answer is not None:
                    step = Op(step.target, lowered.COPY, (Const(answer),), step.site)
                result = type_in(known, step.args[0]) if row is lowered.COPY else row.result
                _define(known, target, result)
            steps.append(step)
        return known, steps

    def _leave(self, block: Continuation, known: Knowledge) -> dict[Continuation, Knowledge]:
        end = block.end
        if type(end) is Jump:
            passed = [type_in(known, arg) for arg in end.args]
            for param, type_ in zip(end.target.params, passed, strict=True):
                _define(known, param, type_)
            return {end.target: known}
        if type(end) is Call and end.then is not None:
            for param in end.then.params:
                known.pop(param, None)
            return {end.then: known}
        if type(end) is not Branch:
            return {}
        answer = self._decide(known, end.predicate, end.args)
        if answer is not None or end.then is end.otherwise:
            return {end.then if answer else end.otherwise: known}
        otherwise = dict(known)
        self._assume(known, end.predicate, end.args, True)
        self._assume(otherwise, end.predicate, end.args, False)
        return {end.then: known, end.otherwise: otherwise}


def _define(known: Knowledge, variable: Var, type_: Type) -> None:
    if variable.type != types.DOUBLE:
        known[variable] = types.FLONUM if type_ == types.DOUBLE else type_ & variable.type
