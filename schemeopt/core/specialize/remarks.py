"""The specializer's remarks, in terms of the code that the user wrote."""

from __future__ import annotations

from schemeopt.base.options import Build
from schemeopt.base.remarks import Remark
from schemeopt.base.source import Position
from schemeopt.core.ir import Call, Variable


def called_name(call: Call, callee: Variable | None) -> str:
    """A helper of a library procedure goes by the name of the procedure that the user called."""
    site, name = call.site, callee.name.removeprefix("$") if callee else "length"
    while site.position.library and site.caller:
        site, name = site.caller, site.procedure
    return name


def remark(build: Build, position: Position, kind: str, text: str) -> None:
    """Copies of one piece of code make the same remark only once."""
    if build.remarks.wanted and Remark(position, kind, text) not in build.remarks.found:
        build.remarks.add(position, kind, text)
