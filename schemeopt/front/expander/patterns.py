"""The patterns of `syntax-rules`, compiled to trees of objects that each have a `match` method.

A match fills a list of slots, one for each pattern variable. A variable under an ellipsis gets a
list of matches, and under two ellipses a list of lists:

    ((a b ...) ...) on ((1 2 3) (4))  gives  a = [1, 4] and b = [[2, 3], []]
"""

from __future__ import annotations

from array import array
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias, final

from schemeopt.base.datum import ELEMENT_CODES, Bytevector, Datum, NumericVector, String, eqv
from schemeopt.base.plain import plain
from schemeopt.front.expander.budget import PART_WORK
from schemeopt.front.expander.environment import Scope
from schemeopt.front.expander.faults import fault
from schemeopt.front.expander.macros import MacroUse
from schemeopt.front.reader.syntax import (
    Form,
    Identifier,
    Key,
    Literal,
    Reference,
    Syntax,
    Unreadable,
    VectorForm,
    make_form,
    to_datum,
)

# What each pattern variable matched: syntax, nested in one list for each of its ellipses.
Slots: TypeAlias = list[Any]


@final
@plain
class Capture:
    """A pattern variable, or `_`, which gets a slot that no template reads."""

    slot: int

    def match(self, syntax: Syntax, slots: Slots, use: MacroUse) -> bool:
        slots[self.slot] = syntax
        return True


@final
@plain
class SameBinding:
    """One of the macro's literals."""

    literal: Identifier

    def match(self, syntax: Syntax, slots: Slots, use: MacroUse) -> bool:
        return type(syntax) is Identifier and use.matches_literal(syntax, self.literal)


@final
@plain
class SameValue:
    """A constant. It matches an `equal?` one."""

    value: Datum

    def match(self, syntax: Syntax, slots: Slots, use: MacroUse) -> bool:
        if type(syntax) is not Literal or isinstance(syntax.value, Unreadable):
            return False
        match self.value, syntax.value:
            case (String(wanted), String(given)):
                return wanted == given
            case (Bytevector(wanted_data), Bytevector(given_data)):
                return wanted_data == given_data
            case (NumericVector(element, wanted_data), NumericVector(other, given_data)):
                if element != other or len(wanted_data) != len(given_data):
                    return False
                code = ELEMENT_CODES[element]
                return all(map(eqv, array(code, wanted_data), array(code, given_data)))
        return eqv(self.value, syntax.value)


@final
@plain
class Repetition:
    """`element ...`, where the element's variables have the slots in `captured`."""

    element: Pattern
    captured: range

    def match_all(self, items: list[Syntax], slots: Slots, use: MacroUse) -> bool:
        """Match the element against each item, then give each slot the list of what it held."""
        if type(self.element) is Capture:
            slots[self.element.slot] = items
            return True
        start, stop = self.captured.start, self.captured.stop
        use.spend(PART_WORK * len(items) * (1 + len(self.captured)))
        rows = []
        for item in items:
            if not self.element.match(item, slots, use):
                return False
            rows.append(slots[start:stop])
        for column, slot in enumerate(self.captured):
            slots[slot] = [row[column] for row in rows]
        return True


@final
@plain
class Sequence:
    """(before ... [repetition after ...] [. tail]), or a vector of the same."""

    kind: type[Form] | type[VectorForm]
    before: list[Pattern]
    repetition: Repetition | None
    after: list[Pattern]
    tail: Pattern | None

    def match(self, syntax: Syntax, slots: Slots, use: MacroUse) -> bool:
        """`before` takes the first items, `after` the last, and the repetition those between.

        With a repetition, the tail pattern matches only what ends the list: () or the datum after
        its dot. Without one, it matches all that follows `before`.
        """
        items: list[Syntax]
        if type(syntax) is Form and self.kind is Form:
            items, tail = syntax.items, syntax.tail
        elif type(syntax) is VectorForm and self.kind is VectorForm:
            items, tail = syntax.items, None
        elif self.tail is not None:
            # (x ... . rest) matches an atom, as a dotted list of no items.
            items, tail = [], syntax
        else:
            return False

        start, stop = len(self.before), len(items) - len(self.after)
        if stop < start:
            return False
        if self.tail is None and (tail is not None or (stop > start and not self.repetition)):
            return False
        for pattern, item in zip(self.before, items, strict=False):
            if not pattern.match(item, slots, use):
                return False
        if self.repetition is not None:
            for pattern, item in zip(self.after, items[stop:], strict=True):
                if not pattern.match(item, slots, use):
                    return False
            if not self.repetition.match_all(items[start:stop], slots, use):
                return False
        if self.tail is None:
            return True
        rest = [] if self.repetition else items[start:]
        position = rest[0].position if rest else syntax.position
        return self.tail.match(make_form(rest, tail, position), slots, use)


Pattern: TypeAlias = Capture | SameBinding | SameValue | Sequence


class PatternVariable(NamedTuple):
    slot: int
    # The sub-patterns around it that an ellipsis follows, outermost first.
    repeated_in: tuple[Syntax, ...]


class PatternCompiler:
    """Compiles the pattern of one rule, and collects its variables."""

    def __init__(
        self, literals: set[Key], is_ellipsis: Callable[[Syntax], bool], scope: Scope
    ) -> None:
        self.literals = literals
        self.is_ellipsis = is_ellipsis
        self.scope = scope
        self.variables: dict[Key, PatternVariable] = {}
        self.slot_count = 0

    def new_slot(self) -> int:
        self.slot_count += 1
        return self.slot_count - 1

    def compile(self, syntax: Syntax, repeated_in: tuple[Syntax, ...] = ()) -> Pattern:
        """`repeated_in` holds the sub-patterns around `syntax` that an ellipsis follows.

        An identifier is a literal if it is listed as one, even `_` or the ellipsis.
        """
        if isinstance(syntax, Literal):
            return SameValue(to_datum(syntax))
        if isinstance(syntax, Reference):
            raise fault(syntax, "a pattern cannot refer to a datum label")
        if not isinstance(syntax, Identifier):
            return self.sequence(syntax, repeated_in)
        if syntax.key in self.literals:
            return SameBinding(syntax)
        if self.is_ellipsis(syntax):
            raise fault(syntax, f"`{syntax.name}` must follow the pattern that it repeats")
        if syntax.key in self.variables:
            raise fault(syntax, f"the pattern variable `{syntax.name}` is bound twice")
        slot = self.new_slot()
        if not self.scope.environment.is_keyword(syntax, "_"):
            self.variables[syntax.key] = PatternVariable(slot, repeated_in)
        return Capture(slot)

    def sequence(self, syntax: Form | VectorForm, repeated_in: tuple[Syntax, ...]) -> Pattern:
        """Compile a list or vector.

        Slots are given out in order, so those of a repeated element form one range.
        """
        result = Sequence(type(syntax), [], None, [], None)
        pending = syntax.items[::-1]
        while pending:
            item = pending.pop()
            if pending and self.is_ellipsis(pending[-1]):
                ellipsis = pending.pop()
                if result.repetition is not None:
                    raise fault(ellipsis, "a list in a pattern may have only one ellipsis")
                first_slot = self.slot_count
                element = self.compile(item, (*repeated_in, item))
                result.repetition = Repetition(element, range(first_slot, self.slot_count))
            else:
                side = result.before if result.repetition is None else result.after
                side.append(self.compile(item, repeated_in))
        if type(syntax) is Form and syntax.tail is not None:
            result.tail = self.compile(syntax.tail, repeated_in)
        return result
