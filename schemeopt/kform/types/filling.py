"""Finds the new vectors that a loop fills before anything can see them, and drops their first fill.

    (let ((v (make-vector n)))
      (do ((i 0 (+ i 1))) ((= i n) v) (vector-set! v i (f i))))

No load gives the zeros that `v` starts with. Without them its elements have the type of (f i), so
they may be stored raw, or need no checks.

The loop must count through every index, up or down, and store at each on every path to its next
turn. Until it ends, nothing else may mention the vector, or a procedure that mentions it, except
to take its length. A handler or a continuation then has no way to the vector either.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from schemeopt.kform.ir import (
    Abort,
    Atom,
    Block,
    Call,
    Check,
    Const,
    End,
    Fix,
    Global,
    If,
    Let,
    Op,
    Procedure,
    Program,
    Return,
    Step,
)
from schemeopt.kform.types.arithmetic import integer_of
from schemeopt.kform.types.conditions import OPPOSITE, REVERSED
from schemeopt.kform.walk import Fold, Reader
from schemeopt.primitives import lowered, primitive
from schemeopt.primitives.contents import NewVector
from schemeopt.primitives.row import Flag, Primitive

_MAKE_VECTOR = primitive("make-vector")
_MAKE_UNFILLED = replace(_MAKE_VECTOR, returns=NewVector())
# How many steps after the vector its loop may come.
_REACH = 40


class _Sum(NamedTuple):
    """The value of `base`, or zero if there is none, plus a constant."""

    base: Atom | None
    offset: int

    def plus(self, more: int) -> _Sum:
        return _Sum(self.base, self.offset + more)


_ZERO = _Sum(None, 0)


def drop_first_fills(program: Program) -> None:
    survey = _Survey(program)
    for block, index, op in survey.makers:
        has_plain_fill = all([isinstance(arg, Const) for arg in op.args[1:]])
        if has_plain_fill and _Filling(survey, op).follows(block, index):
            op.primitive, op.args = _MAKE_UNFILLED, op.args[:1]


class _Survey(Fold):
    """The program's calls of `make-vector`, and what is needed to see that two atoms are alike."""

    def __init__(self, program: Program) -> None:
        self.makers: list[tuple[Block, int, Op]] = []
        self.definitions: dict[Atom, Op] = {}
        self._depth = 0
        self._captures = False
        # How often each top-level slot has been named so far.
        self._named: Counter[Atom] = Counter()
        self._stores: Counter[Atom] = Counter()
        self._first_stores: dict[Atom, Atom] = {}
        self._mentions: dict[Step | End, set[Atom]] = {}
        self.visit_block(program.body)
        # The slots that are written once, before anything that reads them is even defined.
        self.constants = {
            slot: value
            for slot, value in self._first_stores.items()
            if self._stores[slot] == 1 and not self._captures
        }

    def visit_block(self, block: Block) -> None:
        for index, step in enumerate(block.steps):
            if type(step) is Op and step.primitive is _MAKE_VECTOR and step.target:
                self.makers.append((block, index, step))
        super().visit_block(block)

    def visit_procedure(self, procedure: Procedure) -> None:
        self._depth += 1
        super().visit_procedure(procedure)
        self._depth -= 1

    def visit_op(self, op: Op) -> None:
        if op.target:
            self.definitions[op.target] = op
        if op.primitive is lowered.SET_GLOBAL:
            self._stores[op.args[0]] += 1
            if not (self._depth or self._named[op.args[0]]):
                self._first_stores[op.args[0]] = op.args[1]
        if op.args and type(op.args[0]) is Global:
            self._named[op.args[0]] += 1

    def visit_call(self, call: Call) -> None:
        self._captures |= isinstance(call.callee, Primitive) and call.callee.has(Flag.CAPTURES)

    def original(self, atom: Atom) -> Atom:
        """Looks through the slots that hold one value for good."""
        op = self.definitions.get(atom)
        slot = op.args[0] if op and op.primitive is lowered.GLOBAL else atom
        return self.original(self.constants[slot]) if slot in self.constants else atom

    def mentions(self, node: Step | End) -> set[Atom]:
        """The originals of all the atoms that a node reads, at any depth."""
        if node not in self._mentions:
            reads = _Reads()
            if isinstance(node, Op | Check | Let | Fix):
                reads.visit_block(Block([node], Return(Const(False))))
            else:
                reads.visit_end(node)
            self._mentions[node] = {self.original(atom) for atom in reads.atoms}
        return self._mentions[node]


class _Reads(Fold):
    def __init__(self) -> None:
        self.atoms: set[Atom] = set()

    def use(self, node: Reader, atoms: tuple[Atom, ...]) -> None:
        self.atoms.update(atoms)


class _Filling:
    """Decides about one new vector."""

    def __init__(self, survey: _Survey, maker: Op) -> None:
        assert maker.target is not None
        self.survey = survey
        self.vector = maker.target
        self.length = self.sum_of(maker.args[0])
        # The vector, and the procedures that can reach it.
        self.holders: set[Atom] = {self.vector}

    def follows(self, block: Block, index: int) -> bool:
        """Is the vector's first use, after the step at `index`, a call of a loop that fills it?"""
        procedures: dict[Atom | None, Procedure] = {}
        nodes: list[Step | End] = [*block.steps[index + 1 : index + 1 + _REACH], block.end]
        for node in nodes[:_REACH]:
            if self.is_harmless(node):
                continue
            if isinstance(node, Fix):
                procedures.update({each.variable: each for each in node.procedures})
                self.holders.update([each.variable for each in node.procedures])
                continue
            call = node.value if isinstance(node, Let) else node
            if not isinstance(call, Call) or call.operator not in procedures:
                return False
            return self.is_filled_by(procedures[call.operator], call)
        return False

    def is_harmless(self, node: Step | End) -> bool:
        """Does it neither look at an element, nor hand on the means to?"""
        if isinstance(node, Op) and node.args and node.args[0] in self.survey.constants:
            # What is read from such a slot is followed by `original`.
            return True
        if isinstance(node, Op | Check) and _row(node).name in ("vector?", "vector-length"):
            return self.is_vector(node.args[0]) or self.is_apart(node.args)
        return self.holders.isdisjoint(self.survey.mentions(node))

    def is_vector(self, atom: Atom) -> bool:
        return self.survey.original(atom) is self.vector

    def is_apart(self, atoms: tuple[Atom, ...]) -> bool:
        return self.holders.isdisjoint(map(self.survey.original, atoms))

    def sum_of(self, atom: Atom) -> _Sum:
        atom = self.survey.original(atom)
        if (constant := integer_of(atom)) is not None:
            return _ZERO.plus(constant)
        op = self.survey.definitions.get(atom)
        name = op.primitive.name if op else None
        if op and name == "vector-length" and self.is_vector(op.args[0]):
            return self.length
        if op and name in ("+", "-"):
            left, right = op.args
            if name == "+" and integer_of(left) is not None:
                left, right = right, left
            if (amount := integer_of(right)) is not None:
                return self.sum_of(left).plus(amount if name == "+" else -amount)
        return _Sum(atom, 0)

    def is_filled_by(self, loop: Procedure, call: Call) -> bool:
        if len(loop.clauses) != 1 or not self.is_apart(call.args):
            return False
        [clause] = loop.clauses
        choice = clause.body.end
        if clause.rest or len(clause.params) != len(call.args) or not isinstance(choice, If):
            return False
        test = choice.test.end
        if not all(map(self.is_harmless, [*clause.body.steps, *choice.test.steps, test])):
            return False
        comparison = self.survey.definitions.get(test.value) if isinstance(test, Return) else None
        for place, counter in enumerate(clause.params):
            start = self.sum_of(call.args[place])
            for turn, holds in ((choice.then, True), (choice.otherwise, False)):
                condition = comparison and self.condition(comparison, counter, holds)
                for step in (1, -1):
                    if self.covers_all(start, step, condition):
                        stores = _Turn(self, loop, place, step).stores(turn, has_stored=False)
                        return stores is not None
        return False

    def condition(self, comparison: Op, counter: Atom, holds: bool) -> tuple[str, _Sum] | None:
        """How the counter relates to a limit, if the comparison has this outcome."""
        relation = comparison.primitive.relation or comparison.primitive.sign
        if relation is None:
            return None
        left, right = [*map(self.sum_of, comparison.args), _ZERO][:2]
        if right.base is counter:
            left, right, relation = right, left, REVERSED[relation]
        if left != _Sum(counter, 0):
            return None
        return (relation if holds else OPPOSITE[relation]), right

    def covers_all(self, start: _Sum, step: int, condition: tuple[str, _Sum] | None) -> bool:
        """Does a counter that goes on while `condition` holds pass every index, and no other?"""
        last = self.length.plus(-1)
        if step == 1:
            ways = (("<", self.length), ("!=", self.length), ("<=", last))
            return start == _ZERO and condition in ways
        ways = ((">", _ZERO.plus(-1)), ("!=", _ZERO.plus(-1)), (">=", _ZERO))
        return start == last and condition in ways


class _Turn:
    """The part of a loop that runs while its counter is an index of the vector."""

    def __init__(self, filling: _Filling, loop: Procedure, place: int, step: int) -> None:
        self.filling = filling
        self.loop = loop
        self.place = place
        self.index = _Sum(loop.clauses[0].params[place], 0)
        self.step = step

    def stores(self, block: Block, has_stored: bool, is_last: bool = True) -> bool | None:
        """Has every path stored at the index by the end of the block? None if it breaks a rule.

        A block that `is_last` in the turn must go on to the next turn, or never return.
        """
        for step in block.steps:
            if isinstance(step, Let) and isinstance(step.value, If):
                outcome = self.ends(step.value, has_stored, is_last=False)
                if outcome is None:
                    return None
                has_stored = outcome
            elif isinstance(step, Op | Check) and self.is_access(step):
                has_stored |= _row(step).name == "vector-set!"
            elif not self.filling.is_harmless(step):
                return None
        return self.ends(block.end, has_stored, is_last)

    def ends(self, end: End, has_stored: bool, is_last: bool) -> bool | None:
        if isinstance(end, If):
            outcomes = [self.stores(end.test, has_stored, is_last=False)]
            outcomes += [self.stores(arm, has_stored, is_last) for arm in (end.then, end.otherwise)]
            return None if None in outcomes else all(outcomes[1:])
        if is_last and not isinstance(end, Abort):
            return True if has_stored and self.is_next_turn(end) else None
        return (has_stored or isinstance(end, Abort)) if self.filling.is_harmless(end) else None

    def is_access(self, step: Op | Check) -> bool:
        """A store at the index, or its check, which cannot fail."""
        if _row(step).name not in ("vector-set!", "%vector-index?"):
            return False
        filling, (vector, index, *stored) = self.filling, step.args
        is_at_index = filling.is_vector(vector) and filling.sum_of(index) == self.index
        return is_at_index and filling.is_apart(tuple(stored))

    def is_next_turn(self, end: End) -> bool:
        return (
            isinstance(end, Call)
            and end.operator is self.loop.variable
            and len(end.args) == len(self.loop.clauses[0].params)
            and self.filling.is_apart(end.args)
            and self.filling.sum_of(end.args[self.place]) == self.index.plus(self.step)
        )


def _row(step: Op | Check) -> Primitive:
    return step.primitive if isinstance(step, Op) else step.predicate
