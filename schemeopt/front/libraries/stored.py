"""Keep the libraries that ship with the compiler in the cache, expanded and pickled.

A stored library equals a freshly expanded one for two reasons.

Its expansion depends only on the compiler's own files and on the platform's features, which are
both in the key: it reads none of the user's files and no option.

Bindings compare by identity, and unpickling makes new objects. So a pickle holds only what the
library itself made, and refers to the rest: to a primitive or a built-in keyword by its name, and
to a part of another library by that library's name and an index into `_identities`. Fetching
first loads all that the library imports, as expanding does, since a library may be imported just
for its effects.
"""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from schemeopt.base import cache, files
from schemeopt.base.fingerprint import fingerprint
from schemeopt.front.expander.environment import BuiltInKeyword
from schemeopt.front.expander.features import FEATURES
from schemeopt.front.expander.forms import KEYWORDS
from schemeopt.front.libraries.library import Index, Library, LibraryName
from schemeopt.primitives import PRIMITIVES
from schemeopt.primitives.row import Primitive

_BUILT_IN = {**PRIMITIVES, **KEYWORDS}
assert len(_BUILT_IN) == len(PRIMITIVES) + len(KEYWORDS), "a keyword has a primitive's name"


def _key(name: LibraryName, kind: str = "library") -> str:
    return cache.key(kind, fingerprint(), " ".join(FEATURES), *name)


def _write(key: str, content: bytes) -> None:
    # Without a cache, expanding is only slower.
    with suppress(files.BuildError):
        cache.write(key, content)


def index(name: LibraryName, make: Callable[[], Index]) -> Index:
    """The stored index of a library's exports, which is made if need be."""
    if (content := cache.read(_key(name, "index"))) is not None:
        stored: Index = pickle.loads(content)
        return stored
    made = make()
    _write(_key(name, "index"), pickle.dumps(made))
    return made


def _identities(library: Library) -> list[object]:
    """The objects of `library` that another library can refer to, and whose identity matters.

    Dictionaries keep their order when pickled, so a fetched library gives the same indexes.
    """
    definitions = library.environment.definitions
    aliases = [key for key in definitions if not isinstance(key, str)]
    return [library.environment, *aliases, *definitions.values()]


def store(library: Library, others: Iterable[Library]) -> None:
    """Pickle `library` into the cache. `others` must include every library that it refers to."""
    foreign = {
        id(part): (other.name, number)
        for other in others
        for number, part in enumerate(_identities(other))
    }

    imports = library.environment.imports
    has_primitives = all(imports.get(name) is row for name, row in PRIMITIVES.items())

    class Pickler(pickle.Pickler):
        def persistent_id(self, part: Any) -> object:
            if isinstance(part, Primitive | BuiltInKeyword):
                return part.name
            # Most libraries import every primitive. Only what they import besides is listed.
            if part is imports and has_primitives:
                return {name: bound for name, bound in imports.items() if name not in PRIMITIVES}
            return foreign.get(id(part))

    output = io.BytesIO()
    pickle.dump(library.needs, output)
    Pickler(output, pickle.HIGHEST_PROTOCOL).dump(library)
    _write(_key(library.name), output.getvalue())


def fetch(name: LibraryName, load_other: Callable[[LibraryName], Library]) -> Library | None:
    """The stored library, or None. `load_other` gives this build's one copy of another library."""
    content = cache.read(_key(name))
    if content is None:
        return None
    stream = io.BytesIO(content)
    for needed in pickle.load(stream):
        load_other(needed)
    identities: dict[LibraryName, list[object]] = {}

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, reference: Any) -> object:
            if isinstance(reference, str):
                return _BUILT_IN[reference]
            if isinstance(reference, dict):
                return PRIMITIVES | reference
            other, number = reference
            if other not in identities:
                identities[other] = _identities(load_other(other))
            return identities[other][number]

    library: Library = Unpickler(stream).load()
    return library
