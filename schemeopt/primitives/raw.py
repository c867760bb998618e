"""Rows for the vectors, record fields and closures that hold raw doubles.

Each takes and gives tagged flonums, as the row that it replaces does. Its `on_flonums` lets the
`numbers` pass do without those.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from schemeopt.primitives import lowered, primitive
from schemeopt.primitives.row import Allocation, Flag, Primitive, Unboxed
from schemeopt.primitives.types import ADDRESS, DOUBLE, FLONUM, VECTOR
from schemeopt.primitives.unboxed import raw_elements, unchecked

# Error messages leave it out.
SUFFIX = "/raw"


def _raw(row: Primitive, flonum_at: int | None = None, gives_flonum: bool = False) -> Primitive:
    """The twin of `row`, whose C function is `C_NAME_raw`. Tagging a flonum may allocate."""
    params = tuple([FLONUM if at == flonum_at else each for at, each in enumerate(row.params)])
    flags = row.flags & ~Flag.HAS_BARRIER & ~(Flag.NO_ALLOCATION * gives_flonum)
    result = FLONUM if gives_flonum else row.result
    name, c_name = row.name + SUFFIX, f"{row.c_name}_raw"
    return replace(row, name=name, c_name=c_name, params=params, result=result, flags=flags)


def _on_doubles(row: Primitive) -> Primitive:
    """The same with raw doubles in place of its flonums, as `C_NAME_double`."""
    params = tuple([DOUBLE if each == FLONUM else each for each in row.params])
    result = DOUBLE if row.result == FLONUM else row.result
    if row.allocation:
        return replace(row, params=params)
    flags, c_name = row.flags | Flag.NO_ALLOCATION, f"{row.c_name}_double"
    return replace(row, params=params, result=result, flags=flags, c_name=c_name)


def _with_fast_form(row: Primitive) -> Primitive:
    return replace(row, on_flonums=Unboxed(_on_doubles(row)))


FIELD = _with_fast_form(_raw(lowered.FIELD, gives_flonum=True))
SET_FIELD = _with_fast_form(_raw(lowered.SET_FIELD, flonum_at=3))
FREE = _with_fast_form(_raw(lowered.FREE, gives_flonum=True))
FREE_DOUBLE = FREE.on_flonums and FREE.on_flonums.fast

_ADDRESS = unchecked("raw_vector_address", (VECTOR,), ADDRESS)
_LOAD, _STORE = [each._replace(address=_ADDRESS) for each in raw_elements("f64", VECTOR, DOUBLE)]
_REF = _raw(primitive("vector-ref"), gives_flonum=True)
_SET = _raw(primitive("vector-set!"), flonum_at=2)
# Unlike the other rows on doubles, this may allocate.
_ADD = _raw(primitive("%add-result!"), flonum_at=2)
# By the name of the row for plain vectors. `vector` has a row for each length: see `constructor`.
# The accesses name no slot, since `loops` takes a slot to be unchanged by stores of raw numbers.
ON_VECTORS = {
    "vector-ref": replace(_REF, on_flonums=_LOAD, slot=None),
    "vector-set!": replace(_SET, on_flonums=_STORE, slot=None),
    "%add-result!": replace(_ADD, on_flonums=Unboxed(replace(_on_doubles(_ADD), flags=_ADD.flags))),
} | {
    name: _raw(primitive(name))
    for name in (
        *("make-vector", "list->vector", "vector->list", "vector-copy", "vector-copy!"),
        *("vector-fill!", "%make-results"),
    )
}


@cache
def constructor(row: Primitive, count: int, raw: range) -> Primitive:
    """The twin of a constructor for `count` operands, which stores the `raw` ones so."""
    params = tuple([FLONUM if at in raw else row.param_type(at) for at in range(count)])
    allocation = row.allocation
    if row.result == VECTOR:
        allocation = Allocation(1, "SCM_FLONUM_VECTOR", "SCM_TAG_VECTOR")
    twin = replace(row, name=row.name + SUFFIX, params=params, rest=None, allocation=allocation)
    return _with_fast_form(twin) if raw else twin


def makes_closure(row: Primitive) -> bool:
    return row.name.removesuffix(SUFFIX) == lowered.CLOSURE.name
