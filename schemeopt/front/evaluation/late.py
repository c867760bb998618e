"""Names that nothing defines at build time, in a program whose evaluated code may define them.

    (load (file-of user)) (greet)  =>  (load (file-of user)) ((%late-value 'greet))

A program that loads files may use any name so. One that only evaluates in the interaction
environment may use those that it quotes somewhere. Other unbound names stay errors.
"""

from __future__ import annotations

import sys

from schemeopt.base.datum import Datum, Pair, Symbol, Vector
from schemeopt.base.source import Position
from schemeopt.core.forms import call_primitive, map_children, subexpressions
from schemeopt.core.ir import Const, Expr, Letrec, Ref, Set, Variable
from schemeopt.core.warn import show_warning
from schemeopt.front.evaluation.link import demands_of
from schemeopt.front.expander.environment import Binding, Environment
from schemeopt.front.libraries.loader import Libraries
from schemeopt.front.reader.syntax import Key


class LateEnvironment(Environment):
    """A program's environment in which every name means something."""

    def __init__(self) -> None:
        super().__init__()
        self._late: dict[str, Variable] = {}

    def lookup_implicit(self, key: Key) -> Binding | None:
        home, name = self.origin(key)
        binding = super().lookup_implicit(key)
        if binding is None and home is self:
            return self._late.setdefault(name, Variable(name))
        return binding

    def is_imported(self, key: Key, depth: int = sys.maxsize) -> bool:
        is_late = self.lookup(key, depth) is None and self.origin(key)[1] in self._late
        return not is_late and super().is_imported(key, depth)

    def _is_late(self, variable: Variable) -> bool:
        return self._late.get(variable.name) is variable

    def accept_late_names(self, code: Letrec, libraries: Libraries) -> bool:
        """May evaluated code define every late name that `code` uses? If so, warn of each."""
        uses: dict[str, Position] = {}
        for node in subexpressions(code):
            if isinstance(node, Ref | Set) and self._is_late(node.variable) and node.site:
                uses.setdefault(node.variable.name, node.site.position)
        demands = demands_of(libraries, code)
        if not demands.interaction or not (demands.loads or uses.keys() <= _quoted_names(code)):
            return False
        build = libraries.files.build
        for name, position in uses.items():
            cause = f"`{name}` is not defined, unless evaluated code defines it"
            build.warnings.append(show_warning(position, cause, build))
        return True

    def define_late_names(self) -> None:
        for name, variable in self._late.items():
            self.definitions.setdefault(name, variable)

    def bind_late(self, expr: Expr) -> Expr:
        """The code with its late names looked up as it runs."""
        if not (isinstance(expr, Ref | Set) and self._is_late(expr.variable) and expr.site):
            return map_children(self.bind_late, expr)
        name = Const(Symbol(expr.variable.name))
        if isinstance(expr, Set):
            return call_primitive("%set-late-value!", [name, self.bind_late(expr.value)], expr.site)
        return call_primitive("%late-value", [name], expr.site)


def _quoted_names(code: Expr) -> set[str]:
    pending: list[Datum] = [node.value for node in subexpressions(code) if type(node) is Const]
    names: set[str] = set()
    seen: set[int] = set()
    while pending:
        datum = pending.pop()
        if type(datum) is Symbol:
            names.add(datum.name)
        elif isinstance(datum, Pair | Vector) and id(datum) not in seen:
            seen.add(id(datum))
            pending += [datum.car, datum.cdr] if isinstance(datum, Pair) else datum.items
    return names
