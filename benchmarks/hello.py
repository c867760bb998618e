"""What the smallest program costs."""

from __future__ import annotations

import subprocess
from pathlib import Path

from benchmarks.report import table
from benchmarks.workbench import SCHEMEOPT, Workbench

_HELLO = Path(__file__).parent.parent / "examples" / "hello.scm"
_STARTS = 50


def report(bench: Workbench) -> str:
    """The least of several runs, builds and cached `run` commands, and the file's size."""
    builds = [bench.build(_HELLO) for _ in range(bench.runs)]
    executable = builds[-1].executable
    starts = [bench.run([executable], _HELLO) for _ in range(_STARTS)]
    command = [*SCHEMEOPT, "run", *bench.flags, str(_HELLO)]
    reruns = [bench.run(command, _HELLO, bench.environment) for _ in range(bench.runs + 1)]
    size = executable.stat().st_size
    subprocess.run(["strip", executable], check=True)
    rows = [
        ["start to exit", f"{min(run.seconds for run in starts) * 1000:.1f} ms"],
        ["peak memory", f"{min(run.megabytes for run in starts):.1f} MB"],
        ["size, as `build` writes it", f"{size:,} bytes"],
        ["size, stripped", f"{executable.stat().st_size:,} bytes"],
        ["build, with the runtime cached", f"{min(built.seconds for built in builds):.2f} s"],
        ["`schemeopt run`, unchanged", f"{min(run.seconds for run in reruns):.2f} s"],
    ]
    return table(["hello world", "figure"], rows)
