"""Linking a program's units and the runtime into an executable or a Python module."""

from __future__ import annotations

import re
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from schemeopt.base.files import RUNTIME, BuildError, contents
from schemeopt.base.options import Build
from schemeopt.base.source import Source
from schemeopt.emit.text import c_string
from schemeopt.pipeline import run_passes
from schemeopt.toolchain import NATIVE_MODULE, flags
from schemeopt.toolchain.jobs import Jobs, run_job
from schemeopt.toolchain.objects import (
    SAMPLER,
    UnitObjects,
    Workshop,
    calls_c,
    cffi_command,
    runtime_archive,
    runtime_objects,
    runtime_sources,
)

_MODULE_HEADER = "host/python/module.h"


def make_executable(source: Source, build: Build, shop: Workshop) -> bytes:
    objects, libraries = _compile(source, build, flags.EXECUTABLE_UNIT, shop)
    output = shop.folder / "program"
    linker = shop.compiler.linker([*flags.LINK_EXECUTABLE, *["-static"] * build.options.static])
    if build.options.profile:
        objects = [*map(str, runtime_objects([SAMPLER], shop)), *objects]
        linker = flags.fit_for_profile(linker)
    libraries += flags.libraries(linker)
    run_job([*linker, *objects, *libraries, "-o", str(output)], shop.compiler)
    return _with_shown_names(output, build)


def make_module(source: Source, build: Build, shop: Workshop, import_name: str | None) -> bytes:
    """An extension module, which cffi links with its wrappers for the functions of module.h.

    With an `import_name` it also gets the PyInit function that `import` of that name looks for.
    """
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        raise BuildError(
            "Scheme modules do not support free-threaded Python: use a build that has the GIL"
        )
    objects, libraries = _compile(source, build, flags.MODULE_UNIT, shop)
    glue = f'#include "{_MODULE_HEADER}"\n'
    glue += f"const char *scm_python_interface(void) {{ return {c_string(build.interface)}; }}\n"
    if import_name:
        glue += f"PyMODINIT_FUNC PyInit_{import_name}(void) {{ return scm_python_definition(); }}\n"
    linker = flags.fit_for_module(shop.compiler.linker(flags.LINK_MODULE))
    command = cffi_command(
        shop.folder / "module",
        shop.compiler,
        name=NATIVE_MODULE,
        link=linker,
        declarations=contents(RUNTIME)[_MODULE_HEADER].decode(),
        source=glue,
        settings={"extra_objects": objects, "extra_link_args": libraries + flags.libraries(linker)},
    )
    run_job(command, shop.compiler)
    return _with_shown_names(shop.folder / "module" / "module.so", build)


def _compile(
    source: Source, build: Build, unit_flags: Sequence[str], shop: Workshop
) -> tuple[list[str], list[str]]:
    """Runs the passes and the C compiler. Gives every object file, and the user's C libraries."""
    with Jobs(shop.compiler) as jobs:
        program = UnitObjects(unit_flags, build.options.debug, shop, jobs)
        build.unit_is_ready = program.start
        units = run_passes(source, build, starting=lambda name: shop.starting(name, ""))
        objects: list[str] = []
        libraries: list[str] = []
        if build.foreign:
            from schemeopt.toolchain.foreign import compile_foreign

            # First, so that a fault in it is reported without a wait.
            objects, libraries, *_ = compile_foreign(build, shop)
        # An archive would leave out what only a module's host calls, and let the user's C replace
        # a part of the runtime, such as `main`, unnoticed.
        find_runtime = runtime_objects if build.options.module or build.foreign else runtime_archive
        sources = runtime_sources(build.options.module, calls_c([unit.text for unit in units]))
        runtime = find_runtime(sources, shop)
        compiled = program.finish()
    shop.starting("ld", "")
    return [*map(str, compiled + runtime), *objects], libraries


def _with_shown_names(binary: Path, build: Build) -> bytes:
    """Overwrites names in the table of symbols. Each holds a hash, so nothing else matches it."""

    def shown(found: re.Match[bytes]) -> bytes:
        name = found[0].decode()
        return build.shown_names.get(name, name).encode().ljust(len(name), b"\0")

    return re.sub(rb"proc_lambda_\w+(?=\0)", shown, binary.read_bytes())
