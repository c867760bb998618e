"""The templates of `syntax-rules`, compiled to trees of objects that each build their syntax.

A template reads the slots that its pattern filled. An ellipsis becomes a loop, a `Repeat`. The
variables that it steps through are its drivers: each round puts the next match of each driver into
a further slot, which the template inside the loop reads.
"""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple, TypeAlias, final

from schemeopt.base.plain import plain
from schemeopt.base.source import CompileError
from schemeopt.front.expander.budget import PART_WORK
from schemeopt.front.expander.faults import fault
from schemeopt.front.expander.macros import MacroUse
from schemeopt.front.expander.patterns import PatternCompiler, PatternVariable, Slots
from schemeopt.front.reader.syntax import (
    Form,
    Identifier,
    Literal,
    Reference,
    Syntax,
    VectorForm,
    make_form,
)


@final
@plain
class Substitute:
    """A pattern variable. What it matched is used as it is, so it keeps its keys and positions."""

    slot: int

    def build(self, slots: Slots, use: MacroUse) -> Syntax:
        syntax: Syntax = slots[self.slot]
        return syntax


@final
@plain
class Introduce:
    """An atom that the macro itself supplies. An identifier is renamed, for hygiene."""

    syntax: Identifier | Literal | Reference

    def build(self, slots: Slots, use: MacroUse) -> Syntax:
        syntax = self.syntax
        if isinstance(syntax, Literal):
            return Literal(syntax.value, use.position)
        if isinstance(syntax, Reference):
            return syntax
        return use.rename(syntax)


class Driver(NamedTuple):
    """Each round of a Repeat moves the next match from the slot `source` to the slot `target`."""

    source: int
    target: int
    name: str


@final
@plain
class Repeat:
    """`element ...`; in `x ... ...` the element is another Repeat."""

    element: Template | Repeat
    drivers: list[Driver]

    def build_all(self, slots: Slots, use: MacroUse) -> list[Syntax]:
        """Build the element once for each match. All the drivers must have equally many."""
        element = self.element
        if type(element) is Substitute:
            # The common `x ...` needs no loop.
            matches: list[Syntax] = slots[self.drivers[0].source]
            use.spend(len(matches))
            return matches
        first = self.drivers[0]
        count = len(slots[first.source])
        for driver in self.drivers:
            if len(slots[driver.source]) != count:
                raise CompileError(
                    use.position,
                    f"the macro `{use.macro.name}` needs as many of `{first.name}` as of "
                    f"`{driver.name}`, but got {count} and {len(slots[driver.source])}",
                )
        use.spend(count * PART_WORK * len(self.drivers))
        items: list[Syntax] = []
        for index in range(count):
            for driver in self.drivers:
                slots[driver.target] = slots[driver.source][index]
            if isinstance(element, Repeat):
                items += element.build_all(slots, use)
            else:
                items.append(element.build(slots, use))
        return items


@final
@plain
class Construct:
    """A list or a vector."""

    vector: bool
    parts: list[Template | Repeat]
    tail: Template | None

    def build(self, slots: Slots, use: MacroUse) -> Syntax:
        """A new form at the position of the use, with the items of each Repeat spliced in."""
        use.spend(PART_WORK * len(self.parts))
        items: list[Syntax] = []
        for part in self.parts:
            if isinstance(part, Repeat):
                items += part.build_all(slots, use)
            else:
                items.append(part.build(slots, use))
        if self.vector:
            return VectorForm(items, use.position)
        if self.tail is None:
            return Form(items, None, use.position)
        tail = self.tail.build(slots, use)
        if type(tail) is Form:
            use.spend(len(tail.items))
        return make_form(items, tail, use.position)


Template: TypeAlias = Substitute | Introduce | Construct


class _Ellipsis:
    """One ellipsis of the template. Its Repeat shares the list `drivers`, which is filled last."""

    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax
        self.drivers: list[Driver] = []


class _Occurrence(NamedTuple):
    """One place where the template uses a pattern variable."""

    name: Identifier
    variable: PatternVariable
    node: Substitute
    # The ellipses that repeat it, outermost first.
    repeats: tuple[_Ellipsis, ...]


def compile_template(syntax: Syntax, pattern: PatternCompiler) -> Template:
    compiler = _TemplateCompiler(pattern)
    template = compiler.compile(syntax, (), escaped=False)
    compiler.assign_drivers()
    return template


class _TemplateCompiler:
    def __init__(self, pattern: PatternCompiler) -> None:
        self.pattern = pattern
        self.occurrences: list[_Occurrence] = []
        self.ellipses: list[_Ellipsis] = []

    def compile(self, syntax: Syntax, repeats: tuple[_Ellipsis, ...], escaped: bool) -> Template:
        """Compile `syntax`, which the ellipses `repeats` repeat, and record its variables.

        It is `escaped` inside (... template), where an ellipsis is an ordinary identifier.
        """

        def is_ellipsis(item: Syntax) -> bool:
            return not escaped and self.pattern.is_ellipsis(item)

        if isinstance(syntax, Identifier):
            if variable := self.pattern.variables.get(syntax.key):
                node = Substitute(variable.slot)
                self.occurrences.append(_Occurrence(syntax, variable, node, repeats))
                return node
            if is_ellipsis(syntax):
                raise fault(syntax, f"`{syntax.name}` must follow the template that it repeats")
        if not isinstance(syntax, Form | VectorForm):
            return Introduce(syntax)

        tail = syntax.tail if type(syntax) is Form else None
        vector = type(syntax) is VectorForm
        if len(syntax.items) == 2 and not vector and not tail and is_ellipsis(syntax.items[0]):
            return self.compile(syntax.items[1], repeats, escaped=True)
        parts: list[Template | Repeat] = []
        pending = syntax.items[::-1]
        while pending:
            item = pending.pop()
            following: list[_Ellipsis] = []
            while pending and is_ellipsis(pending[-1]):
                following.append(_Ellipsis(pending.pop()))
            self.ellipses += following
            part: Template | Repeat = self.compile(item, (*repeats, *following[::-1]), escaped)
            for ellipsis in following:
                part = Repeat(part, ellipsis.drivers)
            parts.append(part)
        return Construct(vector, parts, tail and self.compile(tail, repeats, escaped))

    def assign_drivers(self) -> None:
        """Decide which ellipses step through which variables.

        A variable that has n ellipses in the pattern drives n of those around it in the template.
        If there are more than n, it drives the innermost ones, and the others repeat it whole:

            ((a ...) (b ...))  to  ((a b ...) ...)       b drives the inner ellipsis

        But if its innermost ellipsis is driven by a deeper variable from the same sub-pattern, it
        drives the outermost ones, so that the two stay in step:

            ((a b ...) ...)  to  (((a b) ...) ...)       a drives the outer ellipsis
        """
        # For each ellipsis, the `repeated_in` of the variables directly under it that have exactly
        # as many ellipses as in the pattern.
        exact: defaultdict[_Ellipsis, set[tuple[Syntax, ...]]] = defaultdict(set)
        for _, variable, _, repeats in self.occurrences:
            if repeats and len(repeats) == len(variable.repeated_in):
                exact[repeats[-1]].add(variable.repeated_in)
        for name, variable, node, repeats in self.occurrences:
            path = variable.repeated_in
            if len(path) > len(repeats):
                cause = f"`{name.name}` needs as many ellipses after it as it has in the pattern"
                raise fault(name, cause)
            chosen = repeats[len(repeats) - len(path) :]
            if path and any(deeper[: len(path)] == path for deeper in exact[repeats[-1]]):
                chosen = repeats[: len(path)]
            for ellipsis in chosen:
                target = self.pattern.new_slot()
                ellipsis.drivers.append(Driver(node.slot, target, name.name))
                node.slot = target
        for ellipsis in self.ellipses:
            if not ellipsis.drivers:
                raise fault(ellipsis.syntax, "no pattern variable before this ellipsis repeats")
