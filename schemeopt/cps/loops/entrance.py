"""Builds the code before a bare loop, which computes terms and makes tests on behalf of its turns.

An invariant term is computed once. A linear one is computed for the first turn and for the last,
without overflow in either, so it lies between those two values in every other turn. A test that
accepts an interval, as an index's check does, then passes in all turns if it passes in those two.

The entrance has no effect, and if any test fails it gives way to the original loop. It runs code
that the loop might not have reached, so it trusts nothing that type inference proved of that code:
each operation gets all its checks again.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from schemeopt.base.source import Site
from schemeopt.cps.ir import Branch, Continuation, Jump
from schemeopt.cps.loops.terms import ADD, MULTIPLY, Change, Term, Terms, key_of
from schemeopt.kform.ir import Atom, Const, Op, Var
from schemeopt.primitives import PRIMITIVES, primitive, types
from schemeopt.primitives.row import Primitive, Slot

# The fast forms of arithmetic, by name.
RULES = {
    rule.fast.name: rule
    for row in PRIMITIVES.values()
    for rule in (row.on_fixnums, row.on_flonums)
    if rule and not rule.address
}
_TYPE_TESTS = {type_: primitive(name) for type_, (name, _) in types.INLINE_TESTS.items()}
_TYPE_TESTS[types.FLONUM] = primitive("%flonum?")


def _key(row: Primitive, args: Sequence[Atom]) -> Hashable:
    return row.name, *map(key_of, args)


class Entrance:
    """A chain of blocks from `start` to `last`. It takes the same parameters as the loop."""

    def __init__(self, terms: Terms, site: Site) -> None:
        self.terms = terms
        self.site = site
        header = terms.turn.blocks[0]
        self.to_original = Continuation([], [], Jump(header, tuple(header.params)))
        # Where the tests that are added from now on go if they fail.
        self.give_way = self.to_original
        self.start = self.last = Continuation([*header.params], [], Jump(self.give_way), "entrance")
        # How many turns follow the first. It must be set before the last turn is asked about.
        self.later_turns: Atom = Const(0)
        self._values: dict[tuple[Term, bool], Atom] = {}
        self._results: dict[Hashable, Var] = {}
        self._tested: set[Hashable] = set()

    @property
    def size(self) -> int:
        return len(self._results) + len(self._tested)

    def has(self, term: Term) -> bool:
        """Is it invariant, and computed already?"""
        return (term, False) in self._values and self.terms.change(term) is Change.INVARIANT

    def value(self, term: Term, in_last_turn: bool = False) -> Atom:
        """An atom for the value of a linear term."""
        in_last_turn &= self.terms.change(term) is Change.LINEAR
        if (term, in_last_turn) not in self._values:
            self._values[term, in_last_turn] = self._compute(term, in_last_turn)
        return self._values[term, in_last_turn]

    def _compute(self, term: Term, in_last_turn: bool) -> Atom:
        if term.row is None:
            assert term.atom is not None
            return self.advanced(term.atom, self.later_turns) if in_last_turn else term.atom
        args = [self.value(arg, in_last_turn) for arg in term.args]
        result = self.apply(term.row, *args)
        if term.row.slot is Slot.ELEMENT:
            # Recorded first, since the vector that is stored into may be this very row.
            self._values[term, False] = result
            for store in self.terms.rivals(term):
                target = self.value(self.terms.operands[store][0])
                self.test(primitive("eq?"), args[0], target, holds=False)
        return result

    def advanced(self, param: Atom, turns: Atom, start: Atom | None = None) -> Atom:
        """A linear parameter's value so many turns after it was `start`, or after the first."""
        step = self.terms.steps[param]
        if step.integer != 1:
            turns = self.apply(RULES[MULTIPLY].fast, turns, self.value(step))
        return self.apply(RULES[ADD].fast, start or param, turns)

    def apply(self, row: Primitive, *args: Atom) -> Var:
        """Adds an operation, after the tests that make it safe."""
        key = _key(row, args)
        if key not in self._results:
            self._test_demands(row, args)
            if row.name in RULES and (guard := RULES[row.name].guard):
                self.test(guard, *args)
            if row.slot is Slot.FIELD:
                self.test(primitive("%record?"), *args[:2])
            result = self._results[key] = Var("", row.result)
            self.last.steps.append(Op(result, row, args, self.site))
        return self._results[key]

    def test(self, row: Primitive, *args: Atom, holds: bool = True, is_guard: bool = True) -> None:
        """Gives way unless the predicate has this outcome."""
        key = (_key(row, args), holds)
        if key not in self._tested:
            self._tested.add(key)
            self._test_demands(row, args)
            passed = Continuation([], [], Jump(self.give_way))
            arms = (passed, self.give_way) if holds else (self.give_way, passed)
            self.last.end = Branch(row, args, self.site, *arms, guard=holds and is_guard)
            self.last = passed

    def test_in_every_turn(self, row: Primitive, terms: tuple[Term, ...], holds: bool) -> None:
        for in_last_turn in (False, True):
            self.test(row, *[self.value(term, in_last_turn) for term in terms], holds=holds)

    def _test_demands(self, row: Primitive, args: Sequence[Atom]) -> None:
        for index, arg in enumerate(args):
            wanted = row.param_type(index)
            known = types.type_of(arg.value) if type(arg) is Const else types.ANY
            if wanted in _TYPE_TESTS and (arg.type if type(arg) is Var else known) != wanted:
                self.test(_TYPE_TESTS[wanted], arg)
        for demand in row.requires:
            self.test(primitive(demand.predicate), *[args[index] for index in demand.arguments])
