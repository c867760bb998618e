"""Rows that only the back end makes. They check nothing, so no program can name them."""

from schemeopt.primitives.machine import OPEN_CODED
from schemeopt.primitives.row import Allocation, Flag, Primitive, Slot
from schemeopt.primitives.types import (
    ADDRESS,
    ANY,
    BOOLEAN,
    COMPNUM,
    FALSE,
    FIXNUM,
    FLONUM,
    NOTHING,
    OTHER,
    PAIR,
    PROCEDURE,
    RECORD,
    UNSPECIFIED,
    VALUES,
)

_WRITE = Flag.INFALLIBLE | Flag.NO_ALLOCATION
_STORE = _WRITE | Flag.HAS_BARRIER
_READ = Flag.DISCARD | _WRITE
_MAKE = Flag.DISCARD | Flag.INFALLIBLE

IS_TRUE = Primitive(
    "%true?", (ANY,), BOOLEAN, Flag.PREDICATE, c_name="scm_is_true", tests=ANY & ~FALSE
)

GLOBAL = Primitive("%global", (ANY,), ANY, _READ, c_name=OPEN_CODED, slot=Slot.GLOBAL)
SET_GLOBAL = Primitive(
    "%set-global!", (ANY, ANY), UNSPECIFIED, _WRITE, c_name=OPEN_CODED, slot=Slot.GLOBAL
)

BOX = Primitive(
    "%box", (ANY,), OTHER, _MAKE, c_name=OPEN_CODED, allocation=Allocation(1, "SCM_BOX")
)
UNBOX = Primitive("%unbox", (OTHER,), ANY, _READ, c_name="scm_unbox", slot=Slot.BOX)
SET_BOX = Primitive(
    "%set-box!", (OTHER, ANY), UNSPECIFIED, _STORE, c_name="scm_set_box", slot=Slot.BOX
)

# (%field record type index) and (%set-field! record type index value)
FIELD = Primitive(
    "%field", (RECORD, OTHER, FIXNUM), ANY, _READ, c_name="scm_field", slot=Slot.FIELD
)
SET_FIELD = Primitive(
    "%set-field!",
    (RECORD, OTHER, FIXNUM, ANY),
    UNSPECIFIED,
    _STORE,
    c_name="scm_set_field",
    slot=Slot.FIELD,
)

# (%values value ...), of any count but one; (%has-values? results count); (%value values index)
MAKE_VALUES = Primitive("%values", (), VALUES, _MAKE, rest=ANY, c_name=OPEN_CODED,
                        allocation=Allocation(1, "SCM_VALUES"))  # fmt: skip
HAS_VALUES = Primitive("%has-values?", (ANY, FIXNUM), BOOLEAN, Flag.PREDICATE,
                       c_name="scm_has_values", demand="the number of values")  # fmt: skip
VALUE = Primitive("%value", (VALUES, FIXNUM), ANY, _READ, c_name="scm_value_at")

# Like set-cdr!, where the old cdr is '() and the new one is a pair that was just made, so that the
# write barrier has less to test.
APPEND_PAIR = Primitive(
    "%append-pair!", (PAIR, PAIR), UNSPECIFIED, _WRITE, c_name="scm_append_pair"
)

COPY = Primitive("%copy", (ANY,), ANY, _READ, c_name=OPEN_CODED, shares_tail=0)

# (%part z index) and (%join-parts real imaginary), for a complex number whose parts are flonums.
IS_INEXACT_COMPLEX = Primitive(
    "%inexact-complex?", (ANY,), BOOLEAN, Flag.PREDICATE, c_name="scm_is_inexact_complex"
)
PART = Primitive("%part", (COMPNUM, FIXNUM), FLONUM, _READ, c_name="scm_complex_part")
JOIN_PARTS = Primitive("%join-parts", (ANY, ANY), COMPNUM, _MAKE, c_name=OPEN_CODED,
                       allocation=Allocation(1, "SCM_COMPNUM"))  # fmt: skip

# Ends a block at a place that no run reaches.
UNREACHABLE = Primitive("%unreachable", (), NOTHING, Flag.SIMPLE, c_name="__builtin_trap")

# (%closure label field ...) and (%environment field ...); the setters close cycles among them.
CLOSURE = Primitive("%closure", (ANY,), PROCEDURE, _MAKE, rest=ANY, c_name=OPEN_CODED,
                    allocation=Allocation(1, tag="SCM_TAG_PROCEDURE"))  # fmt: skip
# (%has-code? procedure label): was the procedure made from that label's lambda?
HAS_CODE = Primitive("%has-code?", (PROCEDURE, ADDRESS), BOOLEAN, Flag.PURE | Flag.SIMPLE,
                     c_name="scm_has_code")  # fmt: skip
FREE = Primitive("%free", (PROCEDURE, FIXNUM), ANY, _READ, c_name="scm_free")
SET_FREE = Primitive(
    "%set-free!", (PROCEDURE, FIXNUM, ANY), UNSPECIFIED, _WRITE, c_name="scm_set_free"
)
ENVIRONMENT = Primitive("%environment", (), OTHER, _MAKE, rest=ANY, c_name=OPEN_CODED,
                        allocation=Allocation(1, "SCM_ENVIRONMENT"))  # fmt: skip
SHARED = Primitive("%shared", (OTHER, FIXNUM), ANY, _READ, c_name="scm_shared")
SET_SHARED = Primitive(
    "%set-shared!", (OTHER, FIXNUM, ANY), UNSPECIFIED, _WRITE, c_name="scm_set_shared"
)
