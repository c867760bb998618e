"""The definitions and expressions of a body or a top level, between finding and expanding them.

Every definition is visible in the whole body, so a body is expanded in two passes. The expander
first scans it, which binds each name and defers each value. `Body.expand` then expands the values.

Definitions and expressions may alternate. The result is the parts of one `letrec*`, in which an
expression before a definition is the value of a variable that nothing uses:

    (define a 1) (f a) (define b 2) (g b)  =>  (letrec* ((a 1) (_ (f a)) (b 2)) (g b))

Only a top level may define a name again. If the name is a variable, `define` assigns it. If it is
or becomes a macro, the new meaning holds from that point of the text on, and the first meaning
holds in all that comes before.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from schemeopt.base.source import Site
from schemeopt.core.ir import Definition, Expr, Set, Variable
from schemeopt.front.expander.environment import Binding, Environment
from schemeopt.front.expander.faults import fault
from schemeopt.front.reader.syntax import Identifier, Key
from schemeopt.primitives.row import Primitive

# Expands an expression. It is called once the whole body has been scanned.
Deferred: TypeAlias = Callable[[], Expr]


class _Step(NamedTuple):
    """A definition of `variable`, or an expression if that is None."""

    variable: Variable | None
    expand: Deferred


class _Redefinition(NamedTuple):
    """The point at which a top-level name takes a new meaning."""

    key: Key
    binding: Binding


class Body:
    def __init__(self, environment: Environment, top_level: bool) -> None:
        self.environment = environment
        self.top_level = top_level
        self.scope = environment.here()
        # What to do once all the body's names are bound.
        self.after_scan: list[Callable[[], object]] = []
        self._steps: list[_Step | _Redefinition] = []
        self._first_bindings: dict[Key, Binding] = {}

    def add_expression(self, value: Deferred) -> None:
        self._steps.append(_Step(None, value))

    def define(self, name: Identifier, value: Deferred) -> None:
        earlier = self.environment.definitions.get(name.key) if self.top_level else None
        if type(earlier) is Variable and name.key not in self._first_bindings:
            # An interactive top level is many bodies, and an earlier one has made the variable.
            self._steps.append(_Step(earlier, value))
            self.bind(name, earlier)
            return
        if type(earlier) is Variable:
            self.add_expression(lambda: Set(earlier, value(), Site(name.position)))
            return
        variable = self.define_hidden(name.name, value)
        imported = self.environment.imports.get(name.key) if self.top_level else None
        if isinstance(imported, Variable | Primitive):
            self.environment.hidden_imports[variable] = imported
        self.bind(name, variable)

    def define_hidden(self, name: str, value: Deferred) -> Variable:
        """Define a variable without binding any identifier to it."""
        variable = Variable(name, self.top_level)
        self._steps.append(_Step(variable, value))
        return variable

    def bind(self, name: Identifier, binding: Binding) -> None:
        """Give `name` a meaning: a keyword, or the variable that the latest step defines."""
        if name.key not in self._first_bindings:
            self._first_bindings[name.key] = binding
        elif self.top_level:
            # A variable is bound before the step that defines it, so that it can call itself.
            index = len(self._steps) - 1 if type(binding) is Variable else len(self._steps)
            self._steps.insert(index, _Redefinition(name.key, binding))
        else:
            raise fault(name, f"`{name.name}` is defined twice in one body")
        self.environment.bind(name.key, binding)

    def values(self) -> dict[Variable, Deferred]:
        """The variables that have been defined so far, in order."""
        steps = [step for step in self._steps if isinstance(step, _Step)]
        return {variable: value for variable, value in steps if variable}

    def expand(self) -> tuple[list[Definition], list[Expr]]:
        """The definitions, and the expressions after the last of them."""
        for action in self.after_scan:
            action()
        if self.top_level:
            # The scan left each name with its last meaning. Go back, and replay the changes.
            self.environment.definitions.update(self._first_bindings)
        definitions: list[Definition] = []
        expressions: list[Expr] = []
        for step in self._steps:
            if isinstance(step, _Redefinition):
                self.environment.bind(step.key, step.binding)
            elif step.variable is None:
                expressions.append(step.expand())
            else:
                definitions += statements(expressions)
                definitions.append((step.variable, step.expand()))
                expressions = []
                self.environment.hidden_imports.pop(step.variable, None)
        return definitions, expressions


def statements(expressions: Sequence[Expr]) -> list[Definition]:
    """Bindings that run `expressions` for their effects, as definitions of unused variables."""
    return [(Variable("_"), expression) for expression in expressions]
