"""What the proof of bounds needs to know of a program: definitions, comparisons and callers.

    (if (< i n)
        (vector-ref v i)      the path of this check says i < n
        (f i))                the path of this call says i >= n

No variable is assigned, so a comparison holds in all of its branch, including the procedures that
are made there. A comparison that failed is recorded as its opposite, which is right only if neither
operand is NaN. The proof uses a relation only between exact integers.
"""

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
    Fix,
    If,
    Op,
    Program,
    Return,
    Var,
)
from schemeopt.kform.types.conditions import OPPOSITE, REVERSED
from schemeopt.kform.walk import Fold, Reader
from schemeopt.primitives import lowered
from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.types import FALSE

# The relation of an index to an object, once a check has shown it to be in bounds.
INDEXES = "indexes"
# Only this many of the newest relations on a path are consulted.
_LONGEST_PATH = 32


class Path(NamedTuple):
    """`left relation right` holds here, and so does all that came `before`."""

    left: Atom
    relation: str
    right: Atom
    before: Path | None


def relations_on(path: Path | None) -> Iterator[tuple[Atom, str, Atom]]:
    """The relations from the newest to the oldest, with each comparison both ways round."""
    for _ in range(_LONGEST_PATH):
        if path is None:
            return
        left, relation, right, path = path
        yield left, relation, right
        if relation in REVERSED:
            yield right, REVERSED[relation], left


class Relations(Fold):
    def __init__(self, program: Program) -> None:
        """Fills the tables in one pass over a program whose calls have been made known."""
        self.definitions: dict[Atom, Op] = {}
        # Each check of an index, with what holds just before it.
        self.checks: dict[Check, Path | None] = {}
        # Every call of a clause. A procedure that is used as a value may have calls that are not
        # known, so its clauses have no entry.
        self.callers: defaultdict[Clause, list[tuple[Call, Path | None]]] = defaultdict(list)
        # Each parameter's clause, and its position there.
        self.parameters: dict[Atom, tuple[Clause, int]] = {}
        # Numbers the parameters and targets inside procedures in the order of their binding.
        self._order: dict[Atom, int] = {}

        self._path: Path | None = None
        self._depth = 0
        self._clauses: dict[Atom, list[Clause]] = {}
        self._used_as_values: set[Atom] = set()
        self._top_level_stores: dict[Atom, Atom] = {}
        self._stores: Counter[Atom] = Counter()
        self._captures = False
        self.visit_block(program.body)

        for variable in self._used_as_values & self._clauses.keys():
            for clause in self._clauses[variable]:
                self.callers.pop(clause, None)
        # The value of each top-level slot that is written only once. The one store must be outside
        # any procedure, in a program that captures no continuation, or else it could run again.
        self.constants = {
            slot: value
            for slot, value in self._top_level_stores.items()
            if self._stores[slot] == 1 and not self._captures
        }

    def is_bound_after(self, atom: Atom, parameter: Var) -> bool:
        """Given that both are in scope somewhere, is `atom` bound within the parameter's scope?"""
        return self._order.get(atom, 0) > self._order[parameter]

    def use(self, node: Reader, atoms: tuple[Atom, ...]) -> None:
        self._used_as_values.update(atoms)

    def bind(self, variable: Var) -> None:
        if self._depth:
            self._order[variable] = len(self._order) + 1

    def visit_block(self, block: Block) -> None:
        outside = self._path
        super().visit_block(block)
        self._path = outside

    def visit_op(self, op: Op) -> None:
        super().visit_op(op)
        if op.target:
            self.definitions[op.target] = op
        if op.primitive is lowered.SET_GLOBAL:
            slot, value = op.args
            self._stores[slot] += 1
            if not self._depth:
                self._top_level_stores[slot] = value

    def visit_check(self, check: Check) -> None:
        super().visit_check(check)
        if check.predicate.has(Flag.TESTS_INDEX):
            container, index = check.args
            self.checks[check] = self._path
            self._path = Path(index, INDEXES, container, self._path)

    def visit_fix(self, fix: Fix) -> None:
        self._depth += 1
        for procedure in fix.procedures:
            self._clauses[procedure.variable] = procedure.clauses
            self.visit_procedure(procedure)
        self._depth -= 1

    def visit_clause(self, clause: Clause) -> None:
        for position, param in enumerate(clause.params):
            self.parameters[param] = (clause, position)
        super().visit_clause(clause)

    def visit_call(self, call: Call) -> None:
        if isinstance(call.callee, Clause):
            # The operator of a known call is not used as a value.
            self.use(call, call.args)
            self.callers[call.callee].append((call, self._path))
            return
        super().visit_call(call)
        if isinstance(call.callee, Primitive) and call.callee.has(Flag.CAPTURES):
            self._captures = True

    def visit_if(self, end: If) -> None:
        before = self._path
        self.visit_block(end.test)
        for holds, branch in ((True, end.then), (False, end.otherwise)):
            self._path = self._given(end.test, holds, before)
            self.visit_block(branch)
        self._path = before

    def _given(self, test: Block, holds: bool, path: Path | None) -> Path | None:
        """Adds to a path the comparisons that follow from this outcome of a test.

        If the test is itself an If, and one branch is a constant that gives the other outcome, then
        the other branch was taken. So when (if a b #f) is true, both a and b were.
        """
        end = test.end
        if isinstance(end, Return):
            return self._given_atom(end.value, holds, path)
        if isinstance(end, If):
            if _is_constantly(end.otherwise, not holds):
                return self._given(end.then, holds, self._given(end.test, True, path))
            if _is_constantly(end.then, not holds):
                return self._given(end.otherwise, holds, self._given(end.test, False, path))
        return path

    def _given_atom(self, atom: Atom, holds: bool, path: Path | None) -> Path | None:
        op = self.definitions.get(atom)
        if op is None:
            return path
        if op.primitive.tests == FALSE:  # `not`
            return self._given_atom(op.args[0], not holds, path)
        if relation := op.primitive.relation:
            return Path(op.args[0], relation if holds else OPPOSITE[relation], op.args[1], path)
        return path


def _is_constantly(block: Block, truth: bool) -> bool:
    """Does the block end in a constant that has this truth value?"""
    value = block.end.value if isinstance(block.end, Return) else None
    return isinstance(value, Const) and (value.value is not False) == truth
