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


class StartUp(NamedTuple):
    """What each system costs to run a program that does nothing."""

    ours: Cost
    chez: Cost


def start_up_costs(bench: Workbench) -> StartUp:
    ours: Command = [bench.build(bench.idle).executable]
    return StartUp(*bench.race([ours, bench.build_with_chez(bench.idle)], bench.idle))


def race(bench: Workbench, source: Path, start_up: StartUp) -> Result:
    built = bench.build(source)
    costs = bench.race([[built.executable], bench.build_with_chez(source)], source)
    ours, chez = [
        cost._replace(cpu_seconds=max(cost.cpu_seconds - idle.cpu_seconds, 1e-3))
        for cost, idle in zip(costs, start_up, strict=True)
    ]
    return Result(source.stem, source.read_bytes().count(b"\n"), built.seconds, ours, chez)


def report(results: Sequence[Result], start_up: StartUp) -> str:
    """A row for each program, and then the means."""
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
    worst = max(results, key=lambda result: result.time_ratio)
    build = median([result.build_seconds for result in results])
    return (
        f"{table(heading, rows)}\n\n"
        f"Geometric mean: {time:.2f} of Chez's time. "
        f"Worst: {worst.name}, {worst.time_ratio:.2f}. Median build: {build:.2f} s.\n"
        f"{memory_report(results, start_up)}"
    )


def memory_report(results: Sequence[Result], start_up: StartUp) -> str:
    """Memory at start-up, and apart from it the programs with real heaps.

    A small program's peak is its system's start-up, so a mean over all programs would say little
    else. A heap counts as real if either system's peak is at least twice Chez's start-up.
    """
    ours, chez = start_up.ours.megabytes, start_up.chez.megabytes
    text = f"Memory at start-up: {ours:.0f} MB, against Chez's {chez:.0f} MB."
    peaks = [(result.ours.megabytes, result.chez.megabytes) for result in results]
    large = [pair for pair in peaks if max(pair) >= 2 * chez]
    if not large:
        return text
    whole = geometric_mean([mine / theirs for mine, theirs in large])
    # No growth counts as a megabyte, so that the ratio exists.
    grown = geometric_mean([max(mine - ours, 1) / max(theirs - chez, 1) for mine, theirs in large])
    return (
        f"{text}\nPrograms that reach {2 * chez:.0f} MB: {len(large)}. They take {whole:.2f} of "
        f"Chez's peak memory, or {grown:.2f} with each system's start-up taken off."
    )
