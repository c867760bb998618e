"""The libraries (schemeopt internal ...), which define primitives in Scheme."""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.base.options import Build
from schemeopt.core.ir import Definition, Variable
from schemeopt.front.libraries.files import Files
from schemeopt.front.libraries.loader import Libraries
from schemeopt.primitives.row import Primitive


class InternalLibraries:
    """The `Implementations` that core/link.py asks for.

    A primitive's row names its library, which exports the definition of `map` as `$map`.
    """

    def __init__(self, build: Build) -> None:
        self._libraries = Libraries(Files(build, ()))

    def variable_of(self, row: Primitive) -> Variable:
        assert row.library is not None
        library = self._libraries.load_shipped(("schemeopt", "internal", row.library))
        defined = library.exports.get(f"${row.name}")
        assert type(defined) is Variable, f"the library {row.library} must define ${row.name}"
        return defined

    def loaded(self) -> Sequence[Sequence[Definition]]:
        return [library.definitions for library in self._libraries.loaded]
