"""No kind of value leaks. For a longer run:  python tests/embed/test_embed_leaks.py 1000000"""

import contextlib
import gc
import mmap
import sys
from pathlib import Path

import numpy

import schemeopt

SOURCE = """
(import (scheme base) (srfi 4) (srfi 69) (schemeopt python))
(define (same x) x)
(define (call f) (f))
(define (size table) (hash-table-size table))
(define-record-type point (make-point x y) point? (x point-x) (y point-y))
(define (dot a b) (* (f64vector-ref a 0) (f64vector-ref b 0)))
(define (text bytes) (utf8->string bytes))
(define (numbers) (make-f64vector 4 1.0))
(define (overflow) (make-vector 100000000 0))
(define (twice x) (list x x))
(define (probe object) (list (python-attribute object "start") (python->list object)))
"""


def workloads(m):
    masked = numpy.ma.array([1.0], mask=[1])

    def refused(error, procedure, *arguments):
        with contextlib.suppress(error):
            procedure(*arguments)
            raise AssertionError

    return {
        "dict": lambda: m.size({"a": [1, {"b": 2.5}], "c": "d"}),
        "table handle": lambda: dict(m.same({"a": 1})),
        "record handle": lambda: m.make_point(1, [2]).y,
        "to_python": lambda: schemeopt.to_python(m.make_point({"a": 1}, 2)),
        "opaque": lambda: m.same([object(), set()]),
        "(schemeopt python)": lambda: m.probe(range(2)),
        "callback": lambda: m.call(lambda: {"a": object()}),
        "callback's exception": lambda: refused(ZeroDivisionError, m.call, lambda: 1 / 0),
        "keywords": lambda: m.make_point(y=1, x=2),
        "bytearray": lambda: m.text(bytearray(b"text")),
        "arrays": lambda: m.dot(numpy.ones(8), numpy.ones(8)),
        "read-only array": lambda: m.same(numpy.frombuffer(bytes(64))),
        "strided array": lambda: m.same(numpy.ones(32)[::2]),
        "refused array": lambda: refused(TypeError, m.same, [{}, masked]),
        "numeric vector": lambda: numpy.asarray(m.numbers()),
        "shared string": lambda: m.twice("x" * 100),
    }


def growth(m, work, calls):
    """In resident bytes and in Python's objects, after enough calls for the heap to settle."""

    def measure(count):
        for _ in range(count):
            work()
        # What a dropped handle held waits for a full collection, and this brings one on.
        with contextlib.suppress(MemoryError):
            m.overflow()
        gc.collect()
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        return pages * mmap.PAGESIZE, sys.getallocatedblocks()

    before, after = measure(calls // 3), measure(calls)
    return after[0] - before[0], after[1] - before[1]


def test_nothing_leaks():
    from support import run

    result = run([sys.executable, __file__, 15_000], env={"SCHEMEOPT_GC_STRESS": "0"})
    rows = [line.split("\t") for line in result.stdout.splitlines()]
    assert (len(rows), result.stderr) == (16, "")
    assert [name for name, _, objects in rows if int(objects) > 100] == []
    # The old space may grow by 8 MiB before its first full collection.
    assert sum(int(size) for _, size, _ in rows) < 16 << 20


if __name__ == "__main__":
    module = schemeopt.compile(SOURCE, timeout=60, heap_limit="16M")
    for name, work in workloads(module).items():
        print(name, *growth(module, work, int(sys.argv[1])), sep="\t", flush=True)
