"""One `c-declare`."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from cffi import model

from schemeopt.base.source import Position
from schemeopt.foreign.text import Piece, new_parser, parse, reporting
from schemeopt.foreign.types import CType, Types

_TAG = re.compile(r"\b(struct|union|enum)\s+(\w+)")
_BUILT_IN_WORDS = {
    *" ".join(model.PrimitiveType.ALL_PRIMITIVE_TYPES).split(),
    *("void", "bool", "const", "volatile", "restrict", "FILE"),
}


class Named(NamedTuple):
    """A header, a library or a source file, and the place that names it."""

    name: str
    position: Position


class Function(NamedTuple):
    """A C function, or with `is_value` one that reads a constant or a variable.

    A macro's type is known only to the C compiler, which then chooses among `macro_types`.
    """

    name: str
    type: CType
    is_value: bool = False
    is_macro: bool = False


class Constant(NamedTuple):
    """An integer whose value the declaration states."""

    name: str
    value: int
    position: Position


@dataclass(eq=False)
class Declaration:
    number: int
    position: Position
    # Where its headers are looked for first.
    folders: list[Path]
    headers: list[Named] = field(default_factory=list)
    libraries: list[Named] = field(default_factory=list)
    sources: list[Named] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    constants: list[Constant] = field(default_factory=list)
    types: Types = field(default_factory=Types)
    parser: Any = field(default_factory=new_parser)

    @property
    def symbol(self) -> str:
        """The C name of its table of types, and the prefix of its other names."""
        return f"scm_foreign_{self.number}"

    def read(self, texts: list[tuple[str, Position]]) -> None:
        """Parse all the texts first, since a struct may be used before it is defined."""
        for text, position in texts:
            self.pieces += parse(self.parser, text, position)
        entries = [
            (key, self.parser._declarations[key][0], piece.position)
            for piece in self.pieces
            for key in piece.names
        ]
        for key, type_, position in entries:
            if key.startswith(("struct ", "union ", "anonymous ")):
                self.types.positions[id(type_)] = position
        for key, type_, position in entries:
            kind, name = key.split(" ", 1)
            self._add(kind, name, type_, position)

    def _add(self, kind: str, name: str, type_: Any, position: Position) -> None:
        if isinstance(type_, model.EnumType) and kind in ("enum", "anonymous"):
            for enumerator, value in zip(type_.enumerators, type_.enumvalues, strict=True):
                self._add("macro", enumerator, "..." if type_.partial else value, position)
        elif kind == "function":
            function = self.types.add(type_.as_raw_function(), position)
            self.functions.append(Function(name, function))
        elif kind == "macro" and isinstance(type_, int):
            self.constants.append(Constant(name, type_, position))
        elif kind == "macro":
            self._add_value(name, model.PrimitiveType("long long"), position, is_macro=True)
        elif kind in ("constant", "variable"):
            if isinstance(type_, model.ArrayType):
                type_ = model.PointerType(type_.item)
            self._add_value(name, type_, position)
        elif kind in ("struct", "union", "typedef"):
            self.types.add(type_, position, f"*({name} *)0" if kind == "typedef" else "")

    def _add_value(self, name: str, type_: Any, position: Position, is_macro: bool = False) -> None:
        reader = self.types.add(model.RawFunctionType((), type_, False), position)
        self.functions.append(Function(name, reader, is_value=True, is_macro=is_macro))

    def macro_types(self) -> list[CType]:
        """What a macro is read as, if it is no signed integer: unsigned, a double or a string."""
        names = "unsigned long long", "double", "char *"
        return [self.types.add(self.parser.parse_type(name), self.position) for name in names]

    def knows(self, text: str) -> bool:
        """Has it declared each name in the type `text` that C itself does not have?"""
        keys = self.parser._declarations
        tags = [f"{kind} {tag}" for kind, tag in _TAG.findall(text)]
        names = set(re.findall(r"[A-Za-z_]\w*", _TAG.sub("", text))) - _BUILT_IN_WORDS
        return all(key in keys for key in [*tags, *[f"typedef {name}" for name in names]])

    def parse_type(self, text: str, position: Position) -> Any:
        with reporting(position, text):
            return self.parser.parse_type(text)
