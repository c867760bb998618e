"""What a whole build costs at one size of source, at ten times that size, and after an edit."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from benchmarks import build_shapes as shapes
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
    "ten copies of four programs": libraries,
    "a chain of 5,000 procedures": lambda times: ordinary(500 * times),
    "2,000 nested calls": lambda times: shapes.nested(200 * times),
    "a `case` of 1,000 clauses": lambda times: shapes.dispatch(100 * times),
    "a loop of 200 formulas": lambda times: shapes.formulas(20 * times),
    "1,000 tests with `guard`": lambda times: shapes.suite(100 * times),
    "2,000 procedures": lambda times: shapes.procedures(200 * times),
    "a quoted table of 20,000 rows": lambda times: shapes.table(2000 * times),
    "1,000 live variables": lambda times: shapes.live(100 * times),
    "300 assigned variables in a loop": lambda times: shapes.assigned(30 * times),
}


def _build(bench: Workbench, text: str) -> Built:
    source = bench.folder / "scaling.scm"
    source.write_text(text)
    return bench.build(source)


def report(bench: Workbench) -> str:
    """Each is built once, and once at a tenth of its size. Linear growth is at most 10."""
    rows = []
    for name, generate in PROGRAMS.items():
        small, large = _build(bench, generate(1)), _build(bench, generate(10))
        rows.append(
            [
                name,
                f"{large.cpu_seconds:.1f}",
                f"{large.megabytes:.0f}",
                f"{large.cpu_seconds / small.cpu_seconds:.1f}",
                f"{large.megabytes / small.megabytes:.1f}",
            ]
        )
    sizes = table(["source", "CPU s", "MB", "growth in time", "growth in memory"], rows)
    return f"{sizes}\n\n{_edits(bench)}"


def _edits(bench: Workbench) -> str:
    first = _build(bench, shapes.libraries(50))
    rows = [["the first build", f"{first.cpu_seconds:.1f}", "1.00"]]
    edited = shapes.libraries(50, edited=20)
    for name, text in ("one new clause", edited), ("then a comment", f"; A comment.\n{edited}"):
        (bench.folder / "scaling.scm").write_text(text)
        seconds = bench.rebuild(bench.folder / "scaling.scm").cpu_seconds
        rows.append([name, f"{seconds:.1f}", f"{seconds / first.cpu_seconds:.2f}"])
    return table(["50 libraries", "CPU s", "share"], rows)
