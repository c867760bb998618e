"""Rows: the Scheme side of a Python module."""

from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.types import ANY, BOOLEAN, LIST, PROCEDURE, RECORD, SYMBOL, VECTOR

ROWS = (
    # (%embed exports empty-table fill-table! inspect-table) is a module's value: its exports, and
    # what Python enters by.
    Primitive("%embed", (LIST, RECORD, PROCEDURE, PROCEDURE), VECTOR, library="embed"),
    # Is a call from Python under way?
    Primitive("%in-module?", (), BOOLEAN, library="embed"),
    # (%call-python who service arguments)
    Primitive("%call-python", (SYMBOL, SYMBOL, LIST), ANY, Flag.CAPTURES, library="embed"),
    Primitive("%foreign?", (ANY,), BOOLEAN, Flag.PREDICATE, c_name="scm_is_foreign"),
)
