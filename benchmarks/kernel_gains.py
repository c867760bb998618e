"""What an optimization gains on its kernel: a small program made of just what it improves.

kernels/NAME.scm is the kernel of the pass NAME, or of the callee-save registers. NAME.MORE.scm is
another for the same.
"""

from __future__ import annotations

from pathlib import Path

from benchmarks.measure import Failure
from benchmarks.passes import Variant, compare
from benchmarks.report import table
from benchmarks.workbench import Workbench

KERNELS = sorted(Path(__file__).with_name("kernels").glob("*.scm"))


def without_its_optimization(kernel: Path) -> Variant:
    name = kernel.name.partition(".")[0]
    return ("--callee-saves", "0") if name == "callee-saves" else ("--disable", name)


def report(bench: Workbench) -> str:
    rows = []
    for kernel in KERNELS:
        variant = without_its_optimization(kernel)
        effects = compare(bench, kernel, [variant])
        if not effects:
            raise Failure(f"{kernel} is the same program with {' '.join(variant)}")
        rows.append([kernel.stem, f"`{' '.join(variant)}`", f"{effects[0].ratios.seconds:.2f}"])
    note = "Run times are ratios to the default build."
    return f"{table(['kernel', 'built with', 'run time'], rows)}\n\n{note}"
