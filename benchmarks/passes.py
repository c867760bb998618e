"""What each optional pass and the callee-save registers contribute, by turning each off."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from benchmarks.measure import Failure
from benchmarks.report import table
from benchmarks.workbench import Workbench
from schemeopt.base.options import OPTIONAL_PASS_NAMES

_VARIANTS = [
    *[["--disable", name] for name in OPTIONAL_PASS_NAMES],
    # Each of these two makes up for the other.
    ["--disable", "cp0", "--disable", "inline"],
    ["--callee-saves", "0"],
    ["-O0"],
]
_ALLOCATED = re.compile(r"^allocated +([\d.]+) MiB", re.MULTILINE)


class Figures(NamedTuple):
    seconds: float
    allocated: float
    build_seconds: float


def compare(bench: Workbench, source: Path) -> list[Figures]:
    """For each variant, its figures over those of the default build."""
    builds = [bench.build(source, flags) for flags in [[], *_VARIANTS]]
    costs = bench.race([[built.executable] for built in builds], source)
    default, *variants = [
        Figures(cost.cpu_seconds, _allocated(bench, built.executable, source), built.seconds)
        for built, cost in zip(builds, costs, strict=True)
    ]
    return [
        Figures(*[figure / base for figure, base in zip(variant, default, strict=True)])
        for variant in variants
    ]


def _allocated(bench: Workbench, executable: Path, source: Path) -> float:
    statistics = bench.run([executable], source, {"SCHEMEOPT_STATS": "1"}).stderr
    if not (found := _ALLOCATED.search(statistics)):
        raise Failure(f"{source} printed no statistics")
    # Next to nothing counts as a megabyte, or one such program would decide the mean.
    return max(float(found[1]), 1)


def report(sources: Sequence[Path], comparisons: Sequence[list[Figures]]) -> str:
    rows = []
    for flags, ratios in zip(_VARIANTS, zip(*comparisons, strict=True), strict=True):
        means = [f"{geometric_mean(column):.2f}" for column in zip(*ratios, strict=True)]
        most, source = max(zip([ratio.seconds for ratio in ratios], sources, strict=True))
        rows.append([f"`{' '.join(flags)}`", *means, f"{source.stem} {most:.2f}"])
    heading = ["built with", "run time", "allocation", "build time", "slowed most"]
    return f"{table(heading, rows)}\n\nGeometric means of the ratios to the default build."
