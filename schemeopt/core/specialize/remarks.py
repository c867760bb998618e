"""The specializer's remarks, in terms of the code that the user wrote."""

from __future__ import annotations

from schemeopt.base.options import Build
from schemeopt.base.remarks import Remark
from schemeopt.base.source import Position
from schemeopt.core.ir import Call


def called_name(call: Call, name: str) -> str:
    """What a remark calls the procedure `name`, which `call` calls.

    If the call was inlined from a library, that is the library procedure which the user called.
    """
    site, name = call.site, name.removeprefix("$")
    while site.position.library and site.caller:
        site, name = site.caller, site.procedure
    return name


def remark(build: Build, position: Position, kind: str, text: str) -> None:
    """Add a remark unless it is there already, as it may be when the code has been copied."""
    if build.remarks.wanted and Remark(position, kind, text) not in build.remarks.found:
        build.remarks.add(position, kind, text)
