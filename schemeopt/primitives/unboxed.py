"""Rows for arithmetic on tagged fixnums and on raw doubles, which only the `numbers` pass makes.

A generic row names its own as `on_fixnums` and `on_flonums`. The one made here for `NAME` is the
inline C function `scm_fx_NAME` or `scm_fl_NAME`.
"""

from __future__ import annotations

from schemeopt.primitives.row import Flag, Primitive, Unboxed
from schemeopt.primitives.types import BOOLEAN, DOUBLE, FIXNUM, FLONUM, Type


def _row(name: str, params: tuple[Type, ...], result: Type) -> Primitive:
    flags = Flag.PURE | Flag.SIMPLE
    return Primitive(f"%{name.replace('_', '-')}", params, result, flags, c_name=f"scm_{name}")


def fixnum(name: str, count: int, result: Type = FIXNUM, guard: str | None = None) -> Unboxed:
    """An operation on `count` fixnums."""
    params = (FIXNUM,) * count
    test = _row(f"fx_{guard}", params, BOOLEAN) if guard else None
    return Unboxed(_row(f"fx_{name}", params, result), test)


def overflowing(name: str, count: int) -> Unboxed:
    """An operation on `count` fixnums whose result may be too large for a fixnum."""
    return fixnum(name, count, guard=f"can_{name}")._replace(overflows=True)


def flonum(name: str, count: int, result: Type = DOUBLE, guard: str | None = None) -> Unboxed:
    """An operation on `count` raw doubles."""
    params = (DOUBLE,) * count
    test = _row(f"fl_{guard}", params, BOOLEAN) if guard else None
    return Unboxed(_row(f"fl_{name}", params, result), test)


UNBOX_FLONUM = _row("flonum_value", (FLONUM,), DOUBLE)
# It allocates for the few flonums that do not fit in a word.
BOX_FLONUM = Primitive(
    "%flonum", (DOUBLE,), FLONUM, Flag.DISCARD | Flag.INFALLIBLE, c_name="scm_flonum"
)
TO_DOUBLE = _row("fx_to_double", (FIXNUM,), DOUBLE)
COPY_DOUBLE = _row("fl_same", (DOUBLE,), DOUBLE)
