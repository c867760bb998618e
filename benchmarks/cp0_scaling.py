"""Show that cp0's time and output grow linearly, even on programs built to make inlining explode.

Each kind of program is optimized at one size and at ten times that size, so a linear cp0 gives
ratios near 10. Time is the processor time of the two rounds of cp0 and of splitting `letrec`.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.report import table
from schemeopt.base.deep_stack import with_deep_stack
from schemeopt.base.options import Build
from schemeopt.base.source import Source
from schemeopt.core.cp0.optimize import optimize
from schemeopt.core.forms import subexpressions
from schemeopt.core.ir import Expr
from schemeopt.core.letrec import split_letrec
from schemeopt.pipeline import run_passes

MODULE = """\
(define (weight-{i} x) (+ (* x {i}) 1))
(define (heavy-{i}? x) (> (weight-{i} x) 100))
(define (total-{i} items)
  (let loop ((items items) (sum 0))
    (cond ((null? items) sum)
          ((heavy-{i}? (car items)) (loop (cdr items) (+ sum (weight-{i} (car items)))))
          (else (loop (cdr items) (total-{previous} (list sum)))))))
(define data-{i} (read))
(for-each (lambda (x) (display (if (heavy-{i}? x) (total-{i} data-{i}) x))) (list 1 (read)))
(display (total-{i} (map weight-{i} data-{i})))
"""


def ordinary(lines: int) -> str:
    count = lines // MODULE.count("\n")
    return "".join(MODULE.format(i=i, previous=max(i - 1, 0)) for i in range(count))


def self_application(count: int) -> str:
    return "(display ((lambda (x) (x x)) (lambda (x) (list (x x) (x x)))))\n" * count


def doubling(depth: int) -> str:
    """Each procedure calls the one before it twice: inlining them all would take 2^depth copies."""
    steps = [f"(define (f{i + 1} x) (f{i} (f{i} x)))\n" for i in range(depth)]
    return f"(define (f0 x) (cons x x))\n{''.join(steps)}(display (f{depth} (read)))"


def nested_twice(depth: int) -> str:
    body = "(twice " * depth + "cdr" + ")" * depth
    return f"(define (twice f) (lambda (x) (f (f x))))\n(display ({body} (read)))"


def nested_thunks(depth: int) -> str:
    """Each attempt inlines its thunk, with all the thunks inside it, and only then gives up."""
    body = "(wrap (lambda () " * depth + "(read)" + "))" * depth
    return f"(define (wrap thunk) (thunk) {'(display (read))' * 20})\n{body}"


PROGRAMS: dict[str, tuple[Callable[[int], str], int]] = {
    "ordinary code, lines": (ordinary, 2000),
    "self-application, copies": (self_application, 100),
    "doubling procedures, depth": (doubling, 100),
    "nested twice, depth": (nested_twice, 1000),
    "nested thunks, depth": (nested_thunks, 1000),
}


class Cost(NamedTuple):
    seconds: float
    nodes: int


def measure(text: str) -> Cost:
    build = Build()
    program: Expr = run_passes(Source(Path("scaling.scm"), text), build, "validate")

    def run() -> Cost:
        start = time.process_time()
        result = program
        for _ in range(2):
            result = split_letrec(optimize(result, build), build)
        return Cost(time.process_time() - start, sum(1 for _ in subexpressions(result)))

    return with_deep_stack(run)


def report(runs: int) -> str:
    rows = []
    for name, (generate, size) in PROGRAMS.items():
        rounds = [[measure(generate(size * times)) for times in (1, 10)] for _ in range(runs)]
        small, large = [min(costs) for costs in zip(*rounds, strict=True)]
        ratios = [f"{large.seconds / small.seconds:.1f}", f"{large.nodes / small.nodes:.1f}"]
        rows.append([name, str(size), f"{small.seconds:.3f}", str(small.nodes), *ratios])
    heading = ["program", "size", "s", "output nodes", "time at 10 times", "output at 10 times"]
    return table(heading, rows)
