"""Run time and peak memory beside Chez Scheme, and build time."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

from benchmarks.measure import Command
from benchmarks.report import table
from benchmarks.workbench import Cost, Workbench


class Result(NamedTuple):
    name: str
    lines: int
    build_seconds: float
    ours: Cost
    chez: Cost

    @property
    def time_ratio(self) -> float:
        return self.ours.cpu_seconds / self.chez.cpu_seconds

    @property
    def memory_ratio(self) -> float:
        return self.ours.megabytes / self.chez.megabytes


def start_up_costs(bench: Workbench) -> list[Cost]:
    ours: Command = [bench.build(bench.idle).executable]
    return bench.race([ours, bench.build_with_chez(bench.idle)], bench.idle)


def race(bench: Workbench, source: Path, start_up: Sequence[Cost]) -> Result:
    built = bench.build(source)
    costs = bench.race([[built.executable], bench.build_with_chez(source)], source)
    ours, chez = [
        cost._replace(cpu_seconds=max(cost.cpu_seconds - idle.cpu_seconds, 1e-3))
        for cost, idle in zip(costs, start_up, strict=True)
    ]
    return Result(source.stem, source.read_bytes().count(b"\n"), built.seconds, ours, chez)


def report(results: Sequence[Result]) -> str:
    heading = ["program", "lines", "build s", "s", "Chez s", "ratio", "MB", "Chez MB"]
    rows = [
        [
            result.name,
            str(result.lines),
            f"{result.build_seconds:.2f}",
            f"{result.ours.cpu_seconds:.3f}",
            f"{result.chez.cpu_seconds:.3f}",
            f"{result.time_ratio:.2f}",
            f"{result.ours.megabytes:.0f}",
            f"{result.chez.megabytes:.0f}",
        ]
        for result in results
    ]
    time = geometric_mean([result.time_ratio for result in results])
    memory = geometric_mean([result.memory_ratio for result in results])
    worst = max(results, key=lambda result: result.time_ratio)
    build = median([result.build_seconds for result in results])
    return (
        f"{table(heading, rows)}\n\n"
        f"Geometric mean: {time:.2f} of Chez's time, and {memory:.2f} of its peak memory.\n"
        f"Worst: {worst.name}, {worst.time_ratio:.2f}. Median build: {build:.2f} s."
    )
