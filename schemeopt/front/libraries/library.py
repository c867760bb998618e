"""An expanded library, and the names of libraries."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field
from typing import TypeAlias

from schemeopt.base.plain import plain
from schemeopt.core.ir import Definition
from schemeopt.front.expander.environment import Binding, Environment
from schemeopt.front.expander.faults import fault
from schemeopt.front.reader.syntax import Identifier, Literal, Syntax, list_of, show

# (srfi 1) is ("srfi", "1").
LibraryName: TypeAlias = tuple[str, ...]
Exports: TypeAlias = Mapping[str, Binding]
# For each exported name, the shipped library that must be loaded to get its binding.
Index: TypeAlias = dict[str, LibraryName]


@plain
class Library:
    name: LibraryName
    # Kept after expansion, since the library's macros look up the names in their templates here.
    environment: Environment = field(default_factory=Environment)
    exports: dict[str, Binding] = field(default_factory=dict)
    # The shipped libraries that it imports, in order.
    needs: list[LibraryName] = field(default_factory=list)
    # All of its code, in order. An expression is the definition of an unused variable.
    definitions: list[Definition] = field(default_factory=list)


def parse_library_name(syntax: Syntax) -> LibraryName:
    parts = []
    for item in list_of(syntax) or ():
        if type(item) is Identifier:
            parts.append(item.name)
        elif type(item) is Literal and type(item.value) is int and item.value >= 0:
            parts.append(show(item))
        else:
            break
    else:
        if parts:
            return tuple(parts)
    note = "expected a list of names and unsigned integers, such as (scheme base) or (srfi 1)"
    raise fault(syntax, f"{show(syntax)} is not a library name", note)


def show_library_name(name: LibraryName) -> str:
    return f"({' '.join(name)})"
