"""What the proof of bounds needs to know of a program: definitions, comparisons and callers."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from schemeopt.kform.ir import (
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
    Program,
    Return,
    Var,
)
from schemeopt.kform.types.conditions import OPPOSITE, REVERSED
from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.types import FALSE

# Older comparisons than these are not consulted.
_LONGEST_PATH = 32


class Path(NamedTuple):
    """`left relation right` holds here, and so does all that came `before`.

    The relation "index" says that `left` is an index of the object `right`.
    """

    left: Atom
    relation: str
    right: Atom
    before: Path | None


def relations_on(path: Path | None) -> Iterator[tuple[Atom, str, Atom]]:
    """Each comparison, both ways round."""
    for _ in range(_LONGEST_PATH):
        if path is None:
            return
        left, relation, right, path = path
        yield left, relation, right
        if relation in REVERSED:
            yield right, REVERSED[relation], left


class Relations:
    def __init__(self, program: Program) -> None:
        self.definitions: dict[Atom | None, Op] = {}
        self.checks: dict[Check, Path | None] = {}
        self.callers: defaultdict[Clause, list[tuple[Call, Path | None]]] = defaultdict(list)
        self.parameters: dict[Atom, tuple[Clause, int]] = {}
        # A variable is in scope wherever a later one is. Those of the top level are 0.
        self.order: dict[Atom | None, int] = {}
        self._clauses: dict[Atom, list[Clause]] = {}
        self._used_as_values: set[Atom] = set()
        self._depth = 0
        self._top_level_stores: dict[Atom, Atom] = {}
        self._stores: Counter[Atom] = Counter()
        self._captures = False
        self._block(program.body, None)

        for variable in self._used_as_values & self._clauses.keys():
            for clause in self._clauses[variable]:
                self.callers.pop(clause, None)
        # A continuation could run a definition again.
        self.constants = {
            slot: value
            for slot, value in self._top_level_stores.items()
            if self._stores[slot] == 1 and not self._captures
        }

    def _bind(self, variable: Var | None) -> None:
        self.order[variable] = len(self.order) + 1 if self._depth else 0

    def _block(self, block: Block, path: Path | None) -> None:
        for step in block.steps:
            if isinstance(step, Op):
                self._used_as_values.update(step.args)
                self._bind(step.target)
                self.definitions[step.target] = step
                if step.primitive.name == "%set-global!":
                    self._stores[step.args[0]] += 1
                    if not self._depth:
                        self._top_level_stores[step.args[0]] = step.args[1]
            elif isinstance(step, Check):
                self._used_as_values.update(step.args)
                if step.predicate.has(Flag.TESTS_INDEX):
                    self.checks[step] = path
                    path = Path(step.args[1], "index", step.args[0], path)
            elif isinstance(step, Let):
                self._end(step.value, path)
                self._bind(step.target)
            else:
                self._fix(step, path)
        self._end(block.end, path)

    def _fix(self, fix: Fix, path: Path | None) -> None:
        self._depth += 1
        for procedure in fix.procedures:
            self._clauses[procedure.variable] = procedure.clauses
            for clause in procedure.clauses:
                for position, param in enumerate(clause.params):
                    self._bind(param)
                    self.parameters[param] = (clause, position)
                self._block(clause.body, path)
        self._depth -= 1

    def _end(self, end: End, path: Path | None) -> None:
        if isinstance(end, If):
            self._block(end.test, path)
            self._block(end.then, self._given(end.test, True, path))
            self._block(end.otherwise, self._given(end.test, False, path))
        elif isinstance(end, Call):
            self._used_as_values.update(end.args)
            if isinstance(end.callee, Clause):
                self.callers[end.callee].append((end, path))
            elif isinstance(end.callee, Primitive):
                self._captures |= end.callee.has(Flag.CAPTURES)
            elif end.operator:
                self._used_as_values.add(end.operator)
        else:
            self._used_as_values.update([end.value] if isinstance(end, Return) else end.op.args)

    def _given(self, test: Block, holds: bool, path: Path | None) -> Path | None:
        end = test.end
        if isinstance(end, Return):
            return self._given_atom(end.value, holds, path)
        if isinstance(end, If):
            # In (and a b), (or a b) and their negations, one branch cannot give this outcome.
            for taken, other, way in (
                (end.then, end.otherwise, True),
                (end.otherwise, end.then, False),
            ):
                value = other.end.value if isinstance(other.end, Return) else None
                if isinstance(value, Const) and (value.value is False) == holds:
                    return self._given(taken, holds, self._given(end.test, way, path))
        return path

    def _given_atom(self, atom: Atom, holds: bool, path: Path | None) -> Path | None:
        op = self.definitions.get(atom)
        if op is None:
            return path
        if op.primitive.tests == FALSE:
            return self._given_atom(op.args[0], not holds, path)
        if relation := op.primitive.relation:
            return Path(op.args[0], relation if holds else OPPOSITE[relation], op.args[1], path)
        return path
