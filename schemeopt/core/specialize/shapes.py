"""The structures that can be taken apart: how each is built, and how a field of it is read."""

from __future__ import annotations

import re
from typing import NamedTuple

from schemeopt.base import datum
from schemeopt.base.source import Site
from schemeopt.core.forms import call_primitive, called_primitive
from schemeopt.core.ir import Call, Const, Expr, PrimRef
from schemeopt.primitives import PRIMITIVES, types

# More fields than this would not travel in registers.
_MOST_FIELDS = 6
# The paths of car, cadr, caddr and cadddr.
_LIST_ITEM = re.compile("a(d*)")
# The primitives for which `Shape` has cases. It also answers type predicates and those paths.
_CONSTRUCTORS = {"cons", "list", "vector", "%record"}
_READERS = {"cdr", "list-ref", "vector-ref", "vector-length", "%record-ref", "%record?"}


class Shape(NamedTuple):
    """A kind of structure: the primitive that builds it, and its number of fields."""

    constructor: str
    width: int
    record_type: datum.RecordType | None = None

    def build(self, fields: list[Expr], site: Site) -> Expr:
        prefix = [Const(self.record_type)] if self.record_type else []
        return call_primitive(self.constructor, [*prefix, *fields], site)

    def field(self, structure: Expr, index: int, site: Site) -> Expr:
        """Code that reads a field of `structure`, which must have this shape."""
        if self.record_type:
            accessor = Const(datum.Symbol(self.record_type.fields[index]))
            operands = [structure, Const(self.record_type), Const(index), accessor]
            return call_primitive("%record-ref", operands, site)
        if self.constructor == "vector":
            return call_primitive("vector-ref", [structure, Const(index)], site)
        if self.constructor == "cons":
            return call_primitive(("car", "cdr")[index], [structure], site)
        return call_primitive("list-ref", [structure, Const(index)], site)

    def answer(self, reading: Call) -> int | Const | None:
        """What a reading (see `is_reading`) gives for a structure of this shape.

        That is a field, given by its index, as for (cdr pair); or a constant, as for (pair? pair).
        It is None if the reading would fail or needs the structure itself, as (cdr list) does.
        """
        assert type(reading.operator) is PrimRef
        row, extras = reading.operator.primitive, _constants(reading.operands[1:])
        if row.tests is not None:
            # Every shape has a field, so a list is not empty.
            built = PRIMITIVES[self.constructor].result & ~types.NULL
            return Const(bool(row.tests & built))
        index: datum.Datum | None = None
        match self.constructor, row.name:
            case _, "%record?":
                return Const(extras[0] is self.record_type)
            case "vector", "vector-length":
                return Const(self.width)
            case "cons", "car" | "cdr":
                index = int(row.name == "cdr")
            case ("vector", "vector-ref") | ("list", "list-ref"):
                index = extras[0]
            case "list", _ if path := _LIST_ITEM.fullmatch(row.path):
                index = len(path[1])
            case "%record", "%record-ref" if extras[0] is self.record_type:
                index = extras[1]
        return index if type(index) is int and 0 <= index < self.width else None

    def fields_of(self, constant: Const) -> list[Expr]:
        """The fields of a quoted structure; an empty list if it has another shape."""
        value, items = constant.value, None
        if self.constructor == "cons" and type(value) is datum.Pair:
            items = [value.car, value.cdr]
        elif self.constructor == "list":
            items = datum.list_items(value)
        elif self.constructor == "vector" and type(value) is datum.Vector:
            items = value.items
        return [Const(item) for item in items] if items and len(items) == self.width else []

    def __str__(self) -> str:
        if self.record_type:
            return f"{self.record_type.name} record"
        return "pair" if self.constructor == "cons" else self.constructor


def shape_built(expr: Expr) -> Shape | None:
    """The shape that `expr` builds, if it calls a constructor with few enough fields.

    The fields are then the last `width` operands of the call.
    """
    name = called_primitive(expr)
    if name not in _CONSTRUCTORS:
        return None
    assert name is not None and type(expr) is Call
    shape = Shape(name, len(expr.operands))
    if name == "%record":
        first = expr.operands[0]
        if type(first) is not Const or type(first.value) is not datum.RecordType:
            return None
        shape = Shape(name, shape.width - 1, first.value)
    return shape if 1 <= shape.width <= _MOST_FIELDS else None


def is_reading(expr: Expr) -> bool:
    """Is `expr` a *reading*: a call that tests or selects from its first operand, and whose other
    operands are constants? `Shape.answer` says whether it can do without the structure.
    """
    name = called_primitive(expr)
    if name is None:
        return False
    assert type(expr) is Call and type(expr.operator) is PrimRef
    row = expr.operator.primitive
    if not (name in _READERS or _LIST_ITEM.fullmatch(row.path) or row.tests is not None):
        return False
    return all(type(extra) is Const for extra in expr.operands[1:])


def _constants(operands: tuple[Expr, ...]) -> list[datum.Datum]:
    return [operand.value for operand in operands if type(operand) is Const]
