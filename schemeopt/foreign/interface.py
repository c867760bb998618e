"""All the C that one program declares, and the rows by which it is called.

Two facts about the whole program decide how a call is compiled. They are known only once all of it
is expanded, so the rows that depend on them are changed when they turn out to hold:

- If any C function can be given a procedure, then most calls may call back.
- If the program asks for `errno`, then each call must save it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from schemeopt.base.options import Build
from schemeopt.foreign.declaration import Declaration, Function
from schemeopt.foreign.types import CType
from schemeopt.primitives import types
from schemeopt.primitives.row import Flag, Primitive, Unboxed

_RESULTS = {
    "VOID": types.UNSPECIFIED,
    "BOOLEAN": types.BOOLEAN,
    "STRING": types.STRING | types.FALSE,
    "NUMBER": types.EXACT_INTEGER,
}
_SMALL_INTEGERS = ("char", "short", "int", "int8_t", "int16_t", "int32_t")


class Stub(NamedTuple):
    """A function that compiled code calls directly. `raw` takes and returns plain doubles."""

    declaration: Declaration
    function: Function
    row: Primitive
    raw: Primitive | None


def _row(name: str, c_name: str, result: types.Type) -> Primitive:
    """A constant. The brackets keep the name apart from those of the standard rows."""
    return Primitive(f"{name}()", (), result, Flag.PREDICATE, c_name=c_name)


class Interface:
    """The interpreter gives `load`, which builds a declaration and gives its address."""

    def __init__(self, load: Callable[[Declaration], int] | None = None) -> None:
        self.load = load
        self.declarations: list[Declaration] = []
        self.tables: dict[Declaration, Primitive | int] = {}
        self.stubs: list[Stub] = []
        self.has_callbacks = False
        self.keeps_errno = False
        self.no_callbacks = _row("no-callbacks?", "scm_foreign_true", types.BOOLEAN)
        self.no_callbacks.fold = lambda: not self.has_callbacks

    @staticmethod
    def of(build: Build) -> Interface:
        build.foreign = build.foreign or Interface(build.load_c)
        assert isinstance(build.foreign, Interface)
        return build.foreign

    def add(self, declaration: Declaration) -> None:
        if any(function.is_macro for function in declaration.functions):
            declaration.macro_types()
        table = _row("c-types", f"{declaration.symbol}_types", types.FIXNUM)
        self.tables[declaration] = self.load(declaration) if self.load else table
        self.declarations.append(declaration)
        self.note_types(declaration)

    def note_types(self, declaration: Declaration) -> None:
        if any(takes_procedures(type_) for type_ in declaration.types.all):
            self.has_callbacks, self.no_callbacks.c_name = True, "scm_foreign_false"

    def keep_errno(self) -> None:
        self.keeps_errno = True
        for stub in self.stubs:
            stub.row.on_flonums = None

    def stub(self, declaration: Declaration, function: Function) -> Primitive | None:
        """A row that calls the function directly; None if only its description will do."""
        result, count = function.type.target, len(function.type.parts)
        assert result is not None
        if (
            self.load
            or function.is_value
            or function.type.is_variadic
            or result.kind not in _RESULTS
        ):
            return None
        c_name = f"{declaration.symbol}_stub_{function.name}"
        row = Primitive(f"{function.name}()", (types.ANY,) * count, _type_of(result), c_name=c_name)
        raw = None
        if count and all(
            t.name == "double" for t in (result, *[p.type for p in function.type.parts])
        ):
            c_name = f"{declaration.symbol}_raw_{function.name}"
            raw = Primitive(
                row.name, (types.DOUBLE,) * count, types.DOUBLE, Flag.SIMPLE, c_name=c_name
            )
            row.on_flonums = None if self.keeps_errno else Unboxed(raw)
        self.stubs.append(Stub(declaration, function, row, raw))
        return row


def takes_procedures(type_: CType) -> bool:
    """Is it a function pointer that a Scheme procedure can stand for?"""
    target = type_.target
    return type_.kind == "POINTER" and bool(
        target and target.kind == "FUNCTION" and not target.is_variadic
    )


def _type_of(result: CType) -> types.Type:
    if result.is_float:
        return types.FLONUM
    is_small = result.name.removeprefix("unsigned ").removeprefix("u") in _SMALL_INTEGERS
    return types.FIXNUM if is_small else _RESULTS[result.kind]
