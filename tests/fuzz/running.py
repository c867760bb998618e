"""Runs many programs in one build, under one configuration, and gives a line for each."""

import functools
import re
import shutil
import signal
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fuzz.building import BuildFailed, Recipe, build
from fuzz.top_level import IMPORTS
from schemeopt.base.options import MAX_CALLEE_SAVES, OPTIONAL_PASS_NAMES, Options

from support import SCHEMEOPT, run

HERE = Path(__file__).parent
CHEZ = shutil.which("chezscheme") or shutil.which("chez")


class Configuration(NamedTuple):
    name: str
    # How to build the programs; or else the command that interprets them.
    recipe: Recipe | None = None
    interpreter: tuple = ()
    collects_always: bool = False

    def suits(self, program):
        return program.portable or self != WITH_CHEZ

    def changed(self, check=False, quick_c=False):
        """The same with the IRs' checkers, or with C that is not optimized."""
        if not self.recipe:
            return self
        options, tight, already = self.recipe
        return self._replace(
            recipe=Recipe(replace(options, check=check), tight, already or quick_c)
        )


def _with(name, **options):
    return Configuration(name, Recipe(Options(**options)))


REFERENCE = Configuration("-O0", Recipe(Options(optimize=False), quick_c=True))
DEFAULT = _with("-O2")
COLLECTING = DEFAULT._replace(name="collect at every poll", collects_always=True)
WITH_CHEZ = Configuration("chez", interpreter=(CHEZ, "--script"))
INTERPRETED = Configuration("interpreter", interpreter=(*SCHEMEOPT, "run", "--interpret"))
TIGHT = Configuration("tight limits", Recipe(Options(), tight=True), collects_always=True)
# Every batch gets these, but the last may be skipped. Only the first needs a build.
USUAL = (DEFAULT, COLLECTING, *[WITH_CHEZ] * bool(CHEZ), INTERPRETED)
VARIANTS = (
    TIGHT,
    *(_with(f"--disable {name}", disable=frozenset([name])) for name in OPTIONAL_PASS_NAMES),
    *(_with(f"--callee-saves {count}", callee_saves=count) for count in range(MAX_CALLEE_SAVES)),
    _with("no optional pass", optimize=False),
)

# A line that starts so is no program's own.
BROKEN = "broken: "
TOO_SLOW = f"{BROKEN}too slow"
NOT_BUILT = f"{BROKEN}the build failed"
NOT_RUN = "not run"

_HEAP_LIMIT = "64M"
_UNCAUGHT_STATUS = 70
_CPU_SECONDS = 10


def source_of(programs, module=False, interpreter=None):
    texts = [program.text(number) for number, program in enumerate(programs)]
    prelude = [(HERE / "harness.scm").read_text(), IMPORTS]
    if interpreter == WITH_CHEZ:
        # Chez reads a form at a time, so it can return again only to the form that it is in.
        texts = [f"(begin {text})" for text in texts]
        prelude.insert(0, (HERE / "chez.scm").read_text())
    if module:
        texts.append("(define end-program! end-line!)")
    elif not programs[0].kind.alone:
        names = " ".join(f"program-{number}" for number in range(len(programs)))
        # An interpreter is slow to start again after an error, and has no paths that a guard hides.
        bodies = f"(map surviving (list {names}))" if interpreter else f"(list {names})"
        texts.append(f"(run-programs {bodies})")
    return "\n".join([*prelude, *texts, ""])


def outputs(programs, configuration, blame=True):
    """If the build fails, one program is NOT_BUILT: with `blame`, the first that makes it fail."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            command = _prepare(programs, configuration, Path(folder, "batch"))
        except BuildFailed as failure:
            lines = _blame(programs, configuration) if blame else None
            return lines or [f"{NOT_BUILT}\n{str(failure)[-1500:]}", *[NOT_RUN] * len(programs[1:])]
        return _lines(command, len(programs), configuration)


def _prepare(programs, configuration, path):
    """Writes the file to run, and gives a function from the first program's number to a command."""
    recipe = configuration.recipe
    if not recipe:
        if configuration == INTERPRETED:
            _build_interpreter()
        path.write_text(source_of(programs, interpreter=configuration))
        return lambda first: [*configuration.interpreter, path]
    module = programs[0].kind.module and recipe.options.optimize
    recipe = recipe._replace(options=replace(recipe.options, module=module))
    path.write_bytes(build(source_of(programs, module), recipe))
    path.chmod(0o700)
    return lambda first: [sys.executable, "-P", HERE / "host.py", path, first] if module else [path]


@functools.cache
def _build_interpreter():
    """Its first run compiles it, which would pass the limit on a run's time."""
    run([*INTERPRETED.interpreter, "-e", "1"], env={"SCHEMEOPT_CHECK": "0"}, timeout=None)


def _blame(programs, configuration):
    lines, half = [NOT_RUN] * len(programs), len(programs) // 2
    for start, end in ((0, half), (half, len(programs))) if half else ():
        lines[start:end] = outputs(programs[start:end], configuration)
        if any(line.startswith(NOT_BUILT) for line in lines):
            return lines
    return None


def _lines(command, count, configuration):
    """A run prints a line for each top level, then one for each body. If a body ends the process,
    the next run starts at the next body. If a top level does, no body can run."""
    bodies = []
    while len(bodies) < count:
        lines, ending = _run(command(len(bodies)), len(bodies), configuration)
        if len(lines) < count:
            return [ending if number == len(lines) else NOT_RUN for number in range(count)]
        tops = lines[:count]
        bodies += [*lines[count:], ending]
    return [
        body if body.startswith(BROKEN) else f"{top}| {body}"
        for top, body in zip(tops, bodies, strict=False)
    ]


def _run(command, first, configuration):
    """The whole lines that one process prints, and the line of the program that it ended in."""
    settings = {"SCHEMEOPT_HEAP_LIMIT": _HEAP_LIMIT, "SCHEMEOPT_CHECK": "0"}
    if configuration.collects_always:
        settings["SCHEMEOPT_GC_STRESS"] = "1"
    is_slow = configuration.collects_always or configuration.interpreter
    # The limit is on CPU time, so a busy machine makes no faults. Quick C needs the deep stack.
    limits = f'ulimit -c 0; ulimit -S -t {_CPU_SECONDS}; ulimit -s 1000000; exec "$@"'
    result = run(
        ["sh", "-c", limits, "sh", *command],
        stdin=f"{first} {'small' if is_slow else 'large'}",
        env=settings,
        timeout=None,
    )
    # A record type's name ends in its program's place in the batch, which differs between builds.
    *lines, last = re.sub(r"(#<[a-z]+)-\d+", r"\1", result.stdout).split("\n")
    if result.returncode == -signal.SIGXCPU:
        return lines, TOO_SLOW
    if result.returncode == _UNCAUGHT_STATUS and "out of memory" not in result.stderr:
        return lines, f"{last}raised"
    return lines, f"{BROKEN}status {result.returncode} {result.stderr[-300:]}"
