"""Rows for arithmetic on tagged fixnums and on raw doubles, which only the `numbers` pass makes.

A generic row names its own as `on_fixnums` and `on_flonums`. The one made here for `NAME` is the
inline C function `scm_fx_NAME` or `scm_fl_NAME`.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from schemeopt.primitives.row import Flag, Primitive, Requirement, Unboxed
from schemeopt.primitives.types import ADDRESS, BOOLEAN, DOUBLE, FIXNUM, FLONUM, UNSPECIFIED, Type


def unchecked(
    name: str, params: tuple[Type, ...], result: Type, flags: Flag = Flag.PURE | Flag.SIMPLE
) -> Primitive:
    return Primitive(f"%{name.replace('_', '-')}", params, result, flags, c_name=f"scm_{name}")


def fixnum(name: str, count: int, result: Type = FIXNUM, guard: str | None = None) -> Unboxed:
    """An operation on `count` fixnums."""
    params = (FIXNUM,) * count
    test = unchecked(f"fx_{guard}", params, BOOLEAN) if guard else None
    return Unboxed(unchecked(f"fx_{name}", params, result), test)


def overflowing(name: str, count: int) -> Unboxed:
    """An operation on `count` fixnums whose result may be too large for a fixnum."""
    return fixnum(name, count, guard=f"can_{name}")._replace(overflows=True)


def flonum(name: str, count: int, result: Type = DOUBLE, guard: str | None = None) -> Unboxed:
    """An operation on `count` raw doubles."""
    params = (DOUBLE,) * count
    test = unchecked(f"fl_{guard}", params, BOOLEAN) if guard else None
    return Unboxed(unchecked(f"fl_{name}", params, result), test)


class Elements(NamedTuple):
    load: Unboxed
    store: Unboxed


def raw_elements(tag: str, vector: Type, element: Type, *requires: Requirement) -> Elements:
    """The accesses to a vector of raw numbers, which give and take a FIXNUM or a DOUBLE.

    Their C functions are `scm_TAG_load` and its kin, in runtime/data/elements.h.
    """
    address = replace(unchecked(f"{tag}_address", (vector,), ADDRESS), requires=requires)
    reads = Flag.DISCARD | Flag.SIMPLE
    load = unchecked(f"{tag}_load", (ADDRESS, FIXNUM), element, reads)
    store = unchecked(f"{tag}_store", (ADDRESS, FIXNUM, element), UNSPECIFIED, Flag.SIMPLE)
    can_load = unchecked(f"{tag}_can_load", (vector, FIXNUM), BOOLEAN, reads)
    can_store = unchecked(f"{tag}_can_store", (vector, FIXNUM, element), BOOLEAN)
    return Elements(
        Unboxed(load, can_load if tag in ("u64", "s64") else None, address=address),
        Unboxed(store, can_store if element == FIXNUM else None, address=address),
    )


UNBOX_FLONUM = unchecked("flonum_value", (FLONUM,), DOUBLE)
# It allocates for the few flonums that do not fit in a word.
BOX_FLONUM = Primitive(
    "%flonum", (DOUBLE,), FLONUM, Flag.DISCARD | Flag.INFALLIBLE, c_name="scm_flonum"
)
TO_DOUBLE = unchecked("fx_to_double", (FIXNUM,), DOUBLE)
# Does a comparison of these give the right answer, though one of them is a rounded fixnum?
COMPARES_EXACTLY = unchecked("fl_compares_exactly", (DOUBLE, DOUBLE), BOOLEAN)
COPY_DOUBLE = unchecked("fl_same", (DOUBLE,), DOUBLE)
# (row low high rate): how many more turns a loop makes in which `low` gains `rate` on `high`.
TURNS_BELOW = unchecked("fx_turns_below", (FIXNUM,) * 3, FIXNUM)
TURNS_UP_TO = unchecked("fx_turns_up_to", (FIXNUM,) * 3, FIXNUM)
FIXNUMS_DIFFER = unchecked("fx_differ", (FIXNUM, FIXNUM), BOOLEAN)
