"""Rewrites of calls to particular primitives. Each module adds its family to the table."""

from schemeopt.core.cp0.folders import arithmetic, control, mapping, predicates, records, sequences
from schemeopt.core.cp0.folders.table import FOLDERS

__all__ = ["FOLDERS", "arithmetic", "control", "mapping", "predicates", "records", "sequences"]
