"""The core tree as the lists that the evaluator takes. See docs/internals/evaluation.md.

(define (f x) (car x))
=>  (define-global 0 (lambda f #f place ((1) #f (call place (global 2 #f) (local 1 place)))))
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeAlias

import schemeopt
from schemeopt.base.datum import EOF, UNSPECIFIED, Datum, RecordType, make_list
from schemeopt.base.notation import write_datum
from schemeopt.base.source import Position, Site
from schemeopt.core.forms import NOWHERE, call_primitive, clause_variables, let_clause
from schemeopt.core.ir import (
    Call,
    Clause,
    Const,
    Definition,
    Expr,
    If,
    Lambda,
    Letrec,
    PrimRef,
    Ref,
    Seq,
    Set,
    Variable,
)

Node: TypeAlias = list[Any]
# What `prepare` in runtime/lib/schemeopt/internal/interpreter/running.scm takes.
Unit: TypeAlias = list[Any]
# A variable, a record type, or the name of a value that the module provides.
Global: TypeAlias = Variable | RecordType | str

_symbol = cache(schemeopt.Symbol)


def _node(kind: str, *parts: Any) -> Node:
    return [_symbol(kind), *parts]


def _place(position: Position) -> list[Any] | bool:
    return not position.library and [_symbol(position.file), position.line, position.column]


def _site(site: Site | None) -> list[Any] | bool:
    return site is not None and _place(site.position)


def _stored_together(bindings: Sequence[Definition]) -> tuple[Definition, ...]:
    """`letrec` as `letrec*`: compute every value before storing any."""
    values = Variable("values")
    computed = call_primitive("vector", [value for _, value in bindings], NOWHERE)
    stores = [
        (variable, call_primitive("vector-ref", [Ref(values), Const(index)], NOWHERE))
        for index, (variable, _) in enumerate(bindings)
    ]
    return (values, computed), *stores


class Translation:
    """Makes one unit. `numbers` has the globals of earlier units, and gets those of this one."""

    def __init__(self, numbers: dict[Global, int]) -> None:
        self._numbers = numbers
        self._locals: dict[Variable, int] = {}
        self._new_globals: list[list[Any]] = []
        self._record_types: list[Node] = []
        self._constants: list[Node] = []
        self._data: list[Datum] = []

    def unit(self, definitions: Sequence[Definition], result: Expr) -> Unit:
        steps = [
            _node("define-global", self._global(variable), self._form(value))
            for variable, value in definitions
        ]
        # As a tail call, the result would leave no line "at top level" in a backtrace.
        last = _node("let", [-1], [self._form(result)], _node("local", -1, False))
        form = _node("sequence", *self._record_types, *steps, last)
        return [form, self._new_globals, self._constants, write_datum(make_list(self._data))]

    def _global(self, key: Global) -> int:
        if key not in self._numbers:
            number = self._numbers[key] = len(self._numbers)
            name = key if isinstance(key, str) else key.name
            self._new_globals.append([number, _symbol(name), isinstance(key, str)])
            if isinstance(key, RecordType):
                fields = [_symbol(field) for field in key.fields]
                parts = _node("constant", _symbol(name)), _node("constant", fields)
                made = _node("call", False, self._built_in("%make-record-type"), *parts)
                self._record_types.append(_node("define-global", number, made))
        return self._numbers[key]

    def _built_in(self, name: str) -> Node:
        return _node("global", self._global(name), False)

    def _bind(self, variables: Sequence[Variable]) -> list[int]:
        return [self._locals.setdefault(variable, len(self._locals)) for variable in variables]

    def _form(self, expr: Expr) -> Node:
        match expr:
            case Ref(variable, site):
                if variable in self._locals:
                    return _node("local", self._locals[variable], _site(site))
                return _node("global", self._global(variable), _site(site))
            case PrimRef(row):
                return self._built_in(row.name)
            case Call(operator, operands, site):
                values = [self._form(operand) for operand in operands]
                if (clause := let_clause(expr)) and isinstance(operator, Lambda) and operator.inner:
                    return _node("let", self._bind(clause.params), values, self._form(clause.body))
                return _node("call", _site(site), self._form(operator), *values)
            case Const(value):
                return self._constant(value)
            case If(test, then, otherwise):
                return _node("if", self._form(test), self._form(then), self._form(otherwise))
            case Seq(first, second):
                return _node("sequence", self._form(first), self._form(second))
            case Set(variable, value, site):
                if variable in self._locals:
                    return _node("set-local", self._locals[variable], self._form(value))
                return _node("set-global", self._global(variable), self._form(value), _site(site))
            case Lambda(clauses, name, position, inner):
                parts = [self._clause(clause) for clause in clauses]
                return _node("lambda", _symbol(name), inner, _place(position), *parts)
            case Letrec(bindings, body, ordered):
                if not ordered and not all(type(value) is Lambda for _, value in bindings):
                    bindings = _stored_together(bindings)
                keys = self._bind([variable for variable, _ in bindings])
                named = [
                    [key, _symbol(variable.name), self._form(value)]
                    for key, (variable, value) in zip(keys, bindings, strict=True)
                ]
                return _node("letrec", named, self._form(body))

    def _clause(self, clause: Clause) -> list[Any]:
        keys = self._bind(clause_variables(clause))
        rest = keys.pop() if clause.rest else False
        return [keys, rest, self._form(clause.body)]

    def _constant(self, value: Datum) -> Node:
        if isinstance(value, RecordType):
            return _node("global", self._global(value), False)
        if value is EOF:
            return _node("call", False, self._built_in("eof-object"))
        if value is UNSPECIFIED or isinstance(value, int):
            return _node("constant", None if value is UNSPECIFIED else value)
        self._constants.append(_node("constant", None))
        self._data.append(value)
        return self._constants[-1]
