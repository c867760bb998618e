"""Object files for the runtime and for a program's units, each cached by what it is made from."""

from __future__ import annotations

import json
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache as memoize
from pathlib import Path
from typing import NamedTuple

from schemeopt.base import cache
from schemeopt.base.files import RUNTIME, contents
from schemeopt.base.fingerprint import fingerprint
from schemeopt.base.options import Effort
from schemeopt.toolchain import flags
from schemeopt.toolchain.compiler import Compiler, check_headers, gmp_header_flags
from schemeopt.toolchain.jobs import Jobs, processors, run_job, started_jobs

_INCLUDE = re.compile(rb'#[ \t]*include[ \t]*"([^"]+)"')

# Generated C includes these by their bare names. They name other headers from the runtime's root.
_UNIT_HEADERS = ("include/scheme.h", "include/program.h", "foreign/values.h")
_UNIT_SEARCH_PATH = ("-iquote", str(RUNTIME / "include"), "-iquote", str(RUNTIME))

# Only a profiled build links this.
SAMPLER = "host/profile/sampler.c"


class Workshop(NamedTuple):
    """What the steps of one build share."""

    compiler: Compiler
    # A scratch folder, which is deleted after the build.
    folder: Path
    # Called with the name of each step as it starts, and with its progress, such as "3/8".
    starting: Callable[[str, str], None]


def runtime_sources(module: bool, calls_c: bool = False) -> list[str]:
    """An executable is entered through host/main.c, and a module through host/python/."""
    other_host = "host/main.c" if module else "host/python/"
    unwanted = (other_host, SAMPLER, *([] if calls_c else ["foreign/"]))
    return [n for n in contents(RUNTIME) if n.endswith(".c") and not n.startswith(unwanted)]


def calls_c(units: Sequence[str]) -> bool:
    return any("scm_foreign_" in text for text in units)


def runtime_archive(sources: Sequence[str], shop: Workshop) -> list[Path]:
    """The runtime's objects as one archive, or one by one on a system without `ar`.

    The archive is one entry of the cache, and the linker reads only the members that are used. So
    a file that is added to the runtime does not slow the builds that have no use for it.
    """
    compile_flags = shop.compiler.compile_flags(flags.RUNTIME)
    key = cache.key("archive", fingerprint(), shop.compiler.identity, *compile_flags, *sources)
    archive = shop.folder / "runtime.a"
    if not _restore(key, archive):
        objects = runtime_objects(sources, shop)
        if not shutil.which("ar"):
            return objects
        run_job(["ar", "rcs", str(archive), *map(str, objects)], shop.compiler)
        cache.write(key, archive.read_bytes())
    return [archive]


def runtime_objects(sources: Iterable[str], shop: Workshop) -> list[Path]:
    """An object file for each of the runtime's `sources`, compiled only if the cache lacks it."""
    common = cache.key(shop.compiler.identity, *shop.compiler.compile_flags(flags.RUNTIME))
    keys = {name: cache.key(common, _digest(name)) for name in sources}
    objects = {name: shop.folder / f"{key}.o" for name, key in keys.items()}
    if stale := [name for name in keys if not _restore(keys[name], objects[name])]:
        shop.starting("runtime", "")
        # A missing package is reported before the work, and not after most of it.
        check_headers(shop.compiler)
        with cache.locked():
            # Another build may have compiled them while this one waited for the lock.
            stale = [name for name in stale if not _restore(keys[name], objects[name])]
            for name, built in _compile_runtime(stale, shop):
                cache.write(keys[name], built.read_bytes())
                built.rename(objects[name])
    return list(objects.values())


class UnitObjects:
    """An object file for each unit of generated C, compiled only if the cache lacks it.

    A unit's key covers its text, the runtime's headers, the compiler and the flags.
    """

    def __init__(self, unit_flags: Sequence[str], debug: bool, shop: Workshop, jobs: Jobs) -> None:
        compiler = shop.compiler
        chosen = compiler.compile_flags([*unit_flags, *(flags.GCC_UNIT if compiler.is_gcc else ())])
        # Debugging information names these folders, so they are part of the key.
        places = [str(Path.cwd()), str(RUNTIME)] if debug else []
        self._common = cache.key(compiler.identity, *chosen, *places, *map(_digest, _UNIT_HEADERS))
        self._command = [*compiler.command, "-c", *_UNIT_SEARCH_PATH, *chosen]
        if debug:
            self._command += ["-g", f"-fdebug-prefix-map={shop.folder}=."]
        self._shop, self._jobs = shop, jobs
        self._objects: dict[str, Path] = {}
        self._stale: list[str] = []

    def start(self, text: str, effort: Effort) -> None:
        lighter = flags.GCC_FOR_EFFORT[effort] if self._shop.compiler.is_gcc else ()
        key = cache.key(self._common, *lighter, text)
        made = self._objects[key] = self._shop.folder / f"{key}.o"
        if not _restore(key, made):
            source = self._shop.folder / f"unit-{key[:16]}.c"
            source.write_bytes(text.encode(errors="surrogateescape"))
            self._stale.append(key)
            self._jobs.add([*self._command, *lighter, str(source), "-o", str(made)])

    def finish(self) -> list[Path]:
        self._shop.starting("cc", "")
        for count, index in enumerate(self._jobs.successes(), 1):
            cache.write(self._stale[index], self._objects[self._stale[index]].read_bytes())
            self._shop.starting("cc", f"{count}/{len(self._stale)}")
        return list(self._objects.values())


def cffi_command(
    folder: Path,
    compiler: Compiler,
    *,
    name: str,
    link: Sequence[str],
    declarations: str = "",
    source: str = "",
    settings: Mapping[str, Sequence[str]],
) -> list[str]:
    """A command that has cffi build `folder`/module.so."""
    compile_flags = ["-iquote", str(RUNTIME), *compiler.compile_flags(flags.RUNTIME)]
    job = {
        "name": name,
        "declarations": declarations,
        "source": source,
        "folder": str(folder),
        "compile": shlex.join(compiler.command),
        "link": shlex.join(link),
        "settings": {"extra_compile_args": compile_flags + gmp_header_flags(), **settings},
    }
    folder.mkdir()
    (folder / "job.json").write_text(json.dumps(job))
    script = Path(__file__).with_name("cffi_job.py")
    return [sys.executable, "-P", str(script), str(folder / "job.json")]


def _restore(key: str, destination: Path) -> bool:
    """Copies an entry of the cache to `destination`; false if there is none.

    The linker reads the copy, since another process may evict the entry meanwhile.
    """
    content = cache.read(key)
    if content is not None:
        destination.write_bytes(content)
    return content is not None


def _compile_runtime(names: list[str], shop: Workshop) -> Iterable[tuple[str, Path]]:
    """Compiles files of the runtime, and yields each name with its object file.

    cffi compiles one file after another, so the files are dealt out, longest first, to one cffi
    process for each processor.
    """
    names = sorted(names, key=lambda name: -len(contents(RUNTIME)[name]))
    count = min(processors(), len(names))
    shares = [names[first::count] for first in range(count)]
    commands = [
        cffi_command(
            shop.folder / f"runtime{index}",
            shop.compiler,
            name="runtime",
            # Only the objects are wanted: they cannot link without a program.
            link=["true"],
            settings={"sources": [str(RUNTIME / name) for name in share]},
        )
        for index, share in enumerate(shares)
    ]
    with started_jobs(commands, shop.compiler) as jobs:
        for index in jobs:
            built = list((shop.folder / f"runtime{index}").rglob("*.o"))
            for name in shares[index]:
                ending = f"{RUNTIME.name}/{name.removesuffix('.c')}.o"
                yield name, next(path for path in built if path.match(ending))


@memoize
def _includes(name: str) -> list[str]:
    """The runtime's own headers that a file includes. It names each from the runtime's root."""
    return [header.decode() for header in _INCLUDE.findall(contents(RUNTIME)[name])]


@memoize
def _file_digest(name: str) -> str:
    return cache.key(name, contents(RUNTIME)[name])


def _digest(name: str) -> str:
    """A digest of one file of the runtime and of all that it includes, directly or not."""
    reached = [name]
    for includer in reached:
        reached += [header for header in _includes(includer) if header not in reached]
    return cache.key(*map(_file_digest, reached))
