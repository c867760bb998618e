"""Run time beside C's, on programs that are written in both languages.

twins/NAME.c is the twin of NAME.scm, and of each NAME.VARIANT.scm. All must print the same.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

from benchmarks.measure import Failure
from benchmarks.report import table
from benchmarks.workbench import Workbench
from schemeopt.toolchain.compiler import find_compiler

TWINS = sorted(Path(__file__).with_name("twins").glob("*.scm"))


def twin_of(source: Path) -> Path:
    return source.with_name(source.name.partition(".")[0] + ".c")


def _build_twin(bench: Workbench, source: Path) -> Path:
    twin = twin_of(source)
    executable = bench.folder / f"{twin.stem}-in-c"
    result = bench.meter.run([*find_compiler().command, "-O2", twin, "-lm", "-o", executable])
    if result.status:
        raise Failure(f"could not compile {twin}:\n{result.stderr}")
    return executable


def report(bench: Workbench, sources: Sequence[Path] = TWINS) -> str:
    """Both start in about a millisecond, so start-up is not taken off."""
    rows, ratios = [], {}
    for source in sources:
        commands = [[bench.build(source).executable], [_build_twin(bench, source)]]
        ours, theirs = [max(cost.cpu_seconds, 1e-3) for cost in bench.race(commands, source)]
        ratios[source.stem] = ours / theirs
        rows.append([source.stem, f"{ours:.3f}", f"{theirs:.3f}", f"{ours / theirs:.2f}"])
    worst = max(ratios, key=ratios.__getitem__)
    return (
        f"{table(['twin', 's', 'C s', 'ratio'], rows)}\n\n"
        f"Geometric mean: {geometric_mean(ratios.values()):.2f} of C's time. "
        f"Worst: {worst}, {ratios[worst]:.2f}."
    )
