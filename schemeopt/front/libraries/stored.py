"""Keep the expanded forms of the compiler's own libraries in the cache.

Bindings compare by identity, so a stored library holds only its own. For another library's it
holds that library's name and an index.
"""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from schemeopt.base import cache, files
from schemeopt.front.expander.environment import BuiltInKeyword
from schemeopt.front.expander.forms import KEYWORDS
from schemeopt.front.libraries.library import Library, LibraryName


def _key(name: LibraryName) -> str:
    return cache.key("library", files.fingerprint(), *name)


def _identities(library: Library) -> list[object]:
    """All of `library` that another can refer to."""
    definitions = library.environment.definitions
    aliases = [key for key in definitions if not isinstance(key, str)]
    return [library.environment, *aliases, *definitions.values()]


def store(library: Library, others: Iterable[Library]) -> None:
    foreign = {
        id(part): (other.name, index)
        for other in others
        for index, part in enumerate(_identities(other))
    }

    class Pickler(pickle.Pickler):
        def persistent_id(self, part: Any) -> object:
            return part.name if isinstance(part, BuiltInKeyword) else foreign.get(id(part))

    output = io.BytesIO()
    Pickler(output, pickle.HIGHEST_PROTOCOL).dump(library)
    # Without a cache, expanding is only slower.
    with suppress(files.BuildError):
        cache.write(_key(library.name), output.getvalue())


def fetch(name: LibraryName, load_other: Callable[[LibraryName], Library]) -> Library | None:
    content = cache.read(_key(name))
    if content is None:
        return None
    identities: dict[LibraryName, list[object]] = {}

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, reference: Any) -> object:
            if isinstance(reference, str):
                return KEYWORDS[reference]
            other, index = reference
            if other not in identities:
                identities[other] = _identities(load_other(other))
            return identities[other][index]

    library: Library = Unpickler(io.BytesIO(content)).load()
    return library
