"""What it costs to cross between Python and Scheme, and what there is to gain."""

from __future__ import annotations

import sys
import time
import timeit
from pathlib import Path

import numpy

import schemeopt
from benchmarks.measure import Failure
from benchmarks.report import table
from benchmarks.workbench import Workbench

_LIBRARY = Path(__file__).with_suffix(".sld")
_ITEMS = 1_000_000
_CALLS = 200_000


def _fibonacci(n: int) -> int:
    return n if n < 2 else _fibonacci(n - 1) + _fibonacci(n - 2)


def report(bench: Workbench) -> str:
    """Each crossing is timed many times over, with Python's collector on as in real use."""
    module = schemeopt.load(_LIBRARY)
    integers, floats = list(range(_ITEMS)), [n / 3 for n in range(_ITEMS)]
    if module.same(floats) != floats or module.fibonacci(20) != _fibonacci(20):
        raise Failure(f"{_LIBRARY} gave a wrong result")
    names = {"m": module, "integers": integers, "floats": floats, "fibonacci": _fibonacci}
    names |= {"small": numpy.ones(8), "order": {"id": 1, "total": 2.5, "country": "SE"}}

    def seconds(statement: str, count: int = 1) -> float:
        timer = timeit.Timer(statement, "import gc; gc.enable()", time.process_time, names)
        return min(timer.repeat(bench.runs, count)) / count

    def each(statement: str, items: int, count: int = 1) -> str:
        return f"{seconds(statement, count) / items * 1e9:.0f} ns"

    script = "import sys, schemeopt; schemeopt.load(sys.argv[1])"
    loads = [
        bench.run([sys.executable, "-c", script, _LIBRARY], _LIBRARY) for _ in range(bench.runs)
    ]
    gain = seconds("fibonacci(30)") / seconds("m.fibonacci(30)")
    rows = [
        ["a call with one integer", each("m.same(1)", 1, _CALLS)],
        ["a dot product of two NumPy arrays of 8", each("m.dot(small, small)", 1, _CALLS)],
        ["a call with a dict of three entries", each("m.keep(order)", 1, _CALLS)],
        ["a callback with one integer", each(f"m.call_times({_CALLS}, abs)", _CALLS)],
        ["a list of a million integers to Scheme, per item", each("m.keep(integers)", _ITEMS)],
        ["and back", each("m.kept", _ITEMS)],
        ["a list of a million floats to Scheme, per item", each("m.keep(floats)", _ITEMS)],
        ["and back", each("m.kept", _ITEMS)],
        ["a cached `load`, with Python's start", f"{min(run.seconds for run in loads):.2f} s"],
        ["`fibonacci(30)`, speed over Python's", f"{gain:.0f} times"],
    ]
    return table(["from Python", "figure"], rows)
