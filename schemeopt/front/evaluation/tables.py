"""The bindings that evaluated code can reach, as the data that eval/linked.scm reads.

Each binding has a number, under which it is described, and under which its value is delivered:

    (keyword name)                          a special form
    (constant name)                         its value
    (variable name)                         (getter . setter)
    (record-type name number (field ...))   #(predicate accessor modifier ...); `number` is that of
                                            the variable which holds the type
    (macro name source scope position)      none

A *scope* is the number of a list of (name . number), or #f for the interaction environment. In a
macro's source, an identifier that another macro introduced is #(%alias n). Alias n is (name scope).
"""

from __future__ import annotations

from collections.abc import Mapping

from schemeopt.base.datum import NULL, Datum, Pair, RecordType, Symbol, Vector, make_list
from schemeopt.core.forms import FALSE, NOWHERE, call_primitive
from schemeopt.core.ir import Clause, Const, Expr, Lambda, PrimRef, Ref, Set, Variable
from schemeopt.front.expander.environment import Binding, Environment
from schemeopt.front.expander.macros import Macro
from schemeopt.front.expander.syntax_rules import SyntaxRules
from schemeopt.front.reader.syntax import Form, Identifier, Key, Syntax, VectorForm, to_datum
from schemeopt.primitives.as_values import can_be_value
from schemeopt.primitives.row import Primitive


def entries(numbers: Mapping[str, int]) -> Datum:
    return make_list([Pair(Symbol(name), number) for name, number in numbers.items()])


class Tables:
    """Numbers the bindings that it is given, and all those that their macros mention."""

    def __init__(self, program: Environment) -> None:
        self._program = program
        self.numbers: dict[Binding, int] = {}
        self._macros: dict[Macro, Datum] = {}
        self._scopes: dict[object, tuple[int, dict[str, int]]] = {}
        self._aliases: dict[Key, tuple[int, Datum]] = {}
        self.templates: list[Datum] = []
        self.has_procedural_macro = False
        # The variables that evaluated code might assign by way of a macro.
        self.in_reach_of_set: set[Binding] = set()

    def number_all(self, bindings: Mapping[str, Binding] | Mapping[Key, Binding]) -> dict[str, int]:
        return {key: self.number(each) for key, each in bindings.items() if type(key) is str}

    def number(self, binding: Binding) -> int:
        if binding not in self.numbers:
            self.numbers[binding] = len(self.numbers)
            if type(binding) is Macro:
                self._macros[binding] = self._describe_macro(binding)
        return self.numbers[binding]

    def _describe_macro(self, macro: Macro) -> Datum:
        home, mentioned = macro.scope.environment, dict[str, Binding | None]()
        source = self._encode(macro.source, home, mentioned)
        is_procedural = not isinstance(macro.transformer, SyntaxRules)
        self.has_procedural_macro |= is_procedural
        if is_procedural or "set!" in mentioned:
            self.in_reach_of_set |= {binding for binding in mentioned.values() if binding}
        file, line, column, is_shipped = macro.source.position
        position = not is_shipped and make_list([Symbol(file), line, column])
        return _described("macro", macro.name, source, self._scope_of(home), position)

    def add_template(self, token: int, name: Identifier, home: Environment) -> None:
        """An identifier in a template that compiled code may fill in for a transformer."""
        self.templates.append(
            make_list([token, self._encode(name, home, {}), self._scope_of(home)])
        )

    def _encode(
        self, syntax: Syntax, home: Environment, mentioned: dict[str, Binding | None]
    ) -> Datum:
        if type(syntax) is Identifier:
            binding = mentioned[syntax.name] = home.lookup(syntax.key)
            if type(syntax.key) is not str:
                return Vector([Symbol("%alias"), self._alias(syntax, binding, home)])
            if binding and home is not self._program:
                self._scope(home)[1][syntax.name] = self.number(binding)
        elif isinstance(syntax, Form | VectorForm):
            items = [self._encode(item, home, mentioned) for item in syntax.items]
            if isinstance(syntax, VectorForm):
                return Vector(items)
            tail = self._encode(syntax.tail, home, mentioned) if syntax.tail else NULL
            return make_list(items, tail)
        return to_datum(syntax)

    def _alias(self, name: Identifier, binding: Binding | None, home: Environment) -> int:
        if name.key not in self._aliases:
            own_scope, names = self._scope(name.key)
            scope = own_scope if binding else self._scope_of(home.origin(name.key)[0])
            self._aliases[name.key] = len(self._aliases), make_list([Symbol(name.name), scope])
            if binding:
                names[name.name] = self.number(binding)
        return self._aliases[name.key][0]

    def _scope(self, owner: object) -> tuple[int, dict[str, int]]:
        return self._scopes.setdefault(owner, (len(self._scopes), {}))

    def _scope_of(self, home: Environment) -> Datum:
        return False if home is self._program else self._scope(home)[0]

    def scopes(self) -> Datum:
        return Vector([entries(names) for _, names in self._scopes.values()])

    def aliases(self) -> Datum:
        return Vector([alias for _, alias in self._aliases.values()])

    def describe(
        self, assignable: set[Binding], record_types: Mapping[Variable, tuple[RecordType, Expr]]
    ) -> tuple[Datum, list[tuple[Binding, int, Expr]]]:
        """The descriptions, and each value with its number and the binding that it belongs to."""
        descriptions: list[Datum] = []
        values: list[tuple[Binding, int, Expr]] = []
        # A record type's description takes the place of its variable's, which moves to the end.
        moved: list[Datum] = []
        for binding, number in self.numbers.items():
            description, value = self._describe(binding, binding in assignable)
            if type(binding) is Variable and binding in record_types:
                record, type_ = record_types[binding]
                values.append((binding, number, _record_operations(record, type_)))
                number = len(self.numbers) + len(moved)
                moved.append(description)
                fields = make_list([Symbol(field) for field in record.fields])
                description = _described("record-type", binding.name, number, fields)
            descriptions.append(description)
            if value:
                values.append((binding, number, value))
        return Vector(descriptions + moved), values

    def _describe(self, binding: Binding, assignable: bool) -> tuple[Datum, Expr | None]:
        if type(binding) is Macro:
            return self._macros[binding], None
        if type(binding) is Variable and assignable:
            new = Variable("value")
            getter = _procedure(binding.name, [], Ref(binding, NOWHERE))
            setter = _procedure(binding.name, [new], Set(binding, Ref(new, NOWHERE), NOWHERE))
            access = call_primitive("cons", [getter, setter], NOWHERE)
            return _described("variable", binding.name), access
        if type(binding) is Variable:
            return _described("constant", binding.name), Ref(binding, NOWHERE)
        if type(binding) is Primitive and can_be_value(binding):
            return _described("constant", binding.name), PrimRef(binding)
        return _described("keyword", binding.name), None


def _described(kind: str, name: str, *details: Datum) -> Datum:
    return make_list([Symbol(kind), Symbol(name), *details])


def _procedure(name: str, params: list[Variable], body: Expr) -> Lambda:
    return Lambda((Clause(tuple(params), None, body),), name, NOWHERE.position)


def _record_operations(record: RecordType, type_: Expr) -> Expr:
    """What the record patterns of `match` need. Evaluated code never looks into such a record."""

    def operation(primitive: str, *constants: Datum) -> Expr:
        params = [Variable("record"), *[Variable("value")] * (primitive == "%record-set!")]
        given, *value = [Ref(param, NOWHERE) for param in params]
        operands = [given, type_, *map(Const, constants), *value]
        return _procedure("match", params, call_primitive(primitive, operands, NOWHERE))

    operations = [operation("%record?")]
    for index in range(len(record.fields)):
        operations.append(operation("%record-ref", index, Symbol("match")))
        is_mutable = index in record.mutable
        operations.append(
            operation("%record-set!", index, Symbol("match")) if is_mutable else FALSE
        )
    return call_primitive("vector", operations, NOWHERE)
