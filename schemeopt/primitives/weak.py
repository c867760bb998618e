"""Rows: ephemerons, which runtime/heap/ephemerons.h describes, and asking for a collection.

None is DISCARD but the constructor and the predicate: any collection may change what the others
give, so each must stay where it was written.
"""

from schemeopt.primitives.row import Flag, Primitive, Requirement
from schemeopt.primitives.types import ANY, BOOLEAN, FIXNUM, OTHER, UNSPECIFIED

_ACCESS = Flag.INFALLIBLE | Flag.NO_ALLOCATION
_EPHEMERON = (Requirement("%ephemeron?", (0,), "not an ephemeron"),)

ROWS = (
    # (%make-ephemeron key value)
    Primitive("%make-ephemeron", (ANY, ANY), OTHER, Flag.DISCARD | Flag.UNRESTRICTED,
              c_name="scm_make_ephemeron"),
    Primitive("%ephemeron?", (ANY,), BOOLEAN, Flag.PREDICATE, c_name="scm_is_ephemeron"),
    Primitive("%ephemeron-key", (ANY,), ANY, _ACCESS, c_name="scm_ephemeron_key",
              requires=_EPHEMERON),
    Primitive("%ephemeron-value", (ANY,), ANY, _ACCESS, c_name="scm_ephemeron_value",
              requires=_EPHEMERON),
    Primitive("%ephemeron-broken?", (ANY,), BOOLEAN, _ACCESS, c_name="scm_ephemeron_is_broken",
              requires=_EPHEMERON),
    Primitive("%broken-ephemeron-count", (), FIXNUM, _ACCESS, c_name="scm_broken_ephemeron_count"),
    Primitive("%keep-alive", (ANY,), UNSPECIFIED, _ACCESS, c_name="scm_keep_alive"),
    Primitive("%collect", (), ANY, Flag.CONTROL, c_name="scm_collect_now"),
)  # fmt: skip
