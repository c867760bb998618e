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

# The flags of one build.
Variant = tuple[str, ...]

VARIANTS: list[Variant] = [
    *[("--disable", name) for name in OPTIONAL_PASS_NAMES],
    # Each of these two makes up for the other.
    ("--disable", "cp0", "--disable", "inline"),
    ("--callee-saves", "0"),
    ("-O0",),
]
_ALLOCATED = re.compile(r"^allocated +([\d.]+) MiB", re.MULTILINE)


class Figures(NamedTuple):
    seconds: float
    allocated: float
    build_seconds: float

    def over(self, base: Figures) -> Figures:
        return Figures(*[figure / other for figure, other in zip(self, base, strict=True)])


class Effect(NamedTuple):
    """What one variant does to one program: its figures over those of the default build."""

    program: str
    variant: Variant
    ratios: Figures


def compare(bench: Workbench, source: Path, variants: Sequence[Variant] = VARIANTS) -> list[Effect]:
    """The effect of each variant that changes the program.

    The same C gives the same executable, and to time that twice would only measure noise.
    """
    default = bench.build(source)
    builds = {variant: bench.build(source, variant) for variant in variants}
    changed = {
        variant: built
        for variant, built in builds.items()
        if built.executable.read_bytes() != default.executable.read_bytes()
    }
    racing = [default, *changed.values()]
    costs = bench.race([[built.executable] for built in racing], source)
    base, *others = [
        Figures(cost.cpu_seconds, _allocated(bench, built.executable, source), built.seconds)
        for built, cost in zip(racing, costs, strict=True)
    ]
    return [
        Effect(source.stem, variant, figures.over(base))
        for variant, figures in zip(changed, others, strict=True)
    ]


def _allocated(bench: Workbench, executable: Path, source: Path) -> float:
    statistics = bench.run([executable], source, {"SCHEMEOPT_STATS": "1"}).stderr
    if not (found := _ALLOCATED.search(statistics)):
        raise Failure(f"{source} printed no statistics")
    # Next to nothing counts as a megabyte, or one such program would decide the mean.
    return max(float(found[1]), 1)


def report(effects: Sequence[Effect]) -> str:
    """A row for each variant, over just the programs that it changes."""
    rows = []
    for variant in VARIANTS:
        own = [effect for effect in effects if effect.variant == variant]
        figures = ["-"] * 4
        if own:
            columns = zip(*[effect.ratios for effect in own], strict=True)
            worst = max(own, key=lambda effect: effect.ratios.seconds)
            figures = [f"{geometric_mean(column):.2f}" for column in columns]
            figures.append(f"{worst.program} {worst.ratios.seconds:.2f}")
        rows.append([f"`{' '.join(variant)}`", str(len(own)), *figures])
    heading = ["built with", "changed", "run time", "allocation", "build time", "slowed most"]
    note = "Geometric means of the ratios to the default build, over the programs that changed."
    return f"{table(heading, rows)}\n\n{note}"
