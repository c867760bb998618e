"""Building programs with both compilers, and running them against each other."""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import Command, Failure, Meter, Run

SCHEMEOPT = [sys.executable, "-P", "-m", "schemeopt"]
_PRELUDE = Path(__file__).with_name("chez-prelude.ss")
IMPORT = re.compile(r"^\(import(?:\s*\([^()]*\))*\s*\)", re.MULTILINE)


class Built(NamedTuple):
    executable: Path
    seconds: float
    # Of the largest process, be that Python or the C compiler.
    megabytes: float
    cpu_seconds: float


class Cost(NamedTuple):
    """The least of several runs."""

    cpu_seconds: float
    seconds: float
    megabytes: float


class Workbench:
    def __init__(self, folder: Path, flags: Sequence[str], runs: int) -> None:
        self.folder, self.flags, self.runs = folder, flags, runs
        self.meter = Meter(folder)
        self._serial = count()
        # Each build starts from a copy of this cache, which holds the runtime and the libraries.
        self._warm_cache = folder / "warm-cache"
        self._warm_cache.mkdir()
        self.cache = folder / "cache"
        self.idle = folder / "idle.scm"
        self.idle.write_text("(import (scheme base))\n(newline)\n")
        warming = folder / "warming.scm"
        warming.write_text("(import (scheme base) (scheme write))\n(write (features))\n")
        self.build(warming)
        shutil.copytree(self.cache, self._warm_cache, dirs_exist_ok=True)

    @property
    def environment(self) -> dict[str, str]:
        return {"SCHEMEOPT_CACHE": str(self.cache)}

    def build(
        self, source: Path, flags: Sequence[str] = (), env: Mapping[str, str] | None = None
    ) -> Built:
        shutil.rmtree(self.cache, ignore_errors=True)
        shutil.copytree(self._warm_cache, self.cache)
        return self.rebuild(source, flags, env)

    def rebuild(
        self, source: Path, flags: Sequence[str] = (), env: Mapping[str, str] | None = None
    ) -> Built:
        """With the cache as the last build left it."""
        executable = self.folder / f"{source.stem}-{next(self._serial)}"
        command: Command = [*SCHEMEOPT, "build", source, "-o", executable, *self.flags, *flags]
        result = self.meter.run(command, env={**self.environment, **(env or {})})
        if result.status:
            raise Failure(f"schemeopt could not build {source}:\n{result.stderr}")
        return Built(executable, result.seconds, result.megabytes, result.cpu_seconds)

    def build_with_chez(self, source: Path) -> Command:
        """Chez at its best in safe mode: the whole program in one `let`, compiled in advance."""
        text, binary = self.folder / "program.sps", self.folder / f"{next(self._serial)}.chez"
        if (own_version := source.with_suffix(".sps")).exists():
            shutil.copy(own_version, text)
        else:
            body = IMPORT.sub("", source.read_text("utf-8-sig"))
            header = "(import (chezscheme) (prefix (chezscheme) chez:))"
            text.write_text(f"{header}\n(let ()\n{_PRELUDE.read_text()}\n(let ()\n{body}\n))")
        script = f"""(optimize-level 2) (debug-level 0) (generate-inspector-information #f)
                     (compile-program "{text.name}" "{binary.name}")"""
        result = self.meter.run(["chezscheme", "-q"], script.encode(), cwd=self.folder)
        # Chez exits with 0 even after an error.
        if not binary.exists():
            output = result.stdout.decode(errors="replace") + result.stderr
            raise Failure(f"Chez Scheme could not compile {source}:\n{output}")
        # The same run-time system without the compiler, so it starts sooner.
        return ["petite", "--program", binary]

    def run(self, command: Command, source: Path, env: Mapping[str, str] | None = None) -> Run:
        """Runs in the source's folder, on NAME.in, and compares the output with NAME.out."""
        given, expected = source.with_suffix(".in"), source.with_suffix(".out")
        stdin = given.read_bytes() if given.exists() else b""
        result = self.meter.run(command, stdin, env, cwd=source.parent)
        if result.status:
            raise Failure(f"{source} exited with {result.status} as {command[0]}:\n{result.stderr}")
        if expected.exists() and result.stdout != expected.read_bytes():
            raise Failure(f"{source} printed a wrong result as {command[0]}")
        return result

    def race(self, commands: Sequence[Command], source: Path) -> list[Cost]:
        """The commands take turns, so that a busy moment of the machine hits them alike."""
        rounds = [[self.run(command, source) for command in commands] for _ in range(self.runs)]
        return [
            Cost(
                min(run.cpu_seconds for run in runs),
                min(run.seconds for run in runs),
                min(run.megabytes for run in runs),
            )
            for runs in zip(*rounds, strict=True)
        ]


def chez_version() -> str | None:
    if not (shutil.which("chezscheme") and shutil.which("petite")):
        return None
    return subprocess.run(["petite", "--version"], capture_output=True, text=True).stderr.strip()
