"""What a whole build costs at one size of source, and at ten times that size."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from benchmarks.cp0_scaling import ordinary
from benchmarks.report import table
from benchmarks.workbench import IMPORT, Built, Workbench

_PARTS = ("interp", "wordfreq", "pipelines", "nbody")


def libraries(times: int) -> str:
    """Copies of real programs, each a library of one program."""
    names, texts = [], []
    for copy in range(times):
        for part in _PARTS:
            text = (Path(__file__).with_name("programs") / f"{part}.scm").read_text()
            names.append(f"({part} {copy})")
            imports, body = "".join(IMPORT.findall(text)), IMPORT.sub("", text)
            texts.append(f"(define-library {names[-1]} {imports} (begin {body}))\n")
    return f"{''.join(texts)}(import {' '.join(names)})\n"


PROGRAMS: dict[str, Callable[[int], str]] = {
    "copies of four programs": libraries,
    "a chain of small procedures": lambda times: ordinary(500 * times),
}


def _build(bench: Workbench, text: str) -> Built:
    source = bench.folder / "scaling.scm"
    source.write_text(text)
    return bench.build(source)


def report(bench: Workbench) -> str:
    """Each size is built once. A linear build gives ratios of at most 10."""
    rows = []
    for name, generate in PROGRAMS.items():
        small, large = _build(bench, generate(1)), _build(bench, generate(10))
        rows.append(
            [
                name,
                str(generate(1).count("\n")),
                f"{small.seconds:.1f}",
                f"{small.megabytes:.0f}",
                f"{large.seconds / small.seconds:.1f}",
                f"{large.megabytes / small.megabytes:.1f}",
            ]
        )
    return table(["source", "lines", "s", "MB", "time at 10 times", "memory at 10 times"], rows)
