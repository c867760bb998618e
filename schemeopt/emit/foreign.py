"""The C for calling C: a file for each `c-declare`, which meets its headers, and the stubs."""

from __future__ import annotations

import re

from schemeopt.base.options import Build
from schemeopt.base.source import Position
from schemeopt.emit.rendering import render
from schemeopt.foreign.declaration import Declaration
from schemeopt.foreign.interface import Interface, takes_procedures
from schemeopt.foreign.text import Piece
from schemeopt.foreign.types import CType
from schemeopt.primitives import types
from schemeopt.primitives.row import Primitive

# The number types that a stub can name without the user's headers.
_BASIC = re.compile(
    r"(unsigned |signed )?(char|short|int|long|long long|float|double)|u?int\d+_t|size_t"
)
# The headers of the types that cffi knows without a declaration.
_STANDARD_HEADERS = ("stdbool.h", "stddef.h", "stdint.h", "sys/types.h")
_HIDDEN = "#pragma GCC visibility push(hidden)\n"
_RESULTS = {types.UNSPECIFIED: "void", types.BOOLEAN: "bool", types.DOUBLE: "double"}


def _signature(row: Primitive) -> str:
    params = [f"{_RESULTS.get(type_, 'Value')} x{index}" for index, type_ in enumerate(row.params)]
    return f"{_RESULTS.get(row.result, 'Value')} {row.c_name}({', '.join(params) or 'void'})"


def _signatures(interface: Interface) -> dict[str, str]:
    """The prototype of each C function that the program's own units may call, by its name."""
    rows = [row for stub in interface.stubs for row in (stub.row, stub.raw) if row]
    rows += [table for table in interface.tables.values() if isinstance(table, Primitive)]
    return {str(row.c_name): _signature(row) for row in rows}


def with_prototypes(unit: str, build: Build) -> str:
    used = set(re.findall(r"\bscm_foreign_\d\w*", unit))
    lines = [
        f"{text};\n" for name, text in _signatures(Interface.of(build)).items() if name in used
    ]
    return unit.replace(_HIDDEN, _HIDDEN + "".join(lines), 1)


def render_stubs(build: Build) -> str:
    interface = Interface.of(build)

    def is_basic(type_: CType) -> bool:
        return type_.kind == "NUMBER" and bool(_BASIC.fullmatch(type_.name))

    return render(
        "stubs.c.j2",
        symbols=[declaration.symbol for declaration in interface.declarations],
        stubs=interface.stubs,
        signatures=_signatures(interface),
        has_callbacks=interface.has_callbacks,
        keeps_errno=interface.keeps_errno,
        is_basic=is_basic,
    )


class DeclarationText:
    """The C of one declaration. Line N of the file "declared" stands for `places[N - 1]`."""

    def __init__(self, declaration: Declaration) -> None:
        self._declaration = declaration
        self.places: list[Position] = []

    def _place(self, position: Position) -> int:
        self.places.append(position)
        return len(self.places)

    def includes(self) -> str:
        """`#import` skips a header that a source has included, even if the header has no guard."""
        lines = [
            f'#line {self._place(position)} "declared"\n#import "{name}"'
            for name, position in self._declaration.headers
        ]
        lines += [f"#include <{name}>" for name in _STANDARD_HEADERS]
        if any(re.search(r"\bFILE\b", piece.text) for piece in self._declaration.pieces):
            lines.append("#include <stdio.h>")
        return "\n".join(lines) + "\n"

    def body(self, headers: str, interface: Interface) -> str:
        """All that follows the includes. `headers` is what the preprocessor makes of those."""
        declaration = self._declaration
        functions = declaration.functions
        has_macros = any(function.is_macro for function in functions)
        targets = [type_.target for type_ in declaration.types.all if takes_procedures(type_)]
        stubs = [stub for stub in interface.stubs if stub.declaration is declaration]
        names = _declared_names(headers)
        return render(
            "declaration.c.j2",
            symbol=declaration.symbol,
            place=self._place,
            undeclared=[piece for piece in declaration.pieces if self._is_undeclared(piece, names)],
            constants=declaration.constants,
            functions=functions,
            by_type={function.type: function for function in functions},
            macro_types=declaration.macro_types() if has_macros else [],
            raw={stub.function.name for stub in stubs if stub.raw},
            types=declaration.types.all,
            trampolines=targets,
        )

    def _is_undeclared(self, piece: Piece, names: set[str]) -> bool:
        """Is the piece whole, with no `...` to fill in, and are all its names new to C?"""
        if re.search(r"\.\.\.(?!\s*\))", piece.text):
            return False
        wanted = []
        for key in piece.names:
            kind, name = key.split(" ", 1)
            enumerators = getattr(self._declaration.parser._declarations[key][0], "enumerators", ())
            wanted += [
                *enumerators,
                {"function": f"{name}(", "struct": f"{name}{{"}.get(kind, name),
            ]
        return names.isdisjoint(wanted)


def _declared_names(headers: str) -> set[str]:
    """Every word in the text, also with the bracket that follows it. A macro may be a function."""
    code = re.sub(r"^# \d+ .*", "", headers, flags=re.MULTILINE)
    found = re.findall(r"(\w+)[\s)]*([({]?)", code)
    macros = [f"{name}(" for name in re.findall(r"^#define (\w+)", code, re.MULTILINE)]
    return {*[word for word, _ in found], *[word + bracket for word, bracket in found], *macros}
