"""Rows: what (schemeopt c) expands into. runtime/foreign/rows.h describes them.

Each C function gets a row too, which schemeopt/foreign/ makes.
"""

from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.types import ANY, BOOLEAN, FIXNUM, RECORD, UNSPECIFIED, Type


def _row(
    name: str, count: int, result: Type = ANY, flags: Flag = Flag.NONE, optional: int = 0
) -> Primitive:
    c_name = "scm_foreign_" + name.strip("!?").replace("-", "_")
    params, more = (ANY,) * count, (ANY,) * optional
    return Primitive(f"%foreign-{name}", params, result, flags, optional=more, c_name=c_name)


_CONSTANT = Flag.PURE | Flag.SIMPLE

ROWS = (
    _row("open!", 1, UNSPECIFIED),
    _row("type", 2, FIXNUM, Flag.PURE),
    _row("pin-buffers!", 0, UNSPECIFIED, Flag.SIMPLE),
    _row("new", 1, RECORD, optional=1),
    _row("cast", 2),
    _row("sizeof", 1, FIXNUM, _CONSTANT),
    _row("ref", 2),
    _row("set!", 3, UNSPECIFIED),
    _row("errno", 0, FIXNUM, Flag.SIMPLE),
    _row("never-calls-back?", 1, BOOLEAN, _CONSTANT),
    _row("call", 2),
    _row("start", 2, FIXNUM),
    _row("request", 2),
    _row("answer!", 3, UNSPECIFIED),
    _row("finish", 2),
    _row("abandon!", 2, UNSPECIFIED),
    Primitive("%foreign-call-serving", (ANY, ANY), ANY, library="foreign"),
)
