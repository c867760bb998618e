"""A program as C files: some of functions, which compile in parallel, and one of data.

A unit of functions says nothing of the others, nor of lines in the source. So after an edit most
units have the same text as before, and their objects come from the cache.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from schemeopt.base.options import Build, Effort, Options
from schemeopt.cps.ir import Procedure, Program
from schemeopt.emit.agreements import AGREEMENTS, WORD_AGREEMENTS
from schemeopt.emit.constants import Constants
from schemeopt.emit.entry import emit_entry
from schemeopt.emit.function import emit_function
from schemeopt.emit.linkage import CFunction, Linkage
from schemeopt.emit.naming import shown_names
from schemeopt.emit.pages import Pages
from schemeopt.emit.partition import partition
from schemeopt.emit.rendering import render
from schemeopt.emit.text import repeat_directives
from schemeopt.primitives import primitive

_EXTERNAL_NAME = re.compile(r"\b(?:proc_|scm_loop|scm_global_)\w+")


class Unit(NamedTuple):
    name: str
    text: str
    effort: Effort = Effort.FULL


def show(units: list[Unit]) -> str:
    return "\n".join([f"/* ---- {unit.name} ---- */\n\n{unit.text}" for unit in units])


class Part(NamedTuple):
    """Code that was written before the program's. The program's tables continue the part's."""

    units: list[Unit]
    constants: Constants
    pages: Pages
    closures: list[dict[str, object]]
    main: str


def emit_part(program: Program) -> Part:
    # No name of a program's has two underscores here.
    linkage, pages = Linkage(program, prefix="proc__"), Pages()
    units = list(_function_units("part", program, linkage, pages, Options()))
    closures, main = _static_closures(linkage), linkage.static_closure(program.procedures[0])
    linkage.constants.settle()
    return Part(units, linkage.constants, pages, closures, main)


def emit_units(program: Program, build: Build, find_part: Callable[[], Part]) -> list[Unit]:
    """The build hears of each unit as it is finished, so that the C compiler need not wait."""
    units = []
    for unit in _units(program, build, find_part):
        build.unit_is_ready(unit.text, unit.effort)
        units.append(unit)
    return units


def _units(program: Program, build: Build, find_part: Callable[[], Part]) -> Iterator[Unit]:
    """The functions, and then the data, which writing them has gathered."""
    options = build.options
    linkage, pages = Linkage(program, debug=options.debug), Pages()
    build.shown_names = {} if options.debug else shown_names(linkage.procedure_names)
    part = find_part() if primitive("%run-part") in linkage.called else None
    if part:
        linkage.constants, pages = part.constants, part.pages
        yield from part.units
    if options.profile:
        from schemeopt.emit import probes
    if build.foreign:
        from schemeopt.emit import foreign
    for name, text, effort in _function_units("functions", program, linkage, pages, options):
        text = probes.with_probes(text) if options.profile else text
        yield Unit(name, foreign.with_prototypes(text, build) if build.foreign else text, effort)
    if build.foreign:
        yield Unit("stubs.c", foreign.render_stubs(build))
    data = _render_data(program, linkage, pages, part)
    if options.profile:
        data = probes.with_counters(data, linkage.tables)
        build.sites = linkage.tables.sites_by_index()
    yield Unit("data.c", data)


def _function_units(
    stem: str, program: Program, linkage: Linkage, pages: Pages, options: Options
) -> Iterator[Unit]:
    groups = partition(program.procedures, linkage)
    pages.expect(len(groups))
    prototypes = linkage.prototypes()
    for number, (procedures, effort) in enumerate(groups, start=1):
        functions = _write_functions(procedures, linkage, options)
        text = render(
            "functions.c.j2",
            agreements=AGREEMENTS if number == 1 else (),
            declarations=_declarations(functions, prototypes, linkage),
            enumerators=pages.add(functions, program.procedures[0].position),
            functions=functions.values(),
        )
        text = repeat_directives(text) if options.debug else text
        yield Unit(f"{stem}{number}.c", text, effort)


def _write_functions(
    procedures: Sequence[Procedure], linkage: Linkage, options: Options
) -> dict[str, CFunction]:
    """Every C function by its name: each procedure's clauses, and its entry if that is apart."""
    write_function, write_entry = emit_function, emit_entry
    if options.profile:
        from schemeopt.emit import probes

        write_function, write_entry = probes.emit_probed_function, probes.emit_probed_entry
    functions: dict[str, CFunction] = {}
    for procedure in procedures:
        for function in procedure.functions:
            functions |= write_function(function, linkage, options.debug)
        if procedure in linkage.entries and linkage.entries[procedure] not in functions:
            functions[linkage.entries[procedure]] = write_entry(procedure, linkage, options.debug)
    return functions


def _declarations(
    functions: Mapping[str, CFunction], prototypes: Mapping[str, str], linkage: Linkage
) -> list[str]:
    """A unit declares only the names that it uses, so its text depends on few others."""
    code = "\n".join(["\n".join(function.body) for function in functions.values()])
    declarations = []
    for name in dict.fromkeys(_EXTERNAL_NAME.findall(code)):
        if name in functions:
            declarations.append(functions[name].signature)
        elif name in prototypes:
            declarations.append(prototypes[name])
        elif name in linkage.constants.aliases:
            declarations.append(f"extern Value {name}[]")
    return declarations


def _static_closures(linkage: Linkage) -> list[dict[str, object]]:
    return [
        {"name": linkage.closure_name(procedure), "code": code, "site": linkage.site_of(procedure)}
        for procedure, code in linkage.entries.items()
        if procedure.static
    ]


def _render_data(program: Program, linkage: Linkage, pages: Pages, part: Part | None) -> str:
    """The unit of static closures, constants and tables."""
    closures = (part.closures if part else []) + _static_closures(linkage)
    code_names = [closure["code"] for closure in closures] + [row.code for row in pages.frames]
    main, tables = program.procedures[0], linkage.tables
    return render(
        "data.c.j2",
        **linkage.constants.finish(main.position),
        agreements=WORD_AGREEMENTS,
        code_names=dict.fromkeys(code_names),
        closures=closures,
        part_main=part and part.main,
        main=linkage.static_closure(main),
        texts=tables.texts,
        sites=tables.sites,
        paged_sites=pages.sites,
        frames=pages.frames,
        pages=pages.directory(),
        slots=tables.slots,
        largest_frame=tables.largest_frame,
        largest_call=tables.largest_call,
    )
