"""Evaluated code: `load` in an executable, beside Chez Scheme's `interpret`."""

from __future__ import annotations

from pathlib import Path
from statistics import geometric_mean

from benchmarks.report import table
from benchmarks.workbench import Workbench

_PROGRAMS = Path(__file__).with_name("evaluated")


def report(bench: Workbench) -> str:
    """Each time leaves out that of loading an empty file."""
    loader, script, empty = [bench.folder / name for name in ("load.scm", "load.ss", "empty.scm")]
    loader.write_text("(load (cadr (command-line)))")
    script.write_text("(current-eval interpret) (load (cadr (command-line)))")
    empty.write_text("")
    executable = bench.build(loader).executable

    def seconds(source: Path) -> list[float]:
        costs = bench.race([[executable, source], ["petite", "--script", script, source]], source)
        return [cost.cpu_seconds for cost in costs]

    idle = seconds(empty)
    rows, ratios = [], []
    for source in sorted(_PROGRAMS.glob("*.scm")):
        ours, chez = [
            max(busy - rest, 1e-3) for busy, rest in zip(seconds(source), idle, strict=True)
        ]
        ratios.append(ours / chez)
        rows.append([source.stem, f"{ours:.3f}", f"{chez:.3f}", f"{ratios[-1]:.2f}"])
    mean = f"Geometric mean: {geometric_mean(ratios):.2f} of the time of Chez's `interpret`."
    return f"{table(['evaluated', 's', 'Chez s', 'ratio'], rows)}\n\n{mean}"
