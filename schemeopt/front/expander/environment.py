"""What identifiers mean."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, final

from schemeopt.core.ir import Expr, Variable
from schemeopt.front.reader.syntax import Form, Identifier, Key, Syntax
from schemeopt.primitives.row import Primitive

if TYPE_CHECKING:
    from schemeopt.front.expander.body import Body
    from schemeopt.front.expander.expander import Expander
    from schemeopt.front.expander.syntax_rules import Macro


@final
@dataclass(slots=True, eq=False)
class Keyword:
    """A special form. It has one of the three functions; auxiliary syntax like `else` has none."""

    name: str
    usage: str = ""
    expand: Callable[[Expander, Form], Expr] | None = None
    define: Callable[[Body, Form], None] | None = None
    # Gives the forms that stand in this one's place, be they definitions or expressions.
    splice: Callable[[Expander, Form], list[Syntax]] | None = None


Binding: TypeAlias = "Variable | Primitive | Keyword | Macro"


class Scope(NamedTuple):
    """Where a macro was defined: it sees the local bindings of `environment` down to `depth`."""

    environment: Environment
    depth: int


class Environment:
    """The names of one program or library.

    Expansion is depth first, so the scopes that are open form one chain, and it includes the scope
    of every macro that can still be used. Each key therefore has just a stack of local bindings,
    and looking one up does not get slower as scopes nest.
    """

    def __init__(self) -> None:
        self.imports: dict[Key, Binding] = {}
        self.definitions: dict[Key, Binding] = {}
        self._locals: dict[Key, list[tuple[int, Binding]]] = {}
        self._open_scopes: list[list[Key]] = []

    def here(self) -> Scope:
        return Scope(self, len(self._open_scopes))

    @contextmanager
    def scope(self) -> Iterator[None]:
        self._open_scopes.append([])
        yield
        for key in self._open_scopes.pop():
            stack = self._locals[key]
            stack.pop()
            if not stack:
                del self._locals[key]

    def bind(self, key: Key, binding: Binding) -> None:
        """In the innermost scope."""
        if self._open_scopes:
            self._open_scopes[-1].append(key)
            self._locals.setdefault(key, []).append((len(self._open_scopes), binding))
        else:
            self.definitions[key] = binding

    def lookup(self, key: Key, depth: int = sys.maxsize) -> Binding | None:
        if key in self._locals:
            for level, local in reversed(self._locals[key]):
                if level <= depth:
                    return local
        binding = self.definitions.get(key) or self.imports.get(key)
        if binding is not None or isinstance(key, str):
            return binding
        environment, depth = key.scope
        return environment.lookup(key.original, depth)

    def is_imported(self, key: Key, depth: int = sys.maxsize) -> bool:
        """Does the code that wrote this name get it from another library?"""
        if key in self.definitions or any(level <= depth for level, _ in self._locals.get(key, ())):
            return False
        if isinstance(key, str):
            return True
        environment, depth = key.scope
        return environment.is_imported(key.original, depth)

    def is_keyword(self, syntax: Syntax, name: str) -> bool:
        """Is this `else`, `=>` or the like? They also work when they were not imported."""
        if type(syntax) is not Identifier:
            return False
        binding = self.lookup(syntax.key)
        if binding is None:
            return syntax.name == name
        return type(binding) is Keyword and binding.name == name

    def visible_names(self) -> list[str]:
        keys = [*self._locals, *self.definitions, *self.imports]
        return [key for key in keys if isinstance(key, str)]
