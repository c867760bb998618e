"""The prebuilt part: `eval`, and every primitive as a value, compiled once and kept in the cache.

The part is a closed program whose value is a vector of primitives. A program that evaluates runs it
first, and takes from that vector whatever must exist only once:

    (list (map f x) car (call/cc g))  =>  (list ($map f x) (%slot part 7) ((%slot part 31) g))

- a primitive that is used as a value, so that (eq? car (eval 'car ...)) holds;
- a primitive whose library has state, as `call/cc` has the current extent.

Other calls of primitives are compiled with the program, as usual.
"""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.base.datum import Bytevector, Pair, RecordType, String, make_list
from schemeopt.core.forms import (
    NOWHERE,
    call_primitive,
    called_primitive,
    map_children,
    subexpressions,
)
from schemeopt.core.ir import (
    Call,
    Clause,
    Const,
    Definition,
    Expr,
    Lambda,
    Letrec,
    PrimRef,
    Ref,
    Set,
    Variable,
)
from schemeopt.front.evaluation.sources import internal_primitives_in_sources, shipped_sources
from schemeopt.front.libraries.internal import InternalLibraries
from schemeopt.primitives import PRIMITIVES
from schemeopt.primitives.as_values import value_rows
from schemeopt.primitives.row import Primitive
from schemeopt.primitives.types import ANY


def _rows() -> list[Primitive]:
    needed = internal_primitives_in_sources()
    values = set(value_rows())
    return [
        row
        for name, row in PRIMITIVES.items()
        if (row.library or (row in values and (name[0] != "%" or name in needed)))
        and row.library != "embed"
    ]


def part_program() -> Expr:
    return Letrec((), call_primitive("vector", [PrimRef(row) for row in _rows()], NOWHERE), True)


class SharedWithPart:
    """The `Implementations` of a program that has the part."""

    # Stands for the part's vector until the linker asks for its variable.
    _PART = Primitive("%part", (), ANY, library="part")

    def __init__(self, libraries: InternalLibraries) -> None:
        self._libraries = libraries
        self._indexes = {row: index for index, row in enumerate(_rows())}
        self._part = Variable("part", top_level=True)
        run = call_primitive("%run-part", [call_primitive("%part-main", [], NOWHERE)], NOWHERE)
        # Each library's definitions, and each that stands in for a primitive, in order of request.
        self._loaded: list[Sequence[Definition]] = [[(self._part, run)]]
        self._library_count = 0

    def share_values(self, expr: Expr) -> Expr:
        """It also brings in the libraries' text, which would swamp what `optimize` prints."""
        if type(expr) is PrimRef and expr.primitive in self._indexes:
            return self._value_of(expr.primitive)
        if called_primitive(expr) == "%shipped-texts":
            texts = shipped_sources().items()
            return Const(make_list([Pair(String(path), Bytevector(text)) for path, text in texts]))
        if type(expr) is Call and type(expr.operator) is PrimRef:
            operands = [self.share_values(operand) for operand in expr.operands]
            return Call(expr.operator, tuple(operands), expr.site)
        return map_children(self.share_values, expr)

    def _value_of(self, row: Primitive) -> Expr:
        return call_primitive("%slot", [PrimRef(self._PART), Const(self._indexes[row])], NOWHERE)

    def variable_of(self, row: Primitive) -> Variable:
        if row is self._PART:
            return self._part
        if row.library == "eval":
            return self._define(row, self._entry(row))
        variable = self._libraries.variable_of(row)
        libraries = self._libraries.loaded()
        self._loaded += libraries[self._library_count :]
        self._library_count = len(libraries)
        home = next(each for each in libraries if variable in dict(each))
        if row in self._indexes and _has_state(home):
            return self._define(row, self._value_of(row))
        return variable

    def _entry(self, row: Primitive) -> Expr:
        """A procedure of the library's, so that the runtime notes where the user called it."""
        site, given = NOWHERE._replace(procedure=row.name), Variable("arguments")
        body = call_primitive("apply", [self._value_of(row), Ref(given, site)], site)
        return Lambda((Clause((), given, body),), row.name, site.position)

    def _define(self, row: Primitive, value: Expr) -> Variable:
        variable = Variable(row.name, top_level=True)
        self._loaded.append([(variable, value)])
        return variable

    def loaded(self) -> Sequence[Sequence[Definition]]:
        return list(self._loaded)


def _has_state(definitions: Sequence[Definition]) -> bool:
    """Would two copies of the library differ: in a variable, an object or a record type?"""
    return any(
        not isinstance(value, Lambda | Ref | PrimRef | Const)
        or (type(value) is Const and type(value.value) is RecordType)
        or any(type(node) is Set and node.variable.top_level for node in subexpressions(value))
        for _, value in definitions
    )
