"""The `expand` pass: a program and the libraries that it imports become one `letrec*`.

    (import (a)) (define x 1) (f x)  =>  (letrec* (<the definitions of (a)> (x 1)) (f x))

Libraries leave no other trace, since every name has been resolved to its variable or primitive.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from schemeopt.base.options import Build
from schemeopt.base.source import CompileError, Position, Source
from schemeopt.core.forms import NOWHERE, call_primitive
from schemeopt.core.ir import (
    Clause,
    Definition,
    Expr,
    Lambda,
    Letrec,
    PrimRef,
    Ref,
    Variable,
)
from schemeopt.core.prune import prune
from schemeopt.front.evaluation.loads import compile_in_loads
from schemeopt.front.expander.body import statements
from schemeopt.front.expander.environment import Binding, Environment
from schemeopt.front.expander.expander import Expander, make_sequence
from schemeopt.front.expander.faults import fault
from schemeopt.front.expander.recovery import Abandoned
from schemeopt.front.libraries.files import Files, library_root
from schemeopt.front.libraries.loader import BUILT_IN, Libraries
from schemeopt.front.libraries.reporting import gathering_faults
from schemeopt.front.reader.syntax import Form, Syntax, head_name, list_of
from schemeopt.primitives import primitive
from schemeopt.primitives.row import Primitive

_EXPRESSION_FILE = "<expression>"


class OwnCode(NamedTuple):
    environment: Environment
    definitions: list[Definition]
    # Those after the last definition.
    expressions: list[Expr]
    exports: Mapping[str, Binding]


def expand_program(source: Source, build: Build, as_imported: bool = False) -> Expr:
    """A program with no `import` sees the implicit libraries, which libraries/catalog.py lists.

    With `options.module`, the program ends by handing its exports to the host. If the source holds
    libraries and no other code, those are the last library's exports. Otherwise they are all the
    source's own definitions, apart from those whose names a macro introduced.

    With `as_imported`, a library's file finds other libraries as it does when a program imports it.
    """
    libraries, own = expand_own_code(source, build, as_imported)
    if not build.options.module:
        definitions = _linked(libraries, own) + own.definitions
        return Letrec(tuple(definitions), make_sequence(own.expressions), ordered=True)
    from schemeopt.front.exports import TABLES_FOR_HOST, hand_over

    tables = libraries.load_shipped(TABLES_FOR_HOST)
    definitions = _linked(libraries, own) + own.definitions + statements(own.expressions)
    return Letrec(tuple(definitions), hand_over(own.exports, definitions, tables, build), True)


def expand_own_code(
    source: Source, build: Build, as_imported: bool = False, interpreted: bool = False
) -> tuple[Libraries, OwnCode]:
    """The source's code, and its libraries. It may use names that only evaluated code defines."""
    libraries = _libraries_for(source, build)
    try:
        own = _expand_source(source, libraries, as_imported)
    except CompileError:
        if not _may_evaluate(libraries):
            raise
        libraries = _libraries_for(source, build)
        if (late := _with_late_names(source, libraries, as_imported, interpreted)) is None:
            raise
        own = late
    return libraries, own


def _linked(libraries: Libraries, own: OwnCode) -> list[Definition]:
    """The code of the libraries, and with it that which hands `eval` its environments."""
    if not _may_evaluate(libraries):
        return _imported(libraries)
    from schemeopt.front.evaluation.link import link_environments

    return link_environments(libraries, own.environment, _reachable(own, libraries.files.build))


def _may_evaluate(libraries: Libraries) -> bool:
    exported = [binding for library in libraries.loaded for binding in library.exports.values()]
    return any(type(binding) is Primitive and binding.library == "eval" for binding in exported)


def _reachable(own: OwnCode, build: Build) -> Letrec:
    """The program's own code, with a use of all that a host can reach."""
    bindings = own.exports.values() if build.options.module else ()
    exports: list[Expr] = [Ref(each) for each in bindings if type(each) is Variable]
    exports += [PrimRef(each) for each in bindings if type(each) is Primitive]
    return Letrec(tuple(own.definitions), make_sequence(own.expressions + exports), ordered=True)


def _with_late_names(
    source: Source, libraries: Libraries, as_imported: bool, interpreted: bool
) -> OwnCode | None:
    """The source's code, if its only faults are unbound names that evaluated code may define."""
    from schemeopt.front.evaluation.late import LateEnvironment

    environment = LateEnvironment()
    try:
        own = _expand_source(source, libraries, as_imported, environment)
    except CompileError:
        return None
    if not environment.accept_late_names(_reachable(own, libraries.files.build), libraries):
        return None
    if interpreted:
        # There, evaluated code shares the program's own variables.
        environment.define_late_names()
        return own
    return own._replace(
        definitions=[(name, environment.bind_late(value)) for name, value in own.definitions],
        expressions=[environment.bind_late(expr) for expr in own.expressions],
    )


def _libraries_for(source: Source, build: Build) -> Libraries:
    return Libraries(Files(build, [source.path.parent, *build.options.include]))


def _expand_source(
    source: Source,
    libraries: Libraries,
    as_imported: bool = False,
    environment: Environment | None = None,
) -> OwnCode:
    """The source's own code. That of the libraries which it needs is left in `libraries`."""
    options = libraries.files.build.options
    with gathering_faults(libraries):
        written = libraries.files.read_source(source)
        forms = compile_in_loads(written, libraries)
        declarations, code = split_declarations(forms, libraries)
        declared = [form for form in declarations if head_name(form) == "define-library"]
        imports = [form for form in declarations if head_name(form) == "import"]
        for form in declared:
            name = libraries.declare(form)
            if as_imported and not code and (root := library_root(source.path, name)):
                libraries.files.folders = list(dict.fromkeys([root, *options.include]))
        # Load every declared library, so that its faults are reported even if nothing imports it.
        for form in declared:
            with suppress(Abandoned):
                library_exports = libraries.exports_of(form.items[1])
        environment = environment or Environment()
        libraries.import_all(environment, imports)
        # A file that is compiled in sees the names that it would see if it were loaded later.
        if not imports or forms is not written:
            libraries.import_implicitly(environment)
        definitions, expressions = Expander(environment, libraries).top_level(code)

    if options.print_result and expressions:
        expressions[-1] = _printing(expressions[-1])
    own = {key: value for key, value in environment.definitions.items() if type(key) is str}
    exports = library_exports if declared and not code else own
    return OwnCode(environment, definitions, expressions, exports)


def _printing(expr: Expr) -> Expr:
    thunk = Lambda((Clause((), None, expr),), "", NOWHERE.position, inner=True)
    return call_primitive("call-with-values", [thunk, PrimRef(primitive("%write-values"))], NOWHERE)


def expand_expression(text: str, build: Build) -> Expr:
    """One expression, which sees the implicit libraries and the primitives."""
    libraries = Libraries(Files(build, [Path(), *build.options.include]))
    environment = Environment()
    libraries.import_implicitly(environment)
    for exports in BUILT_IN.values():
        environment.imports.update(exports.items())
    with gathering_faults(libraries):
        forms = libraries.files.read_source(Source(Path(_EXPRESSION_FILE), text))
        if not forms:
            raise CompileError(Position(_EXPRESSION_FILE, 1, 1), "expected an expression")
        if len(forms) > 1:
            raise fault(forms[1], "expected only one expression")
        expr = Expander(environment, libraries).expression(forms[0])
    program = prune(Letrec(tuple(_imported(libraries)), expr, ordered=True), build)
    return program if type(program) is Letrec and program.bindings else expr


def _imported(libraries: Libraries) -> list[Definition]:
    return [definition for library in libraries.loaded for definition in library.definitions]


def split_declarations(
    forms: Sequence[Syntax], libraries: Libraries
) -> tuple[list[Form], list[Syntax]]:
    """The `import` and `define-library` forms, and the code."""
    declarations: list[Form] = []
    code: list[Syntax] = []
    for form in forms:
        for part in libraries.flatten([form]) if _declares(form) else [form]:
            if type(part) is Form and _declares(part):
                declarations.append(part)
            else:
                code.append(part)
    return declarations, code


def _declares(form: Syntax) -> bool:
    """Is `form` a declaration, or a `cond-expand` that holds one?

    Portable programs choose their imports with `cond-expand` before they have imported it, so it
    is recognized by its spelling.
    """
    if type(form) is Form and head_name(form) == "cond-expand":
        parts = [part for clause in form.items[1:] for part in list_of(clause) or ()]
        return True in [_declares(part) for part in parts]
    return head_name(form) in ("import", "define-library")
