"""The primitives that evaluated code reaches through a table of their values."""

from __future__ import annotations

from schemeopt.primitives import PRIMITIVES, evaluation, foreign
from schemeopt.primitives.row import Primitive

# Compiled code wants constants as their operands. (%record-primitives) gives stand-ins.
_ONLY_CALLED = ("%record", "%record-ref", "%record-set!")


def can_be_value(row: Primitive) -> bool:
    return bool(row.library or row.rest is None) and row.name not in _ONLY_CALLED


def value_rows() -> list[Primitive]:
    """Every row that can be a value, apart from those of the evaluator itself and of C."""
    others = {*evaluation.ROWS, *foreign.ROWS}
    return [row for row in PRIMITIVES.values() if can_be_value(row) and row not in others]
