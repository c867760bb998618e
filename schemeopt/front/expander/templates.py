"""The templates of `syntax-rules`, compiled."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias, final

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
@dataclass(slots=True, eq=False)
class Substitute:
    slot: int

    def build(self, slots: Slots, use: MacroUse) -> Syntax:
        syntax: Syntax = slots[self.slot]
        return syntax


@final
@dataclass(slots=True, eq=False)
class Introduce:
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
@dataclass(slots=True, eq=False)
class Repeat:
    """`element ...`; in `x ... ...` the element is another Repeat."""

    element: Template | Repeat
    drivers: list[Driver]

    def build_all(self, slots: Slots, use: MacroUse) -> list[Syntax]:
        element = self.element
        if type(element) is Substitute:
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
@dataclass(slots=True, eq=False)
class Construct:
    vector: bool
    parts: list[Template | Repeat]
    tail: Template | None

    def build(self, slots: Slots, use: MacroUse) -> Syntax:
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


class _Occurrence(NamedTuple):
    name: Identifier
    variable: PatternVariable
    node: Substitute
    # The drivers of each Repeat around it, outermost first.
    repeats: tuple[list[Driver], ...]


def compile_template(syntax: Syntax, pattern: PatternCompiler) -> Template:
    compiler = _TemplateCompiler(pattern)
    template = compiler.compile(syntax, (), escaped=False)
    compiler.assign_drivers()
    return template


class _TemplateCompiler:
    def __init__(self, pattern: PatternCompiler) -> None:
        self.pattern = pattern
        self.occurrences: list[_Occurrence] = []
        self.ellipses: list[tuple[Syntax, list[Driver]]] = []

    def compile(self, syntax: Syntax, repeats: tuple[list[Driver], ...], escaped: bool) -> Template:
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
            following: list[list[Driver]] = []
            while pending and is_ellipsis(pending[-1]):
                following.append([])
                self.ellipses.append((pending.pop(), following[-1]))
            part: Template | Repeat = self.compile(item, (*repeats, *following[::-1]), escaped)
            for drivers in following:
                part = Repeat(part, drivers)
            parts.append(part)
        return Construct(vector, parts, tail and self.compile(tail, repeats, escaped))

    def assign_drivers(self) -> None:
        """Decide which ellipses step through which variables.

        A variable with ellipses to spare follows the innermost ones, as `b` in ((a b ...) ...).
        But it keeps step with a deeper variable from its own sub-pattern, as `a` must when
        ((a b ...) ...) becomes (((a b) ...) ...).
        """
        # By innermost ellipsis, the sub-patterns of the variables with no ellipsis to spare.
        exact: defaultdict[int, set[tuple[Syntax, ...]]] = defaultdict(set)
        for _, variable, _, repeats in self.occurrences:
            if repeats and len(repeats) == len(variable.repeated_in):
                exact[id(repeats[-1])].add(variable.repeated_in)
        for name, variable, node, repeats in self.occurrences:
            path = variable.repeated_in
            if len(path) > len(repeats):
                cause = f"`{name.name}` needs as many ellipses after it as it has in the pattern"
                raise fault(name, cause)
            chosen = repeats[len(repeats) - len(path) :]
            if path and any(deeper[: len(path)] == path for deeper in exact[id(repeats[-1])]):
                chosen = repeats[: len(path)]
            for drivers in chosen:
                target = self.pattern.new_slot()
                drivers.append(Driver(node.slot, target, name.name))
                node.slot = target
        for ellipsis, drivers in self.ellipses:
            if not drivers:
                raise fault(ellipsis, "no pattern variable before this ellipsis repeats")
