"""The C of a profiled build: the usual functions, with what the sampler needs to know added.

- Each `#line` gives the index of a site in place of a line. So the C compiler's table of lines maps
  an instruction to its site, with all the calls inlined around it, at no cost in the running code.
- A call of a helper leaves a mark, since a sample there has no such address.
- Allocation is counted by site.

runtime/host/profile/probes.h defines the operations.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from schemeopt.base.cache import key
from schemeopt.base.files import RUNTIME, contents
from schemeopt.base.source import Position, Site
from schemeopt.cps.ir import Continuation, Function, Poll, Procedure
from schemeopt.emit.entry import emit_entry
from schemeopt.emit.function import FunctionWriter
from schemeopt.emit.linkage import CFunction, Linkage
from schemeopt.emit.switch import Switch
from schemeopt.emit.tables import Tables
from schemeopt.emit.text import line_directive
from schemeopt.kform.ir import Atom, Op
from schemeopt.primitives.row import Flag, Primitive

# The file that the table of lines names.
SITES_FILE = "scheme-sites"

_HEADERS = ("host/profile/probes.h", "platform/sections.h")
_WORD_BYTES = 8


def emit_probed_function(function: Function, linkage: Linkage, debug: bool) -> dict[str, CFunction]:
    written = _ProbedWriter(function, linkage.names[function], linkage, debug).write_all()
    return {name: _gathered(each) for name, each in written.items()}


def emit_probed_entry(procedure: Procedure, linkage: Linkage, debug: bool) -> CFunction:
    directive = line_directive(_as_line(procedure.site, linkage.tables))
    return _gathered(emit_entry(procedure, linkage, debug)._replace(line_directive=directive))


def with_probes(unit: str) -> str:
    """The unit after the header of the probes. Its digest makes the cache notice a change."""
    digest = key(*[contents(RUNTIME)[name] for name in _HEADERS])
    return f'#include "scheme.h"\n#include "{_HEADERS[0]}" /* {digest[:16]} */\n{unit}'


def with_counters(data: str, tables: Tables) -> str:
    return with_probes(f"{data}SCM_DEFINE_PROBES({len(tables.sites)});\n")


def _gathered(function: CFunction) -> CFunction:
    return function._replace(signature=f"SCM_GATHERED {function.signature}")


def _as_line(site: Site, tables: Tables) -> Position:
    return Position(SITES_FILE, tables.site(site), 1)


class _ProbedWriter(FunctionWriter):
    def __init__(self, function: Function, name: str, linkage: Linkage, debug: bool) -> None:
        super().__init__(function, name, linkage, debug)
        # What the current block allocates in line. One addition serves each line of the source.
        self.allocated: dict[object, tuple[Site, int]] = {}

    def locate(self, site: Site) -> None:
        if site.position.line or not self.body.first_directive:
            self.body.locate(_as_line(site, self.linkage.tables))

    def poll(self, poll: Poll) -> None:
        self.locate(poll.site)
        super().poll(poll)

    def application(self, row: Primitive, args: Sequence[Atom], site: Site) -> str:
        if _may_call_helper(row):
            self.emit(f"scm_leave_mark({self.site_of_use(row, site)});")
        return super().application(row, args, site)

    def op(self, op: Op) -> None:
        row = op.primitive
        if row.allocation is not None:
            line = op.site.user_position[:2]
            site, size = self.allocated.get(line, (op.site, 0))
            words = len(op.args) + row.allocation.overhead
            self.allocated[line] = site, size + words * _WORD_BYTES
            super().op(op)
        elif _may_call_helper(row) and not row.has(Flag.NO_ALLOCATION):
            self.emit("scm_start_counting();")
            super().op(op)
            self.emit(f"scm_stop_counting({self.linkage.tables.site(op.site)});")
        else:
            super().op(op)

    def end(self, block: Continuation) -> None:
        self.count_allocation()
        super().end(block)

    def switch(self, switch: Switch) -> None:
        self.count_allocation()
        super().switch(switch)

    def count_allocation(self) -> None:
        for site, size in self.allocated.values():
            self.emit(f"scm_bytes_by_site[{self.linkage.tables.site(site)}] += {size};")
        self.allocated = {}


def _may_call_helper(row: Primitive) -> bool:
    """Marking `car` and its like would slow a tight loop down by half, so they must be told apart.

    The rows named `%c-...` are the functions of libm, and those named `...()` the user's own C.
    """
    if not row.has(Flag.INFALLIBLE) or row.name.startswith("%c-") or row.name.endswith("()"):
        return True
    return row.allocation is None and row.c_name in _helpers_and_their_users()


_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
_HELPER = re.compile(r"^(?!.*SCM_(?:INLINE|COLD|NORETURN))\w[\w *]*\b(scm_\w+)\(", re.MULTILINE)
_MACRO = re.compile(r"^#define (scm_\w+)\b((?:.*\\\n)*.*)", re.MULTILINE)
_INLINE = re.compile(
    r"^SCM_INLINE [\w *]*\b(scm_\w+)\(([^{]*\{(?:.*\}$|(?s:.*?)^\}))", re.MULTILINE
)


@cache
def _helpers_and_their_users() -> set[str]:
    """The helpers in the runtime's headers, and the macros and inline functions that lead to one.

    Cold helpers, such as the one that boxes a flonum, are too rare to count.
    """
    headers = [text for name, text in contents(RUNTIME).items() if name.endswith(".h")]
    code = _COMMENT.sub("", b"\n".join(headers).decode())
    definitions = _MACRO.findall(code) + _INLINE.findall(code)
    uses = {name: set(re.findall(r"\w+", body)) for name, body in definitions}
    found = set(_HELPER.findall(code))
    while users := {name for name, used in uses.items() if used & found} - found:
        found |= users
    return found
