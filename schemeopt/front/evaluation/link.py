"""Hand `eval` the environments that the program can ask for.

    <library a> <library b>
 => (%link-environments! tables) (%link-values! primitives, and the program's variables)
    <library a> (%link-values! those of a) <library b> (%link-values! those of b)

A library's values are delivered once its body has run, so linking makes no use of them early.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from schemeopt.base.datum import NULL, Datum, Pair, String, Symbol, Vector, make_list
from schemeopt.base.notation import write_datum
from schemeopt.base.source import CompileError
from schemeopt.core.forms import NOWHERE, call_primitive, subexpressions
from schemeopt.core.ir import Const, Definition, Expr, Lambda, Letrec, Ref, Set, Variable
from schemeopt.core.prune import prune
from schemeopt.front.evaluation.demands import Demands, find_demands
from schemeopt.front.evaluation.sources import internal_primitives_in_sources
from schemeopt.front.evaluation.tables import Tables, entries
from schemeopt.front.expander.body import statements
from schemeopt.front.expander.environment import Binding, Environment
from schemeopt.front.libraries.catalog import BASIC_LIBRARIES, IMPLICIT_LIBRARIES, file_name
from schemeopt.front.libraries.library import Exports, Library, LibraryName, parse_library_name
from schemeopt.front.libraries.loader import BUILT_IN, Libraries
from schemeopt.front.libraries.reporting import gathering_faults
from schemeopt.front.reader.parser import read
from schemeopt.primitives import PRIMITIVES
from schemeopt.primitives.row import Primitive

_EVALUATING = [row for row in PRIMITIVES.values() if row.library == "eval" and row.name[0] != "%"]


def link_environments(
    libraries: Libraries, environment: Environment, code: Letrec
) -> list[Definition]:
    """The code of the libraries, with the linking. `code` is the program's own.

    What is linked becomes reachable, and may ask for more in its turn.
    """
    linked: list[Binding] = []
    while True:
        demands = demands_of(libraries, code, linked)
        if not demands.evaluates:
            return _code_of(libraries.loaded)
        linker = _Linker(libraries, environment, demands)
        if len(linker.tables.numbers) <= len(linked):
            return linker.code(code)
        linked = list(linker.tables.numbers)


def demands_of(libraries: Libraries, code: Letrec, linked: Sequence[Binding] = ()) -> Demands:
    kept = [Ref(binding) for binding in linked if type(binding) is Variable]
    body = call_primitive("list", [code.body, *kept], NOWHERE)
    whole = Letrec((*_code_of(libraries.loaded), *code.bindings), body, ordered=True)
    return find_demands(prune(whole, libraries.files.build))


def _code_of(libraries: Sequence[Library]) -> list[Definition]:
    return [definition for library in libraries for definition in library.definitions]


class _Linker:
    def __init__(self, libraries: Libraries, environment: Environment, demands: Demands) -> None:
        self._libraries = libraries
        self._environment = environment
        self._interaction = demands.interaction
        self._everything = demands.everything
        # The exports of each library, by its name and whether it is the user's.
        self._exports: dict[tuple[LibraryName, bool], Exports] = {}
        self._add_named(demands)
        if self._everything:
            self._add_everything()

        tables = self.tables = Tables(environment)
        self._numbers = {key: tables.number_all(each) for key, each in self._exports.items()}
        self._own = tables.number_all(environment.definitions if self._interaction else {})
        self._imported = tables.number_all(environment.imports if self._interaction else {})
        if tables.has_procedural_macro:
            for token, (name, scope) in enumerate(libraries.stage.templates):
                tables.add_template(token, name, scope.environment)

    def _add_named(self, demands: Demands) -> None:
        """A name that is no library's now may be one's when the program runs."""
        libraries = self._libraries
        with gathering_faults(libraries):
            for datum, call in demands.named:
                file, _, _, is_shipped = call.site.position
                try:
                    [written] = read(write_datum(datum), file, library=is_shipped)
                    name = parse_library_name(written)
                except CompileError:
                    continue
                written.position = call.site.position
                if name in BUILT_IN or not libraries.exists(written):
                    self._everything = True
                    continue
                exports = libraries.exports_of(written)
                self._exports[name, not is_shipped and name in libraries.user_libraries] = exports
                self._everything |= any(binding in _EVALUATING for binding in exports.values())

    def _add_everything(self) -> None:
        """The libraries that are compiled in anyway. The others are evaluated, and import these."""
        libraries = self._libraries
        for name in BASIC_LIBRARIES:
            libraries.load_shipped(name)
        for library in libraries.loaded:
            self._exports[library.name, self._is_users(library)] = library.exports
        needed = internal_primitives_in_sources()
        for name, exports in BUILT_IN.items():
            self._exports[name, False] = {
                key: binding
                for key, binding in exports.items()
                if type(binding) is not Primitive or key[0] != "%" or key in needed
            }

    def _is_users(self, library: Library) -> bool:
        return self._libraries.user_libraries.get(library.name) is library

    def code(self, own: Letrec) -> list[Definition]:
        # A shipped library needs none of the user's, whose bodies may evaluate code that needs it.
        libraries = sorted(self._libraries.loaded, key=self._is_users)
        environments = [self._environment, *[library.environment for library in libraries]]
        record_types = {
            key: type_ for each in environments for key, type_ in each.record_types.items()
        }
        descriptions, values = self.tables.describe(self._assignable(own), record_types)

        homes: dict[Binding, Library] = {
            variable: library for library in libraries for variable, _ in library.definitions
        }
        deliveries = defaultdict[Library | None, list[tuple[int, Expr]]](list)
        for binding, number, value in values:
            deliveries[homes.get(binding)].append((number, value))
        operands: list[Expr] = [Const(table) for table in (descriptions, *self._other_tables())]
        texts = call_primitive("%shipped-texts", [], NOWHERE)
        operands.append(texts if self._everything else Const(NULL))
        code = statements([call_primitive("%link-environments!", operands, NOWHERE)])
        code += _delivery(deliveries[None])
        for library in libraries:
            code += library.definitions + _delivery(deliveries[library])
        return code

    def _assignable(self, own: Letrec) -> set[Binding]:
        definitions = _code_of(self._libraries.loaded)
        nodes = subexpressions(Letrec((*definitions, *own.bindings), own.body))
        assigned = {node.variable for node in nodes if type(node) is Set}
        procedures = {variable for variable, value in definitions if type(value) is Lambda}
        by_macros = self.tables.in_reach_of_set - procedures
        return {*assigned, *by_macros, *[variable for variable, _ in own.bindings]}

    def _other_tables(self) -> list[Datum]:
        """More operands of %link-environments!."""
        libraries = [
            make_list([String(file_name(name)), is_users], entries(numbers))
            for (name, is_users), numbers in self._numbers.items()
        ]
        return [
            self.tables.scopes(),
            self.tables.aliases(),
            make_list(self.tables.templates),
            make_list(libraries),
            Pair(entries(self._own), entries(self._imported)),
            make_list(self._implicit_names() if self._everything else []),
        ]

    def _implicit_names(self) -> list[Datum]:
        """((library name ...) ...), for the names that a program with no `import` sees."""
        homes: dict[str, LibraryName] = {}
        for library in *BASIC_LIBRARIES, *IMPLICIT_LIBRARIES:
            homes = self._libraries.index(library) | homes
        names = defaultdict[LibraryName, list[Datum]](list)
        for name, home in homes.items():
            names[home].append(Symbol(name))
        return [
            make_list([make_list([Symbol(part) for part in home]), *each])
            for home, each in names.items()
        ]


def _delivery(values: Sequence[tuple[int, Expr]]) -> list[Definition]:
    if not values:
        return []
    numbers = Const(Vector([number for number, _ in values]))
    vector = call_primitive("vector", [value for _, value in values], NOWHERE)
    return statements([call_primitive("%link-values!", [numbers, vector], NOWHERE)])
