"""Proves indexes in bounds, on demand, after ABCD (Bodik, Gupta and Sarkar).

The flow says whether an index can be negative. That it is below the length follows from the tests
and checks on the way to it, from how it was computed and, for a parameter, from every call: a
goal that comes round to itself holds by induction on the calls.
"""

from __future__ import annotations

from typing import NamedTuple

from schemeopt.base.datum import Bytevector, String, Vector
from schemeopt.kform.ir import Atom, Check, Const, Program, Var
from schemeopt.kform.types import bands, values
from schemeopt.kform.types.arithmetic import integer_of
from schemeopt.kform.types.flow import Flow
from schemeopt.kform.types.relations import Path, Relations, relations_on
from schemeopt.primitives.intervals import LONGEST_OBJECT, Interval
from schemeopt.primitives.row import Flag
from schemeopt.primitives.types import EXACT_INTEGER, VECTOR

# How many goals the proof of one check may try.
_EFFORT = 40


class _Limit(NamedTuple):
    """The length of `atom` if `measured`, and otherwise its value.

    Goals are stated only for when the limit is an exact integer of at least `floor`.
    """

    atom: Atom
    measured: bool
    floor: int


def indexes_in_bounds(program: Program, flow: Flow) -> set[Check]:
    if not flow.indexings:
        return set()
    relations = Relations(program)
    prover = _Prover(relations, flow)
    return {check for check in relations.checks if prover.is_in_bounds(check)}


class _Prover:
    def __init__(self, relations: Relations, flow: Flow) -> None:
        self.relations = relations
        self.flow = flow
        self.effort = 0
        self.assumed: dict[tuple[Atom, _Limit], int] = {}

    def is_in_bounds(self, check: Check) -> bool:
        container, index = check.args
        container_node, index_node = self.flow.indexings[check]
        members = values.bands_of(index_node.value)
        if not members or members & bands.NEGATIVE:
            return False
        floor = self.least_length(container, container_node.value)
        if bands.hull(members).high < floor:
            return True
        self.effort = _EFFORT
        limit = self.limit(container, True, floor)
        return self.is_at_most(index, limit, -1, self.relations.checks[check])

    def least_length(self, container: Atom, value: values.Value) -> int:
        match container:
            case Const(String(text)):
                return len(text)
            case Const(Bytevector(data)):
                return len(data)
            case Const(Vector(items)):
                return len(items)
        graph = self.flow.graph
        if graph.type_of(value) != VECTOR or values.plain_type(value):
            return 0
        return min(vector.length for vector in graph.objects_in(value))

    def original(self, atom: Atom) -> Atom:
        op = self.relations.definitions.get(atom)
        if op and op.primitive.name == "%copy":
            return self.original(op.args[0])
        if op and op.primitive.name == "%global" and op.args[0] in self.relations.constants:
            return self.original(self.relations.constants[op.args[0]])
        return atom

    def limit(self, atom: Atom, measured: bool, floor: int) -> _Limit:
        """One form for (vector-length (make-vector n)) and n."""
        atom = self.original(atom)
        op = self.relations.definitions.get(atom)
        if op and op.primitive.has(Flag.TAKES_LENGTH if measured else Flag.GIVES_LENGTH):
            return self.limit(op.args[0], not measured, floor)
        return _Limit(atom, measured, floor)

    def range_of(self, atom: Atom) -> Interval | None:
        """None unless it is surely an exact integer."""
        if (constant := integer_of(atom)) is not None:
            return bands.exactly(constant)
        value = (
            self.flow.nodes[atom].value if isinstance(atom, Var) and atom in self.flow.nodes else 0
        )
        if not values.bands_of(value) or self.flow.graph.type_of(value) & ~EXACT_INTEGER:
            return None
        return bands.hull(values.bands_of(value))

    def is_at_most(self, atom: Atom, limit: _Limit, offset: int, path: Path | None) -> bool:
        """Is `atom <= limit + offset` wherever `path` holds?"""
        self.effort -= 1
        if self.effort < 0:
            return False
        if self.limit(atom, False, limit.floor) == limit and offset >= 0:
            return True
        known = self.range_of(atom)
        if known is None:
            return False
        size = None if limit.measured else integer_of(limit.atom)
        if known.high <= (limit.floor if size is None else size) + offset:
            return True
        return isinstance(atom, Var) and (
            self.by_path(atom, limit, offset, path)
            or self.by_definition(atom, limit, offset, path)
            or self.by_callers(atom, limit, offset)
        )

    def by_path(self, atom: Var, limit: _Limit, offset: int, path: Path | None) -> bool:
        for left, relation, right in relations_on(path):
            if left is not atom:
                continue
            if relation == "index":
                proven = offset >= -1 and self.limit(right, True, limit.floor) == limit
            elif relation == "!=":
                proven = self.by_inequality(atom, right, limit, offset, path)
            else:
                strict = relation == "<"
                proven = relation in ("<", "<=", "=") and self.is_at_most(
                    right, limit, offset + strict, path
                )
            if proven:
                return True
        return False

    def by_inequality(
        self, atom: Var, other: Atom, limit: _Limit, offset: int, path: Path | None
    ) -> bool:
        """What is at most `other` and differs from it is below it."""
        bound = self.limit(other, False, limit.floor)
        if bound == limit:
            return offset == -1 and self.is_at_most(atom, limit, 0, path)
        known = self.range_of(other)
        return (
            known is not None
            and self.is_at_most(other, limit, offset + 1, path)
            and self.is_at_most(atom, bound._replace(floor=known.low), 0, path)
        )

    def by_definition(self, atom: Var, limit: _Limit, offset: int, path: Path | None) -> bool:
        op = self.relations.definitions.get(atom)
        if op is None or len(op.args) != 2:
            original = self.original(atom)
            return original is not atom and self.is_at_most(original, limit, offset, path)
        name, (left, right) = op.primitive.name, op.args
        if name == "+" and isinstance(left, Const):
            left, right = right, left
        first, second = self.range_of(left), self.range_of(right)
        match name:
            case "+" | "-" if second:
                most = second.high if name == "+" else -second.low
                return most <= LONGEST_OBJECT and self.is_at_most(left, limit, offset - most, path)
            case "min":
                return any([self.is_at_most(arg, limit, offset, path) for arg in op.args])
            case "quotient" if first and second and min(first.low, second.low) >= 0:
                return self.is_at_most(left, limit, offset, path)
            case "modulo" | "remainder":
                # Of a divisor that is not negative, and so at least 1.
                is_limit = limit.floor >= 0 and self.limit(right, False, limit.floor) == limit
                positive = is_limit or (second is not None and second.low >= 0)
                return positive and self.is_at_most(right, limit, offset + 1, path)
        return False

    def by_callers(self, atom: Var, limit: _Limit, offset: int) -> bool:
        relations = self.relations
        clause, position = relations.parameters.get(atom, (None, 0))
        if clause is None or clause not in relations.callers:
            return False
        if (atom, limit) in self.assumed:
            return self.assumed[atom, limit] <= offset
        owner, passed_at = relations.parameters.get(limit.atom, (None, 0))
        if owner is not clause and relations.order.get(limit.atom, 0) > relations.order[atom]:
            return False
        self.assumed[atom, limit] = offset
        proven = True
        for call, path in relations.callers[clause]:
            passed = call.args[passed_at] if owner is clause else limit.atom
            there = self.limit(passed, limit.measured, limit.floor)
            proven = proven and self.is_at_most(call.args[position], there, offset, path)
        del self.assumed[atom, limit]
        return proven
