"""Each family of primitives, and each library, at several sizes and beside Chez Scheme."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from benchmarks.measure import Command, Failure
from benchmarks.report import table
from benchmarks.workbench import Workbench

FAMILIES = sorted(Path(__file__).with_name("families").glob("*.scm"))
_HARNESS = Path(__file__).with_name("sweep-harness.scm")
_HARNESS_IMPORT = (
    "(import (scheme read) (scheme write) (only (schemeopt primitives) %processor-nanoseconds))"
)
_WITHOUT_CHEZ = "libraries"
_NANOSECONDS_PER_RUN = 10_000_000

_N = 20_000
# A size, and how many pairs stay alive meanwhile.
SETTINGS = {"10": (10, 0), "N": (_N, 0), "10 N": (10 * _N, 0), "big heap": (10 * _N, 4_000_000)}


def program(family: Path, for_chez: bool = False) -> str:
    """The family's text, with the harness in place of its first empty line."""
    imports, _, cases = family.read_text("utf-8").partition("\n\n")
    imports = "" if for_chez else f"{_HARNESS_IMPORT}\n{imports}"
    return f"{imports}\n{_HARNESS.read_text('utf-8')}{cases}"


def _costs(bench: Workbench, command: Command) -> dict[str, list[float]]:
    """By case: the nanoseconds for each element, in each setting."""
    settings = " ".join(f"({size} {ballast})" for size, ballast in SETTINGS.values())
    result = bench.meter.run(command, f"{_NANOSECONDS_PER_RUN * bench.runs} ({settings})".encode())
    if result.status:
        raise Failure(f"the sweep exited with {result.status} as {command[0]}:\n{result.stderr}")
    costs = defaultdict(list)
    for line in result.stdout.decode().splitlines():
        name, nanoseconds = line.split("\t")
        costs[name].append(float(nanoseconds))
    return costs


def row(name: str, ours: Sequence[float], chez: Sequence[float]) -> list[str]:
    """Growth is the time at 10 N over that at N, so 10 is linear."""
    _, at_n, at_ten_n, _ = ours
    ratios = [f"{mine / theirs:.2f}" for mine, theirs in zip(ours, chez, strict=False)]
    return [name, f"{at_n:.1f}", f"{10 * at_ten_n / at_n:.0f}", *(ratios or [""] * len(ours))]


def report(bench: Workbench, family: Path) -> str:
    source = bench.folder / family.name
    source.write_text(program(family), "utf-8")
    ours = _costs(bench, [bench.build(source).executable])
    chez: dict[str, list[float]] = {}
    if family.stem != _WITHOUT_CHEZ:
        source.write_text(program(family, for_chez=True), "utf-8")
        chez = _costs(bench, bench.build_with_chez(source))
    heading = [family.stem, "ns at N", "growth", *(f"ratio, {name}" for name in SETTINGS)]
    return table(heading, [row(name, costs, chez.get(name, ())) for name, costs in ours.items()])
