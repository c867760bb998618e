"""Linking a program's units and the runtime into an executable."""

from __future__ import annotations

from schemeopt.options import Build
from schemeopt.pipeline import run_passes
from schemeopt.source import Source
from schemeopt.toolchain import flags
from schemeopt.toolchain.jobs import run_job
from schemeopt.toolchain.objects import Workshop, runtime_objects, runtime_sources, unit_objects


def make_executable(source: Source, build: Build, shop: Workshop) -> bytes:
    units = run_passes(source, build, starting=lambda name: shop.starting(name, ""))
    runtime = runtime_objects(runtime_sources(module=False), shop)
    texts = [unit.text for unit in units]
    program = unit_objects(texts, flags.EXECUTABLE_UNIT, build.options.debug, shop)
    shop.starting("ld", "")
    compiler, output = shop.compiler, shop.folder / "program"
    command = [
        *compiler.command,
        *flags.LINK_EXECUTABLE,
        *compiler.user_flags,
        *compiler.user_link_flags,
        *map(str, program + runtime),
        *flags.LIBRARIES,
    ]
    run_job([*command, "-o", str(output)], compiler, shop.folder)
    return output.read_bytes()
