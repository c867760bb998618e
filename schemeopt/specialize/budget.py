"""How much the specializer may add to a program. The C compiler's time grows with it."""

from __future__ import annotations

from collections import Counter

from schemeopt.core.ir import Expr
from schemeopt.source import Position
from schemeopt.specialize.trees import size_of

_BASE_NODES = 1500


class Budget:
    def __init__(self, program: Expr) -> None:
        self._nodes = _BASE_NODES + size_of(program) // 2
        # By the procedure's position, which outlasts a round of cp0.
        self.copies_for_constants: Counter[Position] = Counter()

    def spend(self, nodes: int) -> bool:
        if nodes > self._nodes:
            return False
        self._nodes -= nodes
        return True
