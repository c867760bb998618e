"""Bodies and top levels: find every definition first, then expand what they all can see.

Definitions and expressions may alternate. The result is the parts of one `letrec*`, in which an
expression before a definition is the value of a variable that nothing uses.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from schemeopt.core.ir import Expr, Set, Variable
from schemeopt.front.expander.environment import Binding
from schemeopt.front.expander.faults import fault
from schemeopt.front.reader.syntax import Form, Identifier, Key, Syntax
from schemeopt.primitives.row import Primitive

if TYPE_CHECKING:
    from schemeopt.front.expander.expander import Expander

Definition: TypeAlias = tuple[Variable, Expr]

STATEMENT = "_"


class _Step(NamedTuple):
    # None for an expression.
    variable: Variable | None
    expand: Callable[[], Expr]


class _Redefinition(NamedTuple):
    """From here on a top-level name means another macro, or has become or ceased to be one."""

    key: Key
    binding: Binding


class Body:
    def __init__(self, expander: Expander, top_level: bool) -> None:
        self.expander = expander
        self.environment = expander.environment
        self.top_level = top_level
        self._steps: list[_Step | _Redefinition] = []
        self._first_bindings: dict[Key, Binding] = {}

    def scan(self, forms: Sequence[Syntax]) -> None:
        expander = self.expander
        pending = list(reversed(forms))
        while pending:
            form, keyword = expander.expand_head(pending.pop())
            if type(form) is Form and keyword and keyword.define:
                expander.special_form(keyword, keyword.define, self, form)
            elif type(form) is Form and keyword and keyword.splice:
                pending += reversed(expander.special_form(keyword, keyword.splice, expander, form))
            else:
                self._steps.append(_Step(None, partial(expander.expression, form)))

    def define(self, name: Identifier, value: Callable[[], Expr]) -> None:
        """`value` is called once the whole body has been scanned."""
        earlier = self.environment.definitions.get(name.key) if self.top_level else None
        if type(earlier) is Variable:
            site = self.expander.site(name)
            self._steps.append(_Step(None, lambda: Set(earlier, value(), site)))
            return
        variable = self.define_hidden(name.name, value)
        imported = self.environment.imports.get(name.key) if self.top_level else None
        if isinstance(imported, Variable | Primitive):
            self.expander.hidden_imports[variable] = imported
        self.bind(name, variable)

    def define_hidden(self, name: str, value: Callable[[], Expr]) -> Variable:
        """A variable that no identifier refers to."""
        variable = Variable(name, self.top_level)
        self._steps.append(_Step(variable, value))
        return variable

    def bind(self, name: Identifier, binding: Binding) -> None:
        if name.key not in self._first_bindings:
            self._first_bindings[name.key] = binding
        elif self.top_level:
            # Before the step that defines it, so that a procedure can call itself.
            index = len(self._steps) - (type(binding) is Variable)
            self._steps.insert(index, _Redefinition(name.key, binding))
        else:
            raise fault(name, f"`{name.name}` is defined twice in one body")
        self.environment.bind(name.key, binding)

    def expand(self) -> tuple[list[Definition], list[Expr]]:
        """The definitions, and the expressions after the last of them."""
        if self.top_level:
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
                self.expander.hidden_imports.pop(step.variable, None)
        return definitions, expressions


def statements(expressions: Sequence[Expr]) -> list[Definition]:
    return [(Variable(STATEMENT), expression) for expression in expressions]
