"""Loops that keep complex numbers as their parts."""

from pathlib import Path

from schemeopt.base.options import Build
from schemeopt.base.source import Source
from schemeopt.pipeline import show_after

from support import run_scheme

PROGRAM = """
(define (orbit c start turns)
  (do ((turn 0 (+ turn 1))
       (z start (+ (- 1 (* z z)) (/ c 2) 0.5-1.0i))
       (far 0.0 (+ far (magnitude z))))
      ((= turn turns) (list z far))))
(let next ((x (read)))
  (unless (eof-object? x)
    (let* ((y (read)) (start (read)))
      (write (orbit (make-rectangular x y) start 2))
      (next (read)))))
"""


def test_the_split_loop_allocates_nothing():
    shown = show_after("complexes", Source(Path("p.scm"), PROGRAM), Build())
    # The one whole number that is made is the result.
    assert "%c-hypot" in shown and shown.count("%join-parts") == 1


def test_inexact_exact_and_real_operands():
    given = "2.0 4.0 0.0+1.0i   2.0 4.0 0   2 4 +i   2.0 0 0.0   2 4.0 3+4.0i"
    results = [run_scheme(PROGRAM, *flags, stdin=given).stdout for flags in ((), ("-O0",))]
    assert results[0] == results[1]
    assert results[0].startswith(f"(-8.75-6.0i {1 + abs(3.5 + 1j)})(-2.75-4.0i {abs(2.5 + 1j)})")
