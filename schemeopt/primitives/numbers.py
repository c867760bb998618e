"""Rows: numbers."""

from schemeopt.primitives.row import Primitive

ROWS: tuple[Primitive, ...] = ()
