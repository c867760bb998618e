"""Rows: the Scheme side of a Python module."""

from schemeopt.primitives.row import Primitive
from schemeopt.primitives.types import LIST, VECTOR

# (%embed exports) is a module's value: its exports, and the procedures that Python enters by.
ROWS = (Primitive("%embed", (LIST,), VECTOR, library="embed"),)
