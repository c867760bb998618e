"""Rows that work on several raw doubles at once. Only the `loops` pass makes them.

The row `%lanes-NAME` is `scm_lanes_NAME` in runtime/platform/wide.h.
"""

from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.types import ADDRESS, BOOLEAN, DOUBLE, FIXNUM, LANES, UNSPECIFIED
from schemeopt.primitives.unboxed import unchecked

COUNT = 2

LOAD = unchecked("lanes_load", (ADDRESS, FIXNUM), LANES, Flag.DISCARD | Flag.SIMPLE)
STORE = unchecked("lanes_store", (ADDRESS, FIXNUM, LANES), UNSPECIFIED, Flag.SIMPLE)
SPREAD = unchecked("lanes_spread", (DOUBLE,), LANES)

# Each takes the address and first index of a store, and then those of another access.
_PLACES = (ADDRESS, FIXNUM, ADDRESS, FIXNUM)
# If both move on together: are they the same element, or too far apart to be in one group of lanes?
ARE_APART = unchecked("lanes_are_apart", _PLACES, BOOLEAN)
# If the other stays where it is: does the store miss it in the first turn and in so many more?
IS_PASSED_BY = unchecked("lanes_pass_by", (*_PLACES, FIXNUM), BOOLEAN)

_COUNTS = {"add": 2, "subtract": 2, "multiply": 2, "divide": 2}
_COUNTS |= dict.fromkeys(("same", "negate", "square", "reciprocal", "abs"), 1)
# By the name of the row for one double.
WIDE_FORMS: dict[str, Primitive] = {
    f"%fl-{name}": unchecked(f"lanes_{name}", (LANES,) * count, LANES)
    for name, count in _COUNTS.items()
}
