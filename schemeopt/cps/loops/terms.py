"""What each variable of a turn holds, as a *term* over the values with which the turn began.

    loop(j): row = vector-ref(g, i); k = %fx-add(j, 1); x = vector-ref(row, k); ... jump loop(k)

A term is *invariant* if it has the same value in every turn, as `row` has unless the loop may store
into `g`. It is *linear* if it is a fixnum that changes by the same amount in each turn, as `j` and
`k` do; an invariant term counts as linear too. Any other term *varies*, and so does any that the
analysis does not understand. Like operations on like terms give one term, as in value numbering.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from enum import IntEnum

from schemeopt.cps.graph import definitions, nodes, operands
from schemeopt.cps.ir import Branch, Continuation, End, Jump, Step
from schemeopt.cps.loops.turn import Turn
from schemeopt.kform.ir import Atom, Check, Const, Op, Var
from schemeopt.primitives import lowered, types
from schemeopt.primitives.row import Flag, Primitive, Slot

ADD, SUBTRACT, MULTIPLY = "%fx-add", "%fx-subtract", "%fx-multiply"
_COPIES = (lowered.COPY.name, "%fx-same", "%fl-same")
# The types that a parameter may ask for, if its operation is to be moved before the loop.
_TESTABLE = {*types.INLINE_TESTS, types.FLONUM, types.DOUBLE, types.ANY}


class Change(IntEnum):
    INVARIANT = 0
    LINEAR = 1
    VARIES = 2


@dataclass(frozen=True, slots=True, eq=False)
class Term:
    """An atom as it was when the turn began, or a row applied to terms, or with neither unknown."""

    atom: Atom | None = None
    row: Primitive | None = None
    args: tuple[Term, ...] = ()

    @property
    def integer(self) -> int | None:
        return _fixnum(self.atom)


class Terms:
    def __init__(self, turn: Turn) -> None:
        self.turn = turn
        self.params = turn.blocks[0].params
        self._unique: dict[Hashable, Term] = {}
        # The terms of each node's operands, and of each operation's result.
        self.operands: dict[Step | End, tuple[Term, ...]] = {}
        self.results: dict[Op, Term] = {}
        self._follow_turn()

        ops = [step for block in turn.blocks for step in block.steps if type(step) is Op]
        self._stores = [op for op in ops if _may_store_values(op.primitive)]
        # A loop that allocates polls, and then a vector's elements may move.
        self._may_collect = not all([_never_allocates(node) for node in self.operands])
        self._changes: dict[Term, Change] = {}
        # What each linear parameter gains in a turn.
        self.steps: dict[Atom, Term] = {}
        # A loop that indexes a row of a table seldom stores into the table itself. That is assumed
        # if the entrance can test it, which it can if the loop stores only into invariant vectors.
        self._rows = {args[0] for node, args in self.operands.items() if _takes_container(node)}
        targets = [self.operands[op][0] for op in self._stores if op.primitive.slot is Slot.ELEMENT]
        if self.change_of_all(tuple(targets)) is not Change.INVARIANT:
            self._rows, self._changes, self.steps = set(), {}, {}

    def of_atom(self, atom: Atom) -> Term:
        return self._unique.setdefault(key_of(atom), Term(atom))

    def _follow_turn(self) -> None:
        """Where paths meet, a variable is unknown unless it has the same term on all of them."""
        header = self.turn.blocks[0]
        assigned = definitions(self.turn.blocks).difference(self.params)
        on_entry: dict[Continuation, dict[Atom, Term]] = {header: {x: Term() for x in assigned}}
        for block in self.turn.blocks:
            held = on_entry[block]
            for node in nodes(block):
                self.operands[node] = args = tuple(
                    [held.get(atom) or self.of_atom(atom) for atom in operands(node)]
                )
                if type(node) is Op and node.target is not None:
                    held[node.target] = self.results[node] = self._apply(node.primitive, args)
            for target in self.turn.onward[block]:
                passed = dict(held)
                if type(block.end) is Jump:
                    passed.update(zip(target.params, self.operands[block.end], strict=True))
                other = on_entry.get(target, passed)
                on_entry[target] = {
                    each: passed[each] if passed.get(each, 0) is other.get(each) else Term()
                    for each in passed.keys() | other.keys()
                }

    def _apply(self, row: Primitive, args: tuple[Term, ...]) -> Term:
        if row.name in _COPIES:
            return args[0]
        return self._unique.setdefault((row.name, args), Term(None, row, args))

    def change(self, term: Term) -> Change:
        if term not in self._changes:
            # This is the answer if the term turns out to depend on itself.
            self._changes[term] = Change.VARIES
            self._changes[term] = self._find_change(term)
        return self._changes[term]

    def change_of_all(self, terms: tuple[Term, ...]) -> Change:
        return max([self.change(term) for term in terms], default=Change.INVARIANT)

    def _find_change(self, term: Term) -> Change:
        if term.row is None:
            if type(term.atom) is Var and term.atom in self.params:
                return self._change_of_param(term.atom)
            return Change.INVARIANT if term.atom else Change.VARIES
        changes = [self.change(arg) for arg in term.args]
        if not any(changes):
            return Change.INVARIANT if self._is_steady(term) else Change.VARIES
        is_scaling = term.row.name == MULTIPLY and Change.INVARIANT in changes
        return max(changes) if is_scaling or term.row.name in (ADD, SUBTRACT) else Change.VARIES

    def _change_of_param(self, param: Var) -> Change:
        """It is linear if every latch passes it on with the same constants or invariant added."""
        index, start = self.params.index(param), self.of_atom(param)
        [passed, *others] = {self.operands[jump][index] for jump in self.turn.latches.values()}
        if others:
            return Change.VARIES
        if passed is start:
            return Change.INVARIANT
        if offset := _offset(passed, start):
            self.steps[param] = self.of_atom(Const(offset))
        elif passed.row and passed.row.name == ADD and start in passed.args:
            step = passed.args[passed.args[0] is start]
            if self.change(step) is Change.INVARIANT:
                self.steps[param] = step
        return Change.LINEAR if param in self.steps else Change.VARIES

    def slope(self, term: Term) -> int | None:
        """What a linear term gains in each turn, or None if that is not a constant."""
        if self.change(term) is Change.INVARIANT:
            return 0
        if term.row is None:
            assert term.atom is not None
            return self.steps[term.atom].integer
        left, right = [self.slope(arg) for arg in term.args]
        if left is None or right is None:
            return None
        if term.row.name != MULTIPLY:
            return left + right if term.row.name == ADD else left - right
        factor = term.args[bool(self.change(term.args[0]))].integer
        return None if factor is None else (left + right) * factor

    def _is_steady(self, term: Term) -> bool:
        """Would this operation, made before the loop, give what it gives in every turn?"""
        row = term.row
        assert row is not None
        if row.slot is None:
            return is_movable(row) and not (row.result == types.ADDRESS and self._may_collect)
        rivals = self.rivals(term)
        if rivals and term in self._rows and row.slot is Slot.ELEMENT:
            return all(
                store.primitive.slot and self.operands[store][0] is not term.args[0]
                for store in rivals
            )
        return not rivals

    def rivals(self, load: Term) -> list[Op]:
        """The turn's stores that may change what `load` reads.

        If the load still counts as invariant, the entrance must test that they go to other vectors.
        """
        assert load.row is not None
        slot = load.row.slot
        return [
            store
            for store in self._stores
            if store.primitive.slot is None
            or (
                store.primitive.slot is slot and _may_overlap(slot, load.args, self.operands[store])
            )
        ]


def _fixnum(atom: Atom | None) -> int | None:
    if type(atom) is Const and type(atom.value) is int:
        return atom.value if types.type_of(atom.value) == types.FIXNUM else None
    return None


def key_of(atom: Atom) -> Hashable:
    """Atoms compare by identity, but constants that are the same fixnum share a key."""
    integer = _fixnum(atom)
    return atom if integer is None else integer


def is_movable(row: Primitive) -> bool:
    """Is it pure and cheap, with demands on its operands that can be tested?"""
    demands = (*row.params[bool(row.requires) :], *row.optional, row.rest or types.ANY)
    is_testable = _TESTABLE.issuperset(demands) or row.name == "%record?"
    return row.has(Flag.PURE | Flag.INFALLIBLE | Flag.NO_ALLOCATION) and is_testable


def _offset(term: Term, start: Term) -> int | None:
    """The constant by which `term` exceeds `start`, if it is made by adding constants to that."""
    if term is start:
        return 0
    if term.row is None or term.row.name not in (ADD, SUBTRACT):
        return None
    left, right = term.args
    if term.row.name == ADD and left.integer is not None:
        left, right = right, left
    inner = _offset(left, start)
    if inner is None or right.integer is None:
        return None
    offset = inner + (right.integer if term.row.name == ADD else -right.integer)
    return offset if types.type_of(offset) == types.FIXNUM else None


def _may_store_values(row: Primitive) -> bool:
    """An OPAQUE row keeps no argument, so it can change only raw data."""
    return not row.has(Flag.DISCARD) and not row.has(Flag.OPAQUE)


def _may_overlap(slot: Slot | None, one: tuple[Term, ...], other: tuple[Term, ...]) -> bool:
    """Could a load and a store of one kind of slot, with these operands, reach the same word?"""
    if slot is Slot.GLOBAL:
        return one[0] is other[0]
    if slot is not Slot.FIELD:
        return True
    mine, theirs = one[1].atom, other[1].atom
    differ = type(mine) is Const and type(theirs) is Const and mine.value is not theirs.value
    return one[2] is other[2] and not differ


def _never_allocates(node: Step | End) -> bool:
    if type(node) is Op:
        return node.primitive.has(Flag.NO_ALLOCATION)
    return not isinstance(node, Branch) or node.predicate.has(Flag.NO_ALLOCATION)


def _takes_container(node: Step | End) -> bool:
    if type(node) is Op:
        return node.primitive.slot is Slot.ELEMENT or node.primitive.result == types.ADDRESS
    return type(node) is Check and node.predicate.has(Flag.TESTS_INDEX)
