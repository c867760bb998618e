"""Rows: strings."""

from schemeopt.primitives.row import Primitive

ROWS: tuple[Primitive, ...] = ()
