"""`make bench`."""

from __future__ import annotations

import os
import platform
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import click

from benchmarks import (
    build_scaling,
    calling_c,
    cp0_scaling,
    embedding,
    evaluation,
    hello,
    kernel_gains,
    passes,
    race,
    sweep,
    text_race,
    twin_race,
)
from benchmarks.measure import Failure
from benchmarks.report import chart
from benchmarks.workbench import Workbench, chez_version
from schemeopt.toolchain.compiler import find_compiler

Result = TypeVar("Result")
_SECTIONS = (
    "race",
    "twins",
    "hello",
    "embedding",
    "text",
    "evaluation",
    "c",
    "cliffs",
    "sweep",
    "passes",
    "kernels",
    "builds",
    "cp0",
)
_USUAL_SECTIONS = _SECTIONS[:6]
_CLIFFS = sorted(Path(__file__).with_name("cliffs").glob("*.scm"))
_OUTPUT = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--only", type=click.Choice(_SECTIONS), multiple=True, help="Just this section.")
@click.option("--passes", "with_passes", is_flag=True, help="Also measure what each pass gains.")
@click.option("--flags", default="", help="For each build, as in --flags=-O0.")
@click.option("--runs", type=click.IntRange(min=1), default=5, help="The least of these counts.")
@click.option("--markdown", type=_OUTPUT, help="Write the report to this file too.")
@click.option("--svg", type=_OUTPUT, help="Write a chart of the time ratios.")
def main(
    paths: tuple[Path, ...],
    only: tuple[str, ...],
    with_passes: bool,
    flags: str,
    runs: int,
    markdown: Path | None,
    svg: Path | None,
) -> None:
    """Time programs beside Chez Scheme. PATHS are programs or folders of them.

    NAME.scm runs in its folder, with NAME.in as its input and NAME.out as its expected output, if
    they exist. Chez runs NAME.sps if there is one, and else NAME.scm after chez-prelude.ss.
    """
    sources = [
        source
        for path in paths or [Path(__file__).with_name("programs")]
        for source in (sorted(path.glob("*.scm")) if path.is_dir() else [path])
    ]
    if not sources:
        raise click.UsageError("there is no .scm file to measure")
    sections = set(only or _USUAL_SECTIONS) | ({"passes", "kernels"} if with_passes else set())
    if sections & {"race", "evaluation", "cliffs", "sweep"} and not chez_version():
        raise click.UsageError("install Chez Scheme (Debian: chezscheme), or choose --only")
    failures: list[Failure] = []
    reports = []
    with tempfile.TemporaryDirectory() as folder:
        try:
            bench = Workbench(Path(folder), shlex.split(flags), runs)
            for text in _reports(bench, sections, sources, svg, failures):
                click.echo(text + "\n")
                reports.append(text)
        except Failure as failure:
            failures.append(failure)
    if markdown:
        markdown.write_text("\n\n".join(reports) + "\n")
    if failures:
        sys.exit("\n".join(map(str, failures)))


def _reports(
    bench: Workbench,
    sections: set[str],
    sources: Sequence[Path],
    svg: Path | None,
    failures: list[Failure],
) -> Iterator[str]:
    """Measures each wanted section in turn, and yields its report as soon as it is done."""
    yield _setting(bench.runs)
    if "race" in sections:
        start_up = race.start_up_costs(bench)
        results = _each(sources, lambda source: race.race(bench, source, start_up), failures)
        if results:
            yield race.report(list(results.values()), start_up)
        if results and svg:
            ratios = {result.name: result.time_ratio for result in results.values()}
            svg.write_text(chart("Run time over Chez Scheme's (shorter is faster)", ratios))
    if "twins" in sections:
        yield twin_race.report(bench)
    if "hello" in sections:
        yield hello.report(bench)
    if "embedding" in sections:
        yield embedding.report(bench)
    if "text" in sections:
        yield text_race.report(bench)
    if "evaluation" in sections:
        yield evaluation.report(bench)
    if "c" in sections:
        yield calling_c.report(bench)
    if "cliffs" in sections:
        start_up = race.start_up_costs(bench)
        if cliffs := _each(_CLIFFS, lambda source: race.race(bench, source, start_up), failures):
            yield race.report(list(cliffs.values()), start_up)
    if "sweep" in sections:
        yield from _each(sweep.FAMILIES, lambda each: sweep.report(bench, each), failures).values()
    if "passes" in sections:
        comparisons = _each(sources, lambda source: passes.compare(bench, source), failures)
        if comparisons:
            yield passes.report([effect for effects in comparisons.values() for effect in effects])
    if "kernels" in sections:
        yield kernel_gains.report(bench)
    if "builds" in sections:
        yield build_scaling.report(bench)
    if "cp0" in sections:
        yield cp0_scaling.report(bench.runs)


def _each(
    sources: Sequence[Path], measure: Callable[[Path], Result], failures: list[Failure]
) -> dict[Path, Result]:
    """One program's failure does not cost the others' figures."""
    results = {}
    with click.progressbar(sources, file=sys.stderr, hidden=not sys.stderr.isatty()) as progress:
        for source in progress:
            try:
                results[source] = measure(source)
            except Failure as failure:
                failures.append(failure)
    return results


def _setting(runs: int) -> str:
    processors = Path("/proc/cpuinfo").read_text().splitlines()
    names = [line.partition(": ")[2] for line in processors if line.startswith("model name")]
    compiler = subprocess.check_output([*find_compiler().command, "--version"], text=True)
    return (
        f"{names[0] if names else platform.machine()}, {os.cpu_count()} cores; "
        f"{compiler.splitlines()[0]}; Python {platform.python_version()}; "
        f"Chez Scheme {chez_version() or 'not installed'}.\n"
        f"A program's time is the least CPU time of {runs} runs, less its system's start-up."
    )


if __name__ == "__main__":
    main(prog_name="python -m benchmarks")
