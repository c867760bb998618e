"""Runs many programs in one build, under one configuration, and gives a line for each."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from schemeopt.base.options import MAX_CALLEE_SAVES, OPTIONAL_PASS_NAMES

from support import SCHEMEOPT, run

HERE = Path(__file__).parent
CHEZ = shutil.which("chezscheme") or shutil.which("chez")

# A configuration is flags for the build, or one of the last three.
REFERENCE, DEFAULT = "-O0", "-O2"
WITH_CHEZ, COLLECTING, TIGHT = "chez", "collect at every poll", "tight limits"
VARIANTS = (
    *(f"--disable {name}" for name in OPTIONAL_PASS_NAMES),
    *(f"--callee-saves {count}" for count in range(MAX_CALLEE_SAVES)),
    COLLECTING,
    TIGHT,
)
# A line that starts so is no program's own.
BROKEN = "broken: "
TOO_SLOW = f"{BROKEN}too slow"
NOT_RUN = "not run"

_IMPORTS = """(import (scheme base) (scheme case-lambda) (scheme cxr) (scheme inexact) (scheme lazy)
        (scheme read) (scheme write) (srfi 151))
"""
_SECONDS = 20


def source_of(programs, prelude=_IMPORTS):
    texts = [program.text(number) for number, program in enumerate(programs)]
    names = " ".join(f"program-{number}" for number in range(len(programs)))
    harness = (HERE / "harness.scm").read_text()
    return "\n".join([prelude, harness, *texts, f"(run-programs (list {names}))\n"])


def outputs(programs, configuration):
    """If the build fails, the first program that makes it fail is BROKEN and the rest NOT_RUN."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "batch.scm")
        if configuration == WITH_CHEZ:
            source.write_text(source_of(programs, (HERE / "chez.scm").read_text()))
            return _lines([CHEZ, "--script", source], len(programs))
        source.write_text(source_of(programs))
        stressed = configuration in (COLLECTING, TIGHT)
        command = [sys.executable, "-P", HERE / "tight.py"] if configuration == TIGHT else SCHEMEOPT
        flags = [] if stressed else configuration.split()
        built = run([*command, "build", source, *flags], cwd=folder)
        if built.returncode == 0:
            settings = {"SCHEMEOPT_GC_STRESS": "1"} if stressed else {}
            return _lines([Path(folder, "batch")], len(programs), settings)
    lines = [NOT_RUN] * len(programs)
    if len(programs) > 1:
        half = len(programs) // 2
        for start, end in ((0, half), (half, len(programs))):
            lines[start:end] = outputs(programs[start:end], configuration)
            if any(line.startswith(BROKEN) for line in lines):
                return lines
    return [f"{BROKEN}the build failed\n{built.stderr[-1500:]}", *lines[1:]]


def _lines(command, count, settings=None):
    """After a crash, starts again at the next program."""
    lines = []
    while len(lines) < count:
        try:
            result = run(command, stdin=str(len(lines)), env=settings, timeout=_SECONDS)
            text, fault = result.stdout, f"{BROKEN}status {result.returncode} {result.stderr[:300]}"
        except subprocess.TimeoutExpired as expired:
            text, fault = (expired.stdout or b"").decode(errors="replace"), TOO_SLOW
        lines += text.split("\n")[:-1]
        if len(lines) < count:
            lines.append(fault)
    return lines[:count]
