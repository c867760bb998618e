"""Syntax on its way to a transformer and back, and the hooks that the transformer calls.

Syntax travels as values that the embedding converts by itself. A `number` is an index into the
table of all the syntax that transformers have seen, so positions and keys never leave Python:

    [number, tail, item, ...]    a list. `tail` is [] if it is proper, and `number` -1 if it is new
    (IDENTIFIER, name, number)   an identifier; or just its name, for the kinds that take symbols
    (VECTOR, [item, ...])
    (TEXT, text)                 a constant that Python has no type for, as `write` prints it
    any other constant           itself

runtime/lib/schemeopt/internal/interpreter/transformers.scm is the other end.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import schemeopt
from schemeopt.base.datum import UNSPECIFIED, String
from schemeopt.base.notation import write_datum
from schemeopt.base.source import CompileError, Position
from schemeopt.front.expander.environment import Alias, Environment, Scope
from schemeopt.front.expander.macros import MacroUse
from schemeopt.front.reader.parser import read
from schemeopt.front.reader.syntax import (
    Form,
    Identifier,
    Key,
    Literal,
    Reference,
    Syntax,
    VectorForm,
    make_form,
    show,
    to_datum,
)

IDENTIFIER, VECTOR, TEXT = range(3)
# What a macro's budget pays for each part that is sent or received.
_PART_WORK = 4


class Exchange:
    """The traffic of one use of a macro. `keyword` is the macro's name as the use writes it."""

    def __init__(
        self,
        table: list[Syntax],
        templates: Sequence[tuple[Identifier, Scope]],
        use: MacroUse,
        keyword: Identifier,
    ) -> None:
        self._table = table
        self._templates = templates
        self._use = use
        self._keyword = keyword
        # A helper's template means what it does in the helper's own library.
        self._uses: dict[Environment, MacroUse] = {use.macro.scope.environment: use}
        # The identifiers that were sent as symbols.
        self._by_name: dict[str, Identifier] = {}
        self.culprit: Syntax | None = None

    def encode(self, syntax: Syntax, as_symbols: bool) -> Any:
        """Of two identifiers that are spelled alike, only the first can travel as a symbol."""
        self._use.spend(_PART_WORK)
        match syntax:
            case Identifier(name, key):
                if as_symbols and self._by_name.setdefault(name, syntax).key == key:
                    return schemeopt.Symbol(name)
                return IDENTIFIER, schemeopt.Symbol(name), self._number(syntax)
            case Reference():
                # It may close a circle, so it travels whole, as an identifier does.
                return IDENTIFIER, schemeopt.Symbol(show(syntax)), self._number(syntax)
            case VectorForm(items):
                return VECTOR, [self.encode(item, as_symbols) for item in items]
            case Form(items, tail):
                parts = [self.encode(item, as_symbols) for item in items]
                return [self._number(syntax), self.encode(tail, as_symbols) if tail else [], *parts]
        value = to_datum(syntax)
        if isinstance(value, int | float):
            return value
        if value is UNSPECIFIED:
            return None
        return value.text if type(value) is String else (TEXT, write_datum(value))

    def _number(self, syntax: Syntax) -> int:
        self._table.append(syntax)
        return len(self._table) - 1

    def decode(self, value: Any, position: Position) -> Syntax:
        """What is new gets `position`, which is that of the nearest list from the source."""
        self._use.spend(_PART_WORK)
        match value:
            case list([number, tail, *parts]):
                return self._decode_list(number, parts, tail, position)
            case schemeopt.Symbol(name):
                return self._by_name.get(name) or self._like(self._keyword, name)
            case (int(tag), _, number) if tag == IDENTIFIER:
                return self._table[number]
            case (int(tag), parts) if tag == VECTOR:
                return VectorForm([self.decode(part, position) for part in parts], position)
            case (_, text):
                return Literal(self._read_constant(text), position)
            case str():
                return Literal(String(value), position)
            case int() | float():
                return Literal(value, position)
        return Literal(UNSPECIFIED, position)

    def _decode_list(self, number: int, parts: list[Any], tail: Any, position: Position) -> Syntax:
        original = self._table[number] if number >= 0 else None
        position = original.position if original else self._use.position
        items = [self.decode(part, position) for part in parts]
        if type(original) is Form:
            # A symbol has no position of its own. Find it again, where the list is unchanged.
            for index, (old, new) in enumerate(zip(original.items, items, strict=False)):
                if type(old) is Identifier and type(new) is Identifier and old.key == new.key:
                    items[index] = old
        return make_form(items, None if tail == [] else self.decode(tail, position), position)

    def _read_constant(self, text: str) -> Any:
        try:
            [constant] = read(text, "")
            return to_datum(constant)
        except (CompileError, ValueError):
            cause = f"the macro `{self._use.macro.name}` put {text} into the program"
            note = "code may hold only data that can be written and read back"
            raise CompileError(self._use.position, cause, [note]) from None

    # The hooks of (schemeopt internal syntax-objects). They give an identifier as its number.

    def hooks(self) -> tuple[object, ...]:
        return self._introduce, self._like_hook, self._same_key, self._same_binding, self._blame

    def _introduce(self, name: schemeopt.Symbol, token: int | bool) -> int:
        """`token` is a number in a template, True for `rename`, and False for a temporary."""
        use = self._use
        if token is False:
            key = Alias(name.name, use.macro.scope, use.macro.name, {})
            return self._number(Identifier(name.name, key, use.position))
        if token is True:
            return self._number(use.rename(Identifier(name.name, name.name, use.position)))
        written, scope = self._templates[token]
        if scope.environment not in self._uses:
            self._uses[scope.environment] = use.from_scope(scope)
        return self._number(self._uses[scope.environment].rename(written))

    def _identifier(self, value: Any) -> Identifier:
        syntax = self.decode(value, self._use.position)
        return syntax if type(syntax) is Identifier else Identifier("", "", syntax.position)

    def _like(self, context: Identifier, name: str) -> Identifier:
        return Identifier(name, self._key_like(context.key, name), self._use.position)

    def _key_like(self, context: Key, name: str) -> Key:
        """The key that `name` would have, if it had come the same way as the key `context`."""
        if type(context) is not Alias:
            return name
        original = self._key_like(context.original, name)
        if original not in context.siblings:
            alias = Alias(original, context.scope, context.macro, context.siblings)
            context.siblings[original] = Identifier(name, alias, self._use.position)
        return context.siblings[original].key

    def _like_hook(self, context: Any, name: schemeopt.Symbol) -> int:
        return self._number(self._like(self._identifier(context), name.name))

    def _same_key(self, left: Any, right: Any) -> bool:
        return self._identifier(left).key == self._identifier(right).key

    def _same_binding(self, left: Any, right: Any) -> bool:
        here = self._use.from_scope(self._use.environment.here())
        first, second = self._identifier(left), self._identifier(right)
        return here.matches_literal(first, second) or here.matches_literal(second, first)

    def _blame(self, value: Any) -> None:
        self.culprit = self.decode(value, self._use.position)
