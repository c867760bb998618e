"""Proves indexes in bounds, on demand, after ABCD (Bodik, Gupta and Sarkar).

The flow says whether an index can be negative. That it is below the length is a goal of the form
`atom <= limit + offset`, which is reduced to other such goals by the comparisons on the way to the
check, by how the atom was computed, or, for a parameter, by the argument of every call.

    (let loop ((i 0))                 The goal is i <= n - 1, where n is the length of v. Since
      (unless (= i n)                 i != n, it is enough that i <= n. The first call passes 0,
        (vector-ref v i)              and no length is negative. The second passes i + 1, where
        (loop (+ i 1))))              the `i` of that earlier turn was an index of v.

A goal about a parameter may be assumed while it is proved for the calls. That is induction on the
number of calls made so far: a call inside the procedure is made by an earlier activation, for which
the goal holds. The prover errs only by giving up, which it also does after a fixed effort.
"""

from __future__ import annotations

from typing import NamedTuple

from schemeopt.base.datum import Bytevector, String, Vector
from schemeopt.kform.ir import Atom, Check, Const, Program, Var
from schemeopt.kform.types import bands, values
from schemeopt.kform.types.arithmetic import integer_of
from schemeopt.kform.types.flow import Flow
from schemeopt.kform.types.relations import INDEXES, Path, Relations, relations_on
from schemeopt.primitives import lowered
from schemeopt.primitives.intervals import LONGEST_OBJECT, Interval
from schemeopt.primitives.row import Flag
from schemeopt.primitives.types import EXACT_INTEGER, VECTOR

# How many goals the proof of one check may try.
_EFFORT = 40


class _Limit(NamedTuple):
    """The length of `atom` if `is_length`, and otherwise its value.

    A goal need hold only when its limit is an exact integer of at least `floor`. That is so at the
    check, and it lets a caller's argument stand for the limit whatever else it might be.
    """

    atom: Atom
    is_length: bool
    floor: int


def indexes_in_bounds(program: Program, flow: Flow) -> set[Check]:
    """The checks of an index that cannot fail."""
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
        # The hypotheses of the inductions in progress: the offset for each parameter and limit.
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
        limit = self.length_of(container, floor)
        return self.is_at_most(index, limit, -1, self.relations.checks[check])

    def least_length(self, container: Atom, value: values.Value) -> int:
        """A length that the container surely reaches. The flow knows one only for vectors."""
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
        """Looks through copies, and through reads of a top-level slot that is written once."""
        op = self.relations.definitions.get(atom)
        if op and op.primitive is lowered.COPY:
            return self.original(op.args[0])
        if op and op.primitive is lowered.GLOBAL and op.args[0] in self.relations.constants:
            return self.original(self.relations.constants[op.args[0]])
        return atom

    def length_of(self, atom: Atom, floor: int) -> _Limit:
        """The atom's length as a limit. That of (make-vector n) is the value of n."""
        atom = self.original(atom)
        op = self.relations.definitions.get(atom)
        if op and op.primitive.has(Flag.TAKES_LENGTH):
            return self.value_of(op.args[0], floor)
        return _Limit(atom, True, floor)

    def value_of(self, atom: Atom, floor: int) -> _Limit:
        """The atom's value as a limit. That of (vector-length v) is the length of v."""
        atom = self.original(atom)
        op = self.relations.definitions.get(atom)
        if op and op.primitive.has(Flag.GIVES_LENGTH):
            return self.length_of(op.args[0], floor)
        return _Limit(atom, False, floor)

    def range_of(self, atom: Atom) -> Interval | None:
        """An interval that holds the atom, or None unless it is surely an exact integer."""
        if (constant := integer_of(atom)) is not None:
            return bands.exactly(constant)
        node = self.flow.nodes.get(atom) if isinstance(atom, Var) else None
        value = node.value if node else 0
        if not values.bands_of(value) or self.flow.graph.type_of(value) & ~EXACT_INTEGER:
            return None
        return bands.hull(values.bands_of(value))

    def is_at_most(self, atom: Atom, limit: _Limit, offset: int, path: Path | None) -> bool:
        """Is `atom` an exact integer, and `<= limit + offset`, wherever `path` holds?"""
        self.effort -= 1
        if self.effort < 0:
            return False
        if self.value_of(atom, limit.floor) == limit and offset >= 0:
            return True
        known = self.range_of(atom)
        if known is None:
            return False
        constant = None if limit.is_length else integer_of(limit.atom)
        if known.high <= (limit.floor if constant is None else constant) + offset:
            return True
        return isinstance(atom, Var) and (
            self.by_path(atom, limit, offset, path)
            or self.by_definition(atom, limit, offset, path)
            or self.by_callers(atom, limit, offset)
        )

    def by_path(self, atom: Var, limit: _Limit, offset: int, path: Path | None) -> bool:
        """Tries each relation on the path that bounds the atom from above."""
        for left, relation, right in relations_on(path):
            if left is not atom:
                continue
            if relation == INDEXES:
                proven = offset >= -1 and self.length_of(right, limit.floor) == limit
            elif relation == "!=":
                proven = self.by_inequality(atom, right, limit, offset, path)
            elif relation == "<":
                proven = self.is_at_most(right, limit, offset + 1, path)
            else:
                proven = relation in ("<=", "=") and self.is_at_most(right, limit, offset, path)
            if proven:
                return True
        return False

    def by_inequality(
        self, atom: Var, other: Atom, limit: _Limit, offset: int, path: Path | None
    ) -> bool:
        """Uses `atom != other`: if also `atom <= other`, then `atom <= other - 1`."""
        bound = self.value_of(other, limit.floor)
        if bound == limit:
            return offset == -1 and self.is_at_most(atom, limit, 0, path)
        known = self.range_of(other)
        return (
            known is not None
            and self.is_at_most(other, limit, offset + 1, path)
            and self.is_at_most(atom, bound._replace(floor=known.low), 0, path)
        )

    def by_definition(self, atom: Var, limit: _Limit, offset: int, path: Path | None) -> bool:
        """Reduces a goal about an operation's result to a goal about one of its operands."""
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
                # The most that is added to `left`. A huge bound may stand for infinity.
                most = second.high if name == "+" else -second.low
                return most <= LONGEST_OBJECT and self.is_at_most(left, limit, offset - most, path)
            case "min":
                return any([self.is_at_most(arg, limit, offset, path) for arg in op.args])
            case "quotient" if first and second and min(first.low, second.low) >= 0:
                return self.is_at_most(left, limit, offset, path)
            case "modulo" | "remainder":
                # The result is below a positive divisor, and with a zero there is no result.
                is_limit = limit.floor >= 0 and self.value_of(right, limit.floor) == limit
                not_negative = is_limit or (second is not None and second.low >= 0)
                return not_negative and self.is_at_most(right, limit, offset + 1, path)
        return False

    def by_callers(self, atom: Var, limit: _Limit, offset: int) -> bool:
        """Proves a goal about a parameter for its argument in every call, by induction.

        The limit must mean something to the callers. Either it is another parameter of the clause,
        and becomes that argument, or it is bound outside the clause, and is the same for them.
        """
        relations = self.relations
        clause, position = relations.parameters.get(atom, (None, 0))
        if clause is None or clause not in relations.callers:
            return False
        if (atom, limit) in self.assumed:
            return self.assumed[atom, limit] <= offset
        limit_owner, limit_position = relations.parameters.get(limit.atom, (None, 0))
        if limit_owner is not clause and relations.is_bound_after(limit.atom, atom):
            return False
        as_limit = self.length_of if limit.is_length else self.value_of
        self.assumed[atom, limit] = offset
        proven = True
        for call, path in relations.callers[clause]:
            passed = call.args[limit_position] if limit_owner is clause else limit.atom
            there = as_limit(passed, limit.floor)
            proven = proven and self.is_at_most(call.args[position], there, offset, path)
        del self.assumed[atom, limit]
        return proven
