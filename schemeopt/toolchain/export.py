"""`build --emit-c`: a program as a folder of C, which builds with make, a C compiler and GMP."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from schemeopt.base.files import RUNTIME, BuildError, contents, replace_file
from schemeopt.base.options import Build
from schemeopt.base.source import Source
from schemeopt.emit.rendering import render
from schemeopt.pipeline import run_passes
from schemeopt.toolchain import flags
from schemeopt.toolchain.compiler import find_compiler
from schemeopt.toolchain.jobs import scratch_folder
from schemeopt.toolchain.objects import Workshop, calls_c, runtime_sources

if TYPE_CHECKING:
    from schemeopt.toolchain.foreign import Compiled

_FIRST_LINE = b"# Written by schemeopt."
_TAKEN = ("generated", "runtime", "c", "clean", "Makefile")
# make has no sure way to quote any other name.
_PLAIN = re.compile(r"[\w.+/-]+")


class _Rule(NamedTuple):
    source: str
    flags: list[str]


def export(source: Source, build: Build, folder: Path) -> None:
    """Nothing is written unless all can be. Only a folder that this wrote before is overwritten."""
    makefile = folder / "Makefile"
    is_ours = makefile.is_file() and makefile.read_bytes().startswith(_FIRST_LINE)
    if folder.exists() and not is_ours and any(folder.iterdir()):
        raise BuildError(f"{folder} is not empty; name a new folder with --emit-c")
    units = run_passes(source, build)
    files = {f"generated/{unit.name}": unit.text.encode(errors="surrogateescape") for unit in units}
    generated = list(files)
    runtime = runtime_sources(module=False, calls_c=calls_c([unit.text for unit in units]))
    headers = [name for name in contents(RUNTIME) if name.endswith(".h") and "python" not in name]
    files |= {f"runtime/{name}": contents(RUNTIME)[name] for name in runtime + headers}
    rules, libraries = _add_foreign(build, files) if build.foreign else ([], [])
    name = re.sub(r"[^\w-]", "_", source.path.stem, flags=re.ASCII).lstrip("-")
    text = render(
        "Makefile.j2",
        program=f"{name}-program" if not name or name in _TAKEN else name,
        generated=generated,
        runtime=[f"runtime/{name}" for name in runtime],
        foreign=rules,
        flags=flags,
        libraries=libraries,
        static=build.options.static,
    )
    for name, content in {"Makefile": text.encode(), **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        replace_file(folder / name, content, 0o666)


def _add_foreign(build: Build, files: dict[str, bytes]) -> tuple[list[_Rule], list[str]]:
    """Add the user's own C and headers under c/, in the same places relative to each other."""
    from schemeopt.toolchain.foreign import compile_foreign

    with scratch_folder() as scratch:
        shop = Workshop(find_compiler(), Path(scratch), lambda step, progress: None)
        compiled: Compiled = compile_foreign(build, shop)
    folders = [folder for unit in compiled.units for folder in unit.folders]
    root = os.path.commonpath([os.path.abspath(path) for path in [*folders, *compiled.own_files]])

    def copy_of(path: Path) -> str:
        return _plain(os.path.normpath(Path("c", os.path.relpath(path, root))))

    files |= {copy_of(path): path.read_bytes() for path in compiled.own_files}
    rules = []
    for number, unit in enumerate(compiled.units):
        words = [word for folder in unit.folders for word in ("-I", copy_of(folder))]
        words += ["-include", copy_of(unit.source)] if unit.source else []
        files[f"generated/declared{number}.c"] = unit.text.encode()
        rules.append(_Rule(f"generated/declared{number}.c", words))
    return rules, [*map(_plain, compiled.libraries)]


def _plain(name: str) -> str:
    if not _PLAIN.fullmatch(name):
        raise BuildError(f"a Makefile cannot name {name!r}; use only letters, digits and ._+-")
    return name
