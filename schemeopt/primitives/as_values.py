"""The primitives that evaluated code reaches through a table of their values."""

from __future__ import annotations

from schemeopt.primitives import PRIMITIVES, evaluation, foreign
from schemeopt.primitives.row import Primitive

# Compiled code wants constants as their operands. (%record-primitives) gives stand-ins.
_ONLY_CALLED = ("%record", "%record-ref", "%record-set!")


def value_rows() -> list[Primitive]:
    """Every row that can be a value, apart from those of the evaluator itself and of C."""
    return [
        row
        for name, row in PRIMITIVES.items()
        if (row.library or row.rest is None)
        and name not in _ONLY_CALLED
        and row not in evaluation.ROWS
        and row not in foreign.ROWS
    ]
