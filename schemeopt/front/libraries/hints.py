"""What to tell the user about a name or a library that cannot be found.

Only a failing build imports this module. It may load further libraries, which is then harmless.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Protocol

from schemeopt.base.notation import write_datum
from schemeopt.front.expander.environment import Binding, Environment, Keyword
from schemeopt.front.expander.faults import nearest
from schemeopt.front.expander.features import SRFI_NUMBERS
from schemeopt.front.expander.recovery import Advice, Unbound
from schemeopt.front.libraries import other_systems
from schemeopt.front.libraries.catalog import BASIC_LIBRARIES, IMPLICIT_LIBRARIES, public_libraries
from schemeopt.front.libraries.library import Index, Library, LibraryName, show_library_name
from schemeopt.front.reader.syntax import Syntax, to_datum


class Shelf(Protocol):
    """The libraries that a build can reach."""

    user_libraries: dict[LibraryName, Library]

    def load_shipped(self, name: LibraryName) -> Library: ...

    def index(self, name: LibraryName) -> Index: ...

    def is_replaced(self, name: LibraryName) -> bool: ...


def advise(name: str, home: Environment, shelf: Shelf) -> Advice:
    """The best guess at an unbound name: a missing import, another system's name, or a slip."""
    if name in ("import", "define-library"):
        return Advice([f"`{name}` belongs at the top level of a file"], None, True)
    if library := _exporter(name, home, shelf):
        note = f"it is exported by {show_library_name(library.name)}"
        return Advice([note], name, isinstance(library.exports[name], Keyword))
    for library in shelf.user_libraries.values():
        if binding := library.environment.definitions.get(name):
            note = f"{show_library_name(library.name)} defines it, but does not export it"
            return Advice([note], None, isinstance(binding, Keyword))
    if advice := other_systems.advise_on_name(name):
        return advice
    # A program's own names and R7RS's are likelier to be meant than the many implicit ones.
    implicit = list(_implicit_names(shelf)) if home.implicit else []
    if near := nearest(name, home.visible_names()) or nearest(name, implicit):
        is_syntax = isinstance(home.lookup(near) or home.lookup_implicit(near), Keyword)
        return Advice([f"did you mean `{near}`?"], near, is_syntax or None)
    return Advice([])


def _implicit_names(shelf: Shelf) -> dict[str, LibraryName]:
    libraries = reversed(IMPLICIT_LIBRARIES)
    return {name: library for library in libraries for name in shelf.index(library)}


def _exporter(name: str, home: Environment, shelf: Shelf) -> Library | None:
    """The library from which `home` had best import `name`."""
    for library in shelf.user_libraries.values():
        if name in library.exports and library.environment is not home:
            return library
    return _shipped_exporter(name, shelf)


def _shipped_exporter(name: str, shelf: Shelf, *preferred: LibraryName) -> Library | None:
    common_srfis = [other for other in IMPLICIT_LIBRARIES if other[0] == "srfi"]
    srfis = [("srfi", str(number)) for number in SRFI_NUMBERS]
    order = [*preferred, *BASIC_LIBRARIES, *common_srfis, *IMPLICIT_LIBRARIES, *srfis]
    for other in *order, *public_libraries():
        if name in shelf.index(other) and not shelf.is_replaced(other):
            return shelf.load_shipped(other)
    return None


def add_import_line(
    faults: Sequence[Unbound], written: Sequence[Syntax], mentioned: Iterable[str], shelf: Shelf
) -> None:
    """Give the faults of one program or library an `import` that mends all that an import can.

    It starts with the import sets that are `written` already. A program that has none loses its
    implicit libraries by gaining one, so the line then covers the names `mentioned` in it too.
    """
    home = faults[0].home
    missing = [
        (fault, name, library)
        for fault in faults
        if (name := fault.advice.meant) and not (home.lookup(name) or home.lookup_implicit(name))
        if (library := _exporter(name, home, shelf))
    ]
    if not missing:
        return
    wanted: dict[str, Library] = {}
    if home.implicit:
        implicit = _implicit_names(shelf) | {str(key): BASIC_LIBRARIES[0] for key in home.imports}
        for name in "define", *mentioned:
            is_used = name in implicit and (name in home.imports or name not in home.definitions)
            if is_used and (library := _shipped_exporter(name, shelf, implicit[name])):
                wanted[name] = library
    wanted.update({name: library for _, name, library in missing})
    bound = {} if home.implicit else {str(key): value for key, value in home.imports.items()}
    sets = [write_datum(to_datum(import_set)) for import_set in written]
    line = " ".join(["import", *sets, *_import_sets(wanted, bound)])
    for fault, _, _ in missing:
        fault.notes = [*fault.notes, f"use ({line})"]


def _import_sets(wanted: dict[str, Library], bound: dict[str, Binding]) -> list[str]:
    """Import sets that add each `wanted` name, from its library, to the names already `bound`.

    A library is taken whole, unless it would give some name a second meaning.
    """
    bound = bound | {name: library.exports[name] for name, library in wanted.items()}
    sets = []
    for library in dict.fromkeys(wanted.values()):
        shown = show_library_name(library.name)
        if all(bound.get(name, value) is value for name, value in library.exports.items()):
            bound.update(library.exports)
            sets.append(shown)
        else:
            names = [name for name, source in wanted.items() if source is library]
            sets.append(f"(only {shown} {' '.join(names)})")
    return sets


def advise_on_missing_library(name: LibraryName, searched: str) -> list[str]:
    """Notes on a library that was not found. `searched` says where it was looked for."""
    if notes := other_systems.advise_on_library(name):
        return notes
    if name[0] == "srfi":
        numbers = ", ".join([str(number) for number in SRFI_NUMBERS])
        return [f"the SRFIs that come with schemeopt are {numbers}", searched]
    shipped = [show_library_name(other) for other in public_libraries()]
    near = nearest(show_library_name(name), shipped)
    notes = [f"did you mean `{near}`?"] if near else []
    return notes if name[0] == "scheme" else [*notes, searched]
