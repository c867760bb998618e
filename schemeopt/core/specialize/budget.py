"""Limits how much the specializer adds to a program, since the C compiler's time grows with it."""

from schemeopt.base.source import Site

_BASE_NODES = 1500
# A program may grow by half, up to this many nodes. Beyond that it may grow by a twentieth.
_MOST_OF_HALF = 5000


class Budget:
    """The number of nodes that copies and fused loops, together, may still add."""

    def __init__(self, program_size: int, run_once: set[Site]) -> None:
        # The sites of the calls that run once: see core/once.py.
        self.run_once = run_once
        self._nodes = _BASE_NODES + min(program_size // 2, _MOST_OF_HALF + program_size // 20)

    def allows(self, nodes: int) -> bool:
        return nodes <= self._nodes

    def spend(self, nodes: int) -> None:
        self._nodes -= nodes
