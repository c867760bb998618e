"""One use of a macro: the state that its patterns and templates share."""

from __future__ import annotations

from typing import Any

from schemeopt.base.source import Position
from schemeopt.front.expander.budget import PART_WORK, Budget
from schemeopt.front.expander.environment import Environment, Scope
from schemeopt.front.reader.syntax import Alias, Identifier, Key


class MacroUse:
    def __init__(
        self, macro: str, scope: Scope, position: Position, environment: Environment, budget: Budget
    ) -> None:
        self.macro = macro
        # Where the macro was defined.
        self.scope = scope
        # All that the use introduces takes its position.
        self.position = position
        self.environment = environment
        self.spend = budget.spend
        # What each pattern variable matched: syntax, in one list for each of its ellipses.
        self.slots: list[Any] = []
        self._renamed: dict[Key, Identifier] = {}

    def rename(self, name: Identifier) -> Identifier:
        renamed = self._renamed.get(name.key)
        if renamed is None:
            key = name.key
            # Macros that define macros rename a name again, and each time its lookup gets longer.
            while isinstance(key, Alias):
                self.spend(2 * PART_WORK)
                key = key.original
            alias = Alias(name.key, self.scope, self.macro)
            renamed = self._renamed[name.key] = Identifier(name.name, alias, self.position)
        return renamed
