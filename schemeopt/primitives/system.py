"""Rows: system."""

from schemeopt.primitives.row import Primitive

ROWS: tuple[Primitive, ...] = ()
