"""Macros of any kind: what the expander asks of a transformer, and what it gives one."""

from __future__ import annotations

from abc import ABC, abstractmethod
from copy import copy
from typing import Protocol, final

from schemeopt.front.expander.budget import PART_WORK, Budget
from schemeopt.front.expander.environment import Alias, Environment, Keyword, Scope
from schemeopt.front.reader.syntax import Form, Identifier, Key, Syntax


class Transformer(Protocol):
    def transform(self, form: Form, use: MacroUse) -> Syntax:
        """Rewrite `form`, a use of the macro, by one step.

        Each identifier that it introduces must come from `use.rename`, and each form must have
        `use.position`. Work that grows with the input must be reported to `use.spend`.
        """


class ProceduralTransformer(ABC):
    """A transformer that is an expression. procedural/stage.py has the one implementation."""

    @abstractmethod
    def prepare(self, name: str) -> object:
        """Expand the expression, unless a use of the macro `name` has done so."""

    @abstractmethod
    def kind(self, use: MacroUse) -> str:
        """One of the kinds that (schemeopt internal syntax-objects) lists."""

    @abstractmethod
    def transform_any(self, syntax: Syntax, keyword: Identifier, use: MacroUse) -> Syntax:
        """Rewrite `syntax`: a form that starts with `keyword`, that alone, or an assignment."""

    def transform(self, form: Form, use: MacroUse) -> Syntax:
        keyword = form.items[0]
        assert type(keyword) is Identifier
        return self.transform_any(form, keyword, use)


@final
class Macro(Keyword):
    """A keyword that the program defined, in `scope`. `eval` makes it anew from `source`."""

    def __init__(
        self, name: Identifier, scope: Scope, source: Syntax, transformer: Transformer
    ) -> None:
        super().__init__(name.name)
        self.is_shipped = name.position.library
        self.scope = scope
        self.source = source
        self.transformer = transformer


class MacroUse:
    """One use of a macro: `form`, in `environment`.

    `rename` and `matches_literal` are the two operations of Clinger's explicit renaming.
    """

    def __init__(self, macro: Macro, form: Form, environment: Environment, budget: Budget) -> None:
        self.macro = macro
        self.position = form.position
        # Messages name `match`, which the user wrote, and not the helpers that it expands into.
        keyword = form.items[0]
        self._shown_name = macro.name
        if macro.is_shipped and type(keyword) is Identifier and type(keyword.key) is Alias:
            self._shown_name = keyword.key.macro
        self.spend = budget.spend
        self.environment = environment
        self._renamed: dict[Key, Identifier] = {}

    def rename(self, name: Identifier) -> Identifier:
        """The identifier that stands for `name`, from the macro's definition, in this use."""
        renamed = self._renamed.get(name.key)
        if renamed is None:
            key = name.key
            # Macros that define macros make chains of aliases, and a lookup follows the chain.
            while isinstance(key, Alias):
                self.spend(2 * PART_WORK)
                key = key.original
            alias = Alias(name.key, self.macro.scope, self._shown_name, self._renamed)
            renamed = self._renamed[name.key] = Identifier(name.name, alias, self.position)
        return renamed

    def from_scope(self, scope: Scope) -> MacroUse:
        """This use, for renaming identifiers that are written in `scope`."""
        other = copy(self)
        other.macro = copy(self.macro)
        other.macro.scope, other._renamed = scope, {}
        return other

    def matches_literal(self, given: Identifier, literal: Identifier) -> bool:
        """Does `given` mean at the use what `literal` means at the macro's definition?

        Two unbound identifiers match if they are spelled alike.
        """
        home, depth = self.macro.scope
        binding = self.environment.lookup(given.key)
        wanted = home.lookup(literal.key, depth)
        if binding is None and wanted is not None and given.name == literal.name:
            binding = self.environment.lookup_implicit(given.key)
        return binding is wanted and (binding is not None or given.name == literal.name)
