"""A program as C files: one of data, and some of functions, which compile in parallel."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from schemeopt.base.options import Build
from schemeopt.cps.ir import Program
from schemeopt.emit.agreements import AGREEMENTS
from schemeopt.emit.constants import Constants
from schemeopt.emit.entry import emit_entry
from schemeopt.emit.function import emit_function
from schemeopt.emit.linkage import CFunction, Linkage
from schemeopt.emit.rendering import render
from schemeopt.emit.text import repeat_directives
from schemeopt.kform.ir import Global
from schemeopt.primitives import primitive

# In lines. For a smaller unit, another start of the C compiler costs more than it saves.
_SMALLEST_UNIT = 150
_LARGEST_UNIT = 5000
_EXTERNAL_NAME = re.compile(r"\b(?:proc_|scm_loop|scm_raw_)\w+")


class Unit(NamedTuple):
    name: str
    text: str


def show(units: list[Unit]) -> str:
    return "\n".join([f"/* ---- {unit.name} ---- */\n\n{unit.text}" for unit in units])


class Part(NamedTuple):
    """Code that was written before the program's. The program's tables continue the part's."""

    units: list[Unit]
    constants: Constants
    globals: dict[Global, int]
    code_names: list[str]
    closures: list[dict[str, object]]
    main: str


def emit_part(program: Program) -> Part:
    # No name of a program's has two underscores here.
    linkage = Linkage(program, prefix="proc__")
    functions = _write_functions(program, linkage, debug=False)
    closures, main = _static_closures(linkage), linkage.static_closure(program.procedures[0])
    linkage.constants.settle()
    units = _function_units("part", functions, linkage, debug=False)
    return Part(units, linkage.constants, linkage.globals, list(functions), closures, main)


def emit_units(program: Program, build: Build, find_part: Callable[[], Part]) -> list[Unit]:
    """The functions, cut into units of similar size, and then the data that they refer to."""
    linkage, debug = Linkage(program), build.options.debug
    part = find_part() if primitive("%run-part") in linkage.called else None
    if part:
        linkage.constants, linkage.globals = part.constants, part.globals
        linkage.tables = part.constants.tables
    functions = _write_functions(program, linkage, debug, build.options.profile)
    data = _render_data(program, linkage, list(functions), part)
    units = _function_units("functions", functions, linkage, debug)
    if build.options.profile:
        from schemeopt.emit import probes

        units = [Unit(name, probes.with_probes(text)) for name, text in units]
        data = probes.with_counters(data, linkage.tables)
        build.sites = linkage.tables.sites_by_index()
    if build.foreign:
        units = _with_stubs(units, build)
    return [*units, *(part.units if part else []), Unit("data.c", data)]


def _with_stubs(units: list[Unit], build: Build) -> list[Unit]:
    """Declare the C functions in the units that call them, and add the unit of their stubs."""
    from schemeopt.emit import foreign

    declared = [Unit(name, foreign.with_prototypes(text, build)) for name, text in units]
    return [*declared, Unit("stubs.c", foreign.render_stubs(build))]


def _function_units(
    stem: str, functions: Mapping[str, CFunction], linkage: Linkage, debug: bool
) -> list[Unit]:
    declarations = {name: function.signature for name, function in functions.items()}
    closures = [linkage.closure_name(procedure) for procedure in linkage.entries]
    for name in closures + [constant.name for constant in linkage.constants.raw]:
        declarations[name] = f"extern Value {name}[]"
    units = []
    for number, part in enumerate(_partition(list(functions.values())), start=1):
        text = _render_functions(part, declarations, AGREEMENTS if number == 1 else ())
        units.append(Unit(f"{stem}{number}.c", repeat_directives(text) if debug else text))
    return units


def _write_functions(
    program: Program, linkage: Linkage, debug: bool, profile: bool = False
) -> dict[str, CFunction]:
    """Every C function by its name: each procedure's clauses, and its entry if that is apart."""
    write_function, write_entry = emit_function, emit_entry
    if profile:
        from schemeopt.emit import probes

        write_function, write_entry = probes.emit_probed_function, probes.emit_probed_entry
    functions: dict[str, CFunction] = {}
    for procedure in program.procedures:
        for function in procedure.functions:
            functions |= write_function(function, linkage, debug)
        if procedure in linkage.entries and linkage.entries[procedure] not in functions:
            functions[linkage.entries[procedure]] = write_entry(procedure, linkage, debug)
    return functions


def _render_functions(
    functions: list[CFunction], declarations: Mapping[str, str], agreements: Sequence[str]
) -> str:
    """One unit. It declares only the names that it uses, so its text depends on few others."""
    code = "\n".join(["\n".join(function.body) for function in functions])
    used = [name for name in dict.fromkeys(_EXTERNAL_NAME.findall(code)) if name in declarations]
    return render(
        "functions.c.j2",
        agreements=agreements,
        declarations=[declarations[name] for name in used],
        functions=functions,
    )


def _partition(functions: list[CFunction]) -> list[list[CFunction]]:
    """Cuts the list into parts of about equal size; into one, if the program is small.

    The count is even, so that two processors finish together. A function goes to the part that its
    middle line falls in.
    """
    total = sum([len(function.body) for function in functions])
    count = 1 if total < 2 * _SMALLEST_UNIT else 2 * -(-total // (2 * _LARGEST_UNIT))
    parts: list[list[CFunction]] = [[] for _ in range(count)]
    written = 0
    for function in functions:
        middle = written + len(function.body) // 2
        parts[middle * count // total].append(function)
        written += len(function.body)
    return [part for part in parts if part]


def _static_closures(linkage: Linkage) -> list[dict[str, object]]:
    return [
        {"name": linkage.closure_name(procedure), "code": code, "site": linkage.site_of(procedure)}
        for procedure, code in linkage.entries.items()
        if procedure.static
    ]


def _render_data(
    program: Program, linkage: Linkage, code_names: list[str], part: Part | None
) -> str:
    """The unit of static closures, constants and tables. Writing the functions has filled them."""
    closures = _static_closures(linkage)
    if part:
        code_names, closures = part.code_names + code_names, part.closures + closures
    main, tables = program.procedures[0], linkage.tables
    return render(
        "data.c.j2",
        **linkage.constants.finish(main.position),
        code_names=code_names,
        closures=closures,
        part_main=part and part.main,
        main=linkage.static_closure(main),
        global_count=len(linkage.globals),
        texts=tables.texts,
        sites=tables.sites,
        frames=tables.frames,
        slots=tables.slots,
        largest_frame=tables.largest_frame,
        largest_call=tables.largest_call,
    )
