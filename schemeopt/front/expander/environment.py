"""What identifiers mean, and how macros are kept hygienic.

Hygiene is by renaming, after Clinger and Rees, "Macros That Work". Each use of a macro gives each
identifier that it introduces a fresh key, an `Alias`. The invariant has two halves:

- A binding form binds a key, not a spelling. So a binding that a macro introduces is seen only by
  identifiers from the same use of that macro.
- An alias that nothing binds means what its original means where the macro was defined. So a
  binding between the macro's definition and its use cannot capture it.

    (define-syntax m (syntax-rules () ((_ x) (let ((t 1)) (list t x)))))
    (let ((t 2) (list 3)) (m t))  =>  (let ((t 2) (list 3)) (let' ((t' 1)) (list' t' t)))

Here t' does not capture the user's t, and list' is looked up where `m` was defined.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias, final

from schemeopt.base.datum import RecordType
from schemeopt.base.plain import plain
from schemeopt.core.ir import Expr, Variable
from schemeopt.front.reader.syntax import Identifier, Key, Syntax, UniqueKey
from schemeopt.primitives.row import Primitive


class Keyword:
    """The meaning of a name that is syntax rather than a value: a `Macro`, or else built in."""

    # What a message calls it, where a variable was expected.
    description = "syntax, and has no value"

    def __init__(self, name: str) -> None:
        self.name = name


class BuiltInKeyword(Keyword):
    """Auxiliary syntax such as `else`, or a `SpecialForm`. No two of these have the same name."""


Binding: TypeAlias = Variable | Primitive | Keyword


class Scope(NamedTuple):
    """Where a macro was defined: inside the outermost `depth` open scopes of `environment`."""

    environment: Environment
    depth: int


@final
@plain
class Alias(UniqueKey):
    """The key that one use of a macro gave to an identifier that it introduced."""

    # The identifier's key in the macro's definition. It is an alias too, if a macro wrote that.
    original: Key
    # Where the macro was defined.
    scope: Scope
    # The macro's name, for messages.
    macro: str
    # All that the same use has renamed, by original key. `datum->syntax` may add to it.
    siblings: dict[Key, Identifier]


class Environment:
    """The bindings of one program or library, at the point that its expansion has reached.

    Expansion is depth first, so the open scopes form one chain. No macro can be used outside the
    scope that defines it, so the chain includes that scope, and a depth is enough to name it. Each
    key therefore needs only a stack of local bindings, and nesting does not slow its lookup.
    """

    def __init__(self) -> None:
        self.imports: dict[Key, Binding] = {}
        self.definitions: dict[Key, Binding] = {}
        # In a program with no `import`, this finds the names that nothing else binds.
        self.implicit: Callable[[str], Binding | None] | None = None
        # For a top-level variable whose definition has not run yet, the import that it hides.
        self.hidden_imports: dict[Variable, Variable | Primitive] = {}
        # For each variable that names a record type, its description and the code for the type.
        self.record_types: dict[Variable, tuple[RecordType, Expr]] = {}
        # The local bindings of each key, innermost last, each with the depth of its scope.
        self._locals: dict[Key, list[tuple[int, Binding]]] = {}
        # The keys that each open scope binds.
        self._open_scopes: list[list[Key]] = []

    def here(self) -> Scope:
        return Scope(self, len(self._open_scopes))

    @contextmanager
    def scope(self) -> Iterator[None]:
        self._open_scopes.append([])
        try:
            yield
        finally:
            for key in self._open_scopes.pop():
                stack = self._locals[key]
                stack.pop()
                if not stack:
                    del self._locals[key]

    @contextmanager
    def back_in(self, depth: int) -> Iterator[None]:
        """Hide all but the outermost `depth` scopes for a while."""
        saved = self._locals, self._open_scopes
        self._open_scopes = self._open_scopes[:depth]
        self._locals = {
            key: [local for local in stack if local[0] <= depth]
            for key, stack in self._locals.items()
            if stack[0][0] <= depth
        }
        try:
            yield
        finally:
            self._locals, self._open_scopes = saved

    def bind(self, key: Key, binding: Binding) -> None:
        """Bind `key` in the innermost open scope, or at the top level if none is open."""
        if self._open_scopes:
            self._open_scopes[-1].append(key)
            self._locals.setdefault(key, []).append((len(self._open_scopes), binding))
        else:
            self.definitions[key] = binding

    def lookup(self, key: Key, depth: int = sys.maxsize) -> Binding | None:
        """What `key` means inside the outermost `depth` scopes; None if it is unbound."""
        if key in self._locals:
            for level, local in reversed(self._locals[key]):
                if level <= depth:
                    return local
        binding = self.definitions.get(key) or self.imports.get(key)
        if binding is not None or type(key) is not Alias:
            return binding
        environment, depth = key.scope
        return environment.lookup(key.original, depth)

    def origin(self, key: Key) -> tuple[Environment, str]:
        """The program or library whose text holds the identifier with this key, and its name."""
        home = self
        while isinstance(key, Alias):
            home, key = key.scope.environment, key.original
        assert isinstance(key, str)
        return home, key

    def lookup_implicit(self, key: Key) -> Binding | None:
        """What an implicit library gives for a key that `lookup` finds unbound.

        This is apart from `lookup` because it may load the library, and because a program must
        mean the same whether or not these libraries have a name that it defines itself.
        """
        home, name = self.origin(key)
        return home.implicit(name) if home.implicit else None

    def is_imported(self, key: Key, depth: int = sys.maxsize) -> bool:
        """Given that `key` is bound, did the code that wrote it get it from another library?"""
        if key in self.definitions or any(level <= depth for level, _ in self._locals.get(key, ())):
            return False
        if type(key) is not Alias:
            return True
        environment, depth = key.scope
        return environment.is_imported(key.original, depth)

    def is_keyword(self, syntax: Syntax, name: str) -> bool:
        """Does `syntax` mean the built-in `name`? An unbound `else`, `=>` or the like does."""
        if type(syntax) is not Identifier:
            return False
        binding = self.lookup(syntax.key)
        if binding is None:
            return syntax.name == name
        return isinstance(binding, BuiltInKeyword) and binding.name == name

    def visible_names(self) -> list[str]:
        keys = [*self._locals, *self.definitions, *self.imports]
        return [key for key in keys if isinstance(key, str)]
