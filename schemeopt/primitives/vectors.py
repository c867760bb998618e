"""Rows: vectors."""

from schemeopt.primitives.row import Primitive

ROWS: tuple[Primitive, ...] = ()
