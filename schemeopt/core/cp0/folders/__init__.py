"""Rewrites of calls to particular primitives. Importing a module adds its family to the table.

table.py       what a folder is, and the rules that it must follow
predicates.py  `not`, the equalities and type tests
arithmetic.py  arithmetic with some constant operands
sequences.py   parts of pairs, lists, vectors and strings that are built in sight
records.py     the same for records
control.py     `apply`, `call-with-values` and `make-parameter`
mapping.py     `map`, `for-each` and their kin
"""

from schemeopt.core.cp0.folders import arithmetic, control, mapping, predicates, records, sequences
from schemeopt.core.cp0.folders.table import FOLDERS

__all__ = ["FOLDERS", "arithmetic", "control", "mapping", "predicates", "records", "sequences"]
