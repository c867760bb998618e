"""Finding, expanding and ordering the libraries of one program.

A library is either the user's, or one of three kinds that ship with the compiler:

- (schemeopt primitives) and (schemeopt syntax) are built in: they are tables in Python.
- The public libraries are ordinary files. The user's own file may replace one, unless it is
  R7RS-small's or is named (schemeopt ...).
- The libraries (schemeopt internal ...) are hidden from the user. Some hold what several public
  libraries share. The others define primitives, and only the linker loads those, so that a program
  has one copy of their variables.
"""

from __future__ import annotations

from pathlib import Path

from schemeopt.base.files import RUNTIME, contents
from schemeopt.base.source import CompileError
from schemeopt.front.expander.body import statements
from schemeopt.front.expander.expander import Expander
from schemeopt.front.expander.faults import fault, near_name
from schemeopt.front.expander.features import SRFI_NUMBERS, select_clause
from schemeopt.front.expander.forms import KEYWORDS
from schemeopt.front.libraries import stored
from schemeopt.front.libraries.files import SHIPPED, Files, searched
from schemeopt.front.libraries.imports import import_into
from schemeopt.front.libraries.library import (
    Exports,
    Library,
    LibraryName,
    parse_library_name,
    show_library_name,
)
from schemeopt.front.reader.syntax import Form, Identifier, Syntax, head_name, list_of, show
from schemeopt.primitives import PRIMITIVES

STANDARD_LIBRARIES = [
    ("scheme", name)
    for name in (
        *("base", "case-lambda", "char", "complex", "cxr", "file", "inexact", "lazy"),
        *("process-context", "read", "time", "write", "r5rs"),
    )
]
BUILT_IN: dict[LibraryName, Exports] = {
    ("schemeopt", "primitives"): {**PRIMITIVES, "void": PRIMITIVES["%void"]},
    ("schemeopt", "syntax"): KEYWORDS,
}

_UNSUPPORTED_LIBRARIES = {("scheme", "eval"), ("scheme", "load"), ("scheme", "repl")}
_UNSUPPORTED_NAMES = {
    *("eval", "environment", "load", "interaction-environment"),
    *("scheme-report-environment", "null-environment"),
}
_NO_EVAL = "schemeopt compiles a whole program at once, so it cannot evaluate code at run time"


def _file_name(name: LibraryName) -> str:
    return "/".join(name) + ".sld"


def _is_shipped(name: LibraryName) -> bool:
    return f"{SHIPPED.name}/{_file_name(name)}" in contents(RUNTIME)


def _is_internal(name: LibraryName) -> bool:
    return name[:2] == ("schemeopt", "internal")


def _may_import_shipped(name: LibraryName, importer: Syntax) -> bool:
    return _is_shipped(name) and (importer.position.library or not _is_internal(name))


def _public_names() -> list[LibraryName]:
    """The shipped libraries that a user may import: R7RS-small's, the SRFIs, and then the rest."""
    srfis = [("srfi", str(number)) for number in SRFI_NUMBERS]
    files = [path.relative_to(SHIPPED) for path in sorted(SHIPPED.rglob("*.sld"))]
    names = [*STANDARD_LIBRARIES, *srfis, *[path.with_suffix("").parts for path in files]]
    return [name for name in dict.fromkeys(names) if not _is_internal(name)]


class Libraries:
    """Loads each library once, on demand. It is also the expander's `Loader`."""

    def __init__(self, files: Files) -> None:
        self.files = files
        # Each library comes after those that it imports, so their code can run in this order.
        self.loaded: list[Library] = []
        self._user_libraries: dict[LibraryName, Library] = {}
        self._shipped_libraries: dict[LibraryName, Library] = {}
        # The user's `define-library` forms that have been read, whether or not they are loaded.
        self._declared: dict[LibraryName, Form] = {}
        # The libraries being expanded, each imported by the one before.
        self._loading: list[LibraryName] = []

    def declare(self, form: Form) -> None:
        """Make a `define-library` in the program's own file available for import."""
        name = _declared_name(form)
        if self._declared.setdefault(name, form) is not form:
            raise fault(form, f"the library {show_library_name(name)} is defined twice")

    def exists(self, syntax: Syntax) -> bool:
        name = parse_library_name(syntax)
        if name in BUILT_IN or name in self._declared or _may_import_shipped(name, syntax):
            return True
        return self._find_user_file(name) is not None

    def include(self, form: Form, fold_case: bool) -> list[Syntax]:
        return self.files.include(form, fold_case)

    def exports_of(self, syntax: Syntax) -> Exports:
        """The exports of the library that `syntax` names, which is loaded if need be."""
        name = parse_library_name(syntax)
        if name in BUILT_IN:
            return BUILT_IN[name]
        # What ships with the compiler is never affected by the user's files.
        if not syntax.position.library and (library := self._load_user_library(name, syntax)):
            return library.exports
        if _may_import_shipped(name, syntax):
            return self.load_shipped(name).exports
        raise self._not_found(name, syntax)

    def _not_found(self, name: LibraryName, syntax: Syntax) -> CompileError:
        shown = show_library_name(name)
        if name in _UNSUPPORTED_LIBRARIES:
            return fault(syntax, f"the library {shown} is not supported", _NO_EVAL)
        shipped = [show_library_name(other) for other in _public_names()]
        if name[0] == "srfi":
            srfis = [str(number) for number in SRFI_NUMBERS]
            notes = [f"the SRFIs that come with schemeopt are {', '.join(srfis)}"]
        else:
            notes = near_name(shown, shipped)
        if name[0] != "scheme":
            notes.append(f"{searched(self.files.folders)} for {_file_name(name)}; -I adds a folder")
        return fault(syntax, f"cannot find the library {shown}", *notes)

    def load_shipped(self, name: LibraryName) -> Library:
        if name not in self._shipped_libraries:
            library = stored.fetch(name, self.load_shipped)
            if library is None:
                [form] = self.files.read_shipped(_file_name(name))
                assert type(form) is Form
                library = self._expand(name, form)
                stored.store(library, self._shipped_libraries.values())
            self._shipped_libraries[name] = library
            self.loaded.append(library)
        return self._shipped_libraries[name]

    def missing_import(self, name: str) -> list[str]:
        """A note that says which library has the unbound `name`, or why none can; or no note.

        It loads the shipped libraries to search them. That is harmless, since the build is failing.
        """
        if name in _UNSUPPORTED_NAMES:
            return [_NO_EVAL]
        if name in ("import", "define-library"):
            return [f"`{name}` belongs at the top level of a file"]
        for library in self.loaded:
            if name in library.exports and library.name in self._user_libraries:
                return [f"it is exported by {show_library_name(library.name)}"]
        for other in _public_names():
            if not self._loading_shipped() and name in self.load_shipped(other).exports:
                return [f"it is exported by {show_library_name(other)}: import that library"]
        for library in self._user_libraries.values():
            if name in library.environment.definitions:
                return [f"{show_library_name(library.name)} defines it, but does not export it"]
        return []

    def _loading_shipped(self) -> bool:
        return bool(self._loading) and _is_shipped(self._loading[-1])

    def _find_user_file(self, name: LibraryName) -> Path | None:
        if name in STANDARD_LIBRARIES or name[0] == "schemeopt" or "\0" in "".join(name):
            return None
        return self.files.find(_file_name(name), self.files.folders)

    def _load_user_library(self, name: LibraryName, syntax: Syntax) -> Library | None:
        """The user's library of this name, from a form already read or its file; or None."""
        if name in self._user_libraries:
            return self._user_libraries[name]
        if name in self._loading:
            cycle = [*self._loading[self._loading.index(name) :], name]
            note = " imports ".join([show_library_name(part) for part in cycle])
            raise fault(syntax, f"the library {show_library_name(name)} imports itself", note)
        form = self._declared.get(name) or self._read_user_file(name, syntax)
        if form is None:
            return None
        self._user_libraries[name] = self._expand(name, form)
        self.loaded.append(self._user_libraries[name])
        return self._user_libraries[name]

    def _read_user_file(self, name: LibraryName, syntax: Syntax) -> Form | None:
        """The form that defines `name` in its file. Any others there are declared too."""
        path = self._find_user_file(name)
        if path is None:
            return None
        for form in self.flatten(self.files.read(path, syntax.position)):
            if head_name(form) != "define-library":
                raise fault(form, "a library's file may hold only `define-library` forms")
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
        """Expand a `define-library` form.

        Its declarations may come in any order. So all the imports are carried out first, then all
        the code is expanded as one top level, and last the exports are looked up in the result.
        """
        library = Library(name)
        self._loading.append(name)
        exports: list[Syntax] = []
        code: list[Syntax] = []
        for declaration in self.flatten(form.items[2:]):
            match head_name(declaration), declaration:
                case "export", Form(items):
                    exports += items[1:]
                case "import", Form() as imports:
                    import_into(library.environment, imports, self.exports_of)
                case "begin", Form(items):
                    code += items[1:]
                case ("include" | "include-ci") as kind, Form() as include:
                    code += self.files.include(include, fold_case=kind == "include-ci")
                case _:
                    cause = "expected `export`, `import`, `begin`, `include` or `cond-expand`"
                    raise fault(declaration, cause, "a library's code goes inside (begin ...)")
        expander = Expander(library.environment, self)
        definitions, expressions = expander.top_level(code)
        library.definitions = definitions + statements(expressions)
        for specification in exports:
            internal, external = _parse_export(specification)
            binding = expander.resolve(internal)
            if library.exports.setdefault(external.name, binding) is not binding:
                raise fault(external, f"`{external.name}` is exported twice, with two meanings")
        self._loading.pop()
        return library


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
