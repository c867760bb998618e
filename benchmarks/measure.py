"""Running one command, and what that cost."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from schemeopt.toolchain.compiler import find_compiler

Command = Sequence[str | Path]


class Failure(Exception):
    """A program could not be built, or gave a wrong result."""


class Run(NamedTuple):
    status: int
    stdout: bytes
    stderr: str
    cpu_seconds: float
    seconds: float
    megabytes: float


class Meter:
    def __init__(self, folder: Path, time_limit: int = 600) -> None:
        self._launcher, self._report = folder / "launcher", folder / "report"
        self._time_limit = time_limit
        source = Path(__file__).with_name("launcher.c")
        subprocess.run([*find_compiler().command, "-O2", source, "-o", self._launcher], check=True)

    def run(
        self,
        command: Command,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
    ) -> Run:
        """Runs it under launcher.c, so that Python's memory does not count towards its peak."""
        result = subprocess.run(
            [self._launcher, self._report, str(self._time_limit), *command],
            input=stdin,
            capture_output=True,
            env={**os.environ, **(env or {})},
            cwd=cwd,
            check=True,
        )
        status, cpu_seconds, seconds, kilobytes = self._report.read_text().split()
        return Run(
            os.waitstatus_to_exitcode(int(status)),
            result.stdout,
            result.stderr.decode(errors="replace"),
            float(cpu_seconds),
            float(seconds),
            int(kilobytes) / 1024,
        )
