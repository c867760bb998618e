"""Finding, expanding and ordering the libraries of one program.

A library is either the user's, or one of three kinds that ship with the compiler:

- (schemeopt primitives) and (schemeopt syntax) are built in: they are tables in Python.
- The public libraries are ordinary files. The user's own file may replace one, unless it is
  R7RS-small's or is named (schemeopt ...).
- The libraries (schemeopt internal ...) are hidden from the user. Some hold what several public
  libraries share. The others define primitives, and only the linker loads those, so that a program
  has one copy of their variables.

A shipped library may also declare (re-export library ...), to export all the names of others. A
program with no `import` then loads only the one that has the name it uses.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from schemeopt.base.source import CompileError
from schemeopt.front.expander.body import statements
from schemeopt.front.expander.environment import Binding, Environment
from schemeopt.front.expander.expander import Expander
from schemeopt.front.expander.faults import fault
from schemeopt.front.expander.features import select_clause
from schemeopt.front.expander.forms import KEYWORDS
from schemeopt.front.expander.recovery import Abandoned, Advice, FaultLog, spellings
from schemeopt.front.libraries import stored
from schemeopt.front.libraries.catalog import (
    BASIC_LIBRARIES,
    IMPLICIT_LIBRARIES,
    STANDARD_LIBRARIES,
    file_name,
    is_internal,
    is_shipped,
)
from schemeopt.front.libraries.files import Files, searched
from schemeopt.front.libraries.imports import import_into
from schemeopt.front.libraries.library import (
    Exports,
    Index,
    Library,
    LibraryName,
    parse_library_name,
    show_library_name,
)
from schemeopt.front.reader.syntax import Form, Identifier, Key, Syntax, head_name, list_of, show
from schemeopt.primitives import PRIMITIVES

if TYPE_CHECKING:
    from schemeopt.front.expander.procedural.stage import Stage

BUILT_IN: dict[LibraryName, Exports] = {
    ("schemeopt", "primitives"): {**PRIMITIVES, "void": PRIMITIVES["%void"]},
    ("schemeopt", "syntax"): KEYWORDS,
}


def _may_import_shipped(name: LibraryName, importer: Syntax) -> bool:
    return is_shipped(name) and (importer.position.library or not is_internal(name))


class Libraries:
    """Loads each library once, on demand. It is also the expander's `Loader`."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.build = files.build
        self.faults = FaultLog()
        # The import sets that each program or library has written, for hints.
        self.import_sets: dict[Environment, list[Syntax]] = {}
        # Each library comes after those that it imports, so their code can run in this order.
        self.loaded: list[Library] = []
        self.user_libraries: dict[LibraryName, Library] = {}
        self._shipped_libraries: dict[LibraryName, Library] = {}
        # The user's `define-library` forms that have been read, whether or not they are loaded.
        self._declared: dict[LibraryName, Form] = {}
        # The libraries being expanded, each imported by the one before.
        self._loading: list[Library] = []
        self._abandoned: set[LibraryName] = set()
        self._indexes: dict[LibraryName, Index] = {}
        self._advice: dict[tuple[str, Environment], Advice] = {}

    @cached_property
    def stage(self) -> Stage:
        from schemeopt.front.expander.procedural.stage import Stage

        return Stage(self.files.build, lambda: [library.definitions for library in self.loaded])

    def forget(self, names: Iterable[LibraryName]) -> None:
        """Let these libraries of the user's be read again, and also those that failed to load."""
        for name in list(names):
            self.user_libraries.pop(name, None)
        self._abandoned.clear()
        self._declared = {
            name: form for name, form in self._declared.items() if name in self.user_libraries
        }

    def declare(self, form: Form) -> LibraryName:
        """Make a `define-library` in the program's own file available for import."""
        name = _declared_name(form)
        if self._declared.setdefault(name, form) is not form:
            raise fault(form, f"the library {show_library_name(name)} is defined twice")
        return name

    def exists(self, syntax: Syntax) -> bool:
        name = parse_library_name(syntax)
        if name in BUILT_IN or _may_import_shipped(name, syntax):
            return True
        return not syntax.position.library and self.is_replaced(name)

    def is_replaced(self, name: LibraryName) -> bool:
        """Does the user have a library of this name?"""
        return name in self._declared or self._find_user_file(name) is not None

    def include(self, form: Form, fold_case: bool) -> list[Syntax]:
        return self.files.include(form, fold_case)

    def import_all(self, environment: Environment, imports: Sequence[Form]) -> None:
        """Carry out `import` forms. If one fails, the code is abandoned: it would lack names."""
        complete = True
        for import_set in [item for form in imports for item in form.items[1:]]:
            self.import_sets.setdefault(environment, []).append(import_set)
            try:
                import_into(environment, import_set, self.exports_of)
            except CompileError as error:
                self.faults.add(error)
                complete = False
            except Abandoned:
                complete = False
        if not complete:
            raise Abandoned

    def import_implicitly(self, environment: Environment) -> None:
        """Give `environment` the names that a program with no `import` sees. Its imports stay."""
        imports: dict[Key, Binding] = {}
        for name in BASIC_LIBRARIES:
            imports.update(self.load_shipped(name).exports.items())
        # With these, only the names of `eval` and its kin need (scheme r5rs) to be loaded.
        imports["exact->inexact"], imports["inexact->exact"] = imports["inexact"], imports["exact"]
        environment.imports = imports | environment.imports
        environment.implicit = self._implicit_binding

    def _implicit_binding(self, name: str) -> Binding | None:
        library = self.implicit_index.get(name)
        return self.load_shipped(library).exports[name] if library else None

    @cached_property
    def implicit_index(self) -> Index:
        def merge() -> Index:
            indexes = [self.index(library) for library in reversed(IMPLICIT_LIBRARIES)]
            return {name: library for index in indexes for name, library in index.items()}

        # No library has the empty name.
        return stored.index((), merge)

    def index(self, name: LibraryName) -> Index:
        """The names that a shipped library exports, found without expanding or loading it."""
        if name not in self._indexes:
            self._indexes[name] = stored.index(name, lambda: self._read_index(name))
        return self._indexes[name]

    def _read_index(self, name: LibraryName) -> Index:
        index = {}
        for declaration in self.flatten(self._read_shipped(name).items[2:]):
            for item in (list_of(declaration) or [])[1:]:
                if head_name(declaration) == "export":
                    index[_parse_export(item)[1].name] = name
                elif head_name(declaration) == "re-export":
                    index.update(self.index(parse_library_name(item)))
        return index

    def exports_of(self, syntax: Syntax) -> Exports:
        """The exports of the library that `syntax` names, which is loaded if need be."""
        try:
            name = parse_library_name(syntax)
        except CompileError as error:
            from schemeopt.front.libraries.other_systems import advise_on_library

            error.notes = [*error.notes, *advise_on_library(tuple(spellings([syntax])))]
            raise
        if name in BUILT_IN:
            return BUILT_IN[name]
        # What ships with the compiler is never affected by the user's files.
        if not syntax.position.library and (library := self._load_user_library(name, syntax)):
            return library.exports
        if _may_import_shipped(name, syntax):
            if self._loading:
                self._loading[-1].needs.append(name)
            return self.load_shipped(name).exports
        from schemeopt.front.libraries.hints import advise_on_missing_library

        place = f"{searched(self.files.folders)} for {file_name(name)}; -I adds a folder"
        cause = f"cannot find the library {show_library_name(name)}"
        raise fault(syntax, cause, *advise_on_missing_library(name, place))

    def load_shipped(self, name: LibraryName) -> Library:
        if name not in self._shipped_libraries:
            library = stored.fetch(name, self.load_shipped)
            if library is None:
                # A fault here is the compiler's own. Raise it at once, so that nothing is stored.
                log, self.faults = self.faults, FaultLog()
                try:
                    library = self._expand(name, self._read_shipped(name))
                finally:
                    self.faults = log
                stored.store(library, self._shipped_libraries.values())
            self._shipped_libraries[name] = library
            self.loaded.append(library)
        return self._shipped_libraries[name]

    def _read_shipped(self, name: LibraryName) -> Form:
        [form] = self.files.read_shipped(file_name(name))
        assert type(form) is Form
        return form

    def environments(self) -> list[Environment]:
        return [library.environment for library in self.loaded]

    def advise(self, name: str, home: Environment) -> Advice:
        from schemeopt.front.libraries.hints import advise

        if self._loading and self._loading[-1].name not in self._declared:
            # A shipped library is at fault, and the search might load it again.
            return Advice([])
        # A build reports a name only once, so there is no need to search for it again.
        if not (self.faults.collecting and (name, home) in self._advice):
            self._advice[name, home] = advise(name, home, self)
        return self._advice[name, home]

    def _find_user_file(self, name: LibraryName) -> Path | None:
        if name in STANDARD_LIBRARIES or name[0] == "schemeopt" or "\0" in "".join(name):
            return None
        return self.files.find(file_name(name), self.files.folders)

    def _load_user_library(self, name: LibraryName, syntax: Syntax) -> Library | None:
        """The user's library of this name, from a form already read or its file; or None."""
        if name in self.user_libraries:
            return self.user_libraries[name]
        if name in self._abandoned:
            raise Abandoned
        if name in (loading := [library.name for library in self._loading]):
            cycle = [*loading[loading.index(name) :], name]
            note = " imports ".join([show_library_name(part) for part in cycle])
            raise fault(syntax, f"the library {show_library_name(name)} imports itself", note)
        form = self._declared.get(name) or self._read_user_file(name, syntax)
        if form is None:
            return None
        try:
            self.user_libraries[name] = self._expand(name, form)
        except Abandoned:
            self._abandoned.add(name)
            raise
        self.loaded.append(self.user_libraries[name])
        return self.user_libraries[name]

    def _read_user_file(self, name: LibraryName, syntax: Syntax) -> Form | None:
        """The form that defines `name` in its file. Any others there are declared too."""
        path = self._find_user_file(name)
        if path is None:
            return None
        for form in self.flatten(self.files.read(path, syntax.position)):
            if head_name(form) != "define-library":
                from schemeopt.front.libraries.other_systems import advise_on_name

                advice = advise_on_name(head_name(form) or "")
                cause = "a library's file may hold only `define-library` forms"
                raise fault(form, cause, *(advice.notes if advice else ()))
            assert type(form) is Form
            self._declared.setdefault(_declared_name(form), form)
        if name not in self._declared:
            raise fault(syntax, f"{path} does not define the library {show_library_name(name)}")
        return self._declared[name]

    def flatten(self, declarations: list[Syntax]) -> list[Syntax]:
        """Replace each `cond-expand` and `include-library-declarations` by what it stands for."""
        result = []
        pending = declarations[::-1]
        while pending:
            form = pending.pop()
            if type(form) is Form and head_name(form) == "cond-expand":
                pending += reversed(select_clause(form, self.exists))
            elif type(form) is Form and head_name(form) == "include-library-declarations":
                pending += reversed(self.files.include(form))
            else:
                result.append(form)
        return result

    def _expand(self, name: LibraryName, form: Form) -> Library:
        library = Library(name)
        self._loading.append(library)
        try:
            self._fill(library, form)
        finally:
            self._loading.pop()
        return library

    def _fill(self, library: Library, form: Form) -> None:
        """Expand a `define-library` form into `library`.

        Its declarations may come in any order. So all the imports are carried out first, then all
        the code is expanded as one top level, and last the exports are looked up in the result.
        """
        imports: list[Form] = []
        exports: list[Syntax] = []
        code: list[Syntax] = []
        for declaration in self.flatten(form.items[2:]):
            match head_name(declaration), declaration:
                case "export", Form(items):
                    exports += items[1:]
                case "import", Form() as import_:
                    imports.append(import_)
                case "re-export", Form(items) if declaration.position.library:
                    for other in items[1:]:
                        for name, binding in self.exports_of(other).items():
                            _add_export(library, name, binding, other)
                case "begin", Form(items):
                    code += items[1:]
                case ("include" | "include-ci") as kind, Form() as include:
                    code += self.files.include(include, fold_case=kind == "include-ci")
                case _:
                    cause = "expected `export`, `import`, `begin`, `include` or `cond-expand`"
                    raise fault(declaration, cause, "a library's code goes inside (begin ...)")
        self.import_all(library.environment, imports)
        expander = Expander(library.environment, self)
        definitions, expressions = expander.top_level(code)
        library.definitions = definitions + statements(expressions)
        complete = True
        for specification in exports:
            try:
                _export(library, specification, expander)
            except CompileError as error:
                self.faults.add(error)
                complete = False
        if not complete:
            raise Abandoned


def _export(library: Library, specification: Syntax, expander: Expander) -> None:
    internal, external = _parse_export(specification)
    _add_export(library, external.name, expander.resolve(internal), external)


def _add_export(library: Library, name: str, binding: Binding, written: Syntax) -> None:
    if library.exports.setdefault(name, binding) is not binding:
        raise fault(written, f"`{name}` is exported twice, with two meanings")


def _declared_name(form: Form) -> LibraryName:
    if len(form.items) < 2:
        usage = "expected (define-library (name ...) declaration ...)"
        raise fault(form, "malformed `define-library`", usage)
    return parse_library_name(form.items[1])


def _parse_export(specification: Syntax) -> tuple[Identifier, Identifier]:
    """The name inside the library, and the name under which it is exported."""
    if type(specification) is Identifier:
        return specification, specification
    match list_of(specification):
        case [Identifier("rename"), Identifier() as internal, Identifier() as external]:
            return internal, external
    note = "expected a name or (rename internal external)"
    raise fault(specification, f"cannot export {show(specification)}", note)
