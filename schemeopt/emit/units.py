"""A program as C files: one of data, and some of functions, which compile in parallel."""

from __future__ import annotations

import functools
import re
import sys
from contextlib import suppress
from typing import NamedTuple

import jinja2

from schemeopt.base import cache, files
from schemeopt.base.options import Build
from schemeopt.cps.ir import Program
from schemeopt.emit.entry import emit_entry
from schemeopt.emit.function import emit_function
from schemeopt.emit.linkage import CFunction, Linkage
from schemeopt.emit.text import c_string, c_struct, comment, repeat_directives

# In lines. Below the first, another start of the C compiler costs more than it saves.
_SMALLEST_UNIT = 150
_LARGEST_UNIT = 5000
_EXTERNAL_NAME = re.compile(r"\b(?:proc_|scm_raw_)\w+")


class Unit(NamedTuple):
    name: str
    text: str


def show(units: list[Unit]) -> str:
    return "\n".join([f"/* ---- {unit.name} ---- */\n\n{unit.text}" for unit in units])


class _CompiledTemplates(jinja2.BytecodeCache):
    """Compiling the templates would take a tenth of a small build."""

    def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        bucket.bytecode_from_string(cache.read(self._key(bucket)) or b"")

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        # `show c` works without a cache.
        with suppress(files.BuildError):
            cache.write(self._key(bucket), bucket.bytecode_to_string())

    def _key(self, bucket: jinja2.bccache.Bucket) -> str:
        return cache.key(files.fingerprint(), jinja2.__version__, sys.version, bucket.checksum)


@functools.cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("schemeopt.templates", ""),
        bytecode_cache=_CompiledTemplates(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(c_string=c_string, c_struct=c_struct, comment=comment)
    return environment


def emit_units(program: Program, build: Build) -> list[Unit]:
    linkage, debug = Linkage(program), build.options.debug
    functions: dict[str, CFunction] = {}
    for procedure in program.procedures:
        for function in procedure.functions:
            name = linkage.names[function]
            functions[name] = emit_function(function, linkage, debug)
        if procedure in linkage.entries and linkage.entries[procedure] not in functions:
            functions[linkage.entries[procedure]] = emit_entry(procedure, linkage, debug)
    data = _render_data(program, linkage, list(functions))
    declarations = {name: function.signature for name, function in functions.items()}
    for name in [
        *map(linkage.closure_name, linkage.entries),
        *[c.name for c in linkage.constants.raw],
    ]:
        declarations[name] = f"extern Value {name}[]"
    units = []
    for number, part in enumerate(_partition(list(functions.values())), start=1):
        used = _EXTERNAL_NAME.findall("\n".join(["\n".join(function.body) for function in part]))
        text = (
            _templates()
            .get_template("functions.c.j2")
            .render(
                declarations=[
                    declarations[name] for name in dict.fromkeys(used) if name in declarations
                ],
                functions=part,
            )
        )
        units.append(Unit(f"functions{number}.c", repeat_directives(text) if debug else text))
    return [*units, Unit("data.c", data)]


def _partition(functions: list[CFunction]) -> list[list[CFunction]]:
    """An even number of parts of about equal size, or one."""
    total = sum([len(function.body) for function in functions])
    count = 1 if total < 2 * _SMALLEST_UNIT else 2 * -(-total // (2 * _LARGEST_UNIT))
    parts: list[list[CFunction]] = [[] for _ in range(count)]
    written = 0
    for function in functions:
        middle = written + len(function.body) // 2
        parts[middle * count // total].append(function)
        written += len(function.body)
    return [part for part in parts if part]


def _render_data(program: Program, linkage: Linkage, code_names: list[str]) -> str:
    closures = [
        {"name": linkage.closure_name(procedure), "code": code, "site": linkage.site_of(procedure)}
        for procedure, code in linkage.entries.items()
        if procedure.static
    ]
    main, tables = program.procedures[0], linkage.tables
    return (
        _templates()
        .get_template("data.c.j2")
        .render(
            linkage.constants.finish(main.position),
            code_names=code_names,
            closures=closures,
            main=linkage.static_closure(main),
            global_count=len(linkage.globals),
            texts=tables.texts,
            sites=tables.sites,
            frames=tables.frames,
            slots=tables.slots,
            largest_frame=tables.largest_frame,
            largest_call=tables.largest_call,
        )
    )
