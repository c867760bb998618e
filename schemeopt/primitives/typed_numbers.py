"""Rows behind SRFIs 143 and 144, for fixnums and flonums.

Most of their procedures are generic arithmetic on checked operands, so that the optimizer knows as
much about them. The rest are functions of the C library.
"""

from schemeopt.primitives import kinds
from schemeopt.primitives.machine import OPEN_CODED
from schemeopt.primitives.numbers import ARITHMETIC, TEST
from schemeopt.primitives.row import Flag, Primitive, Requirement
from schemeopt.primitives.types import FIXNUM, FLONUM, Type
from schemeopt.primitives.unboxed import flonum

_LIBM = {
    1: "sqrt cbrt exp2 expm1 log log1p log2 log10 logb asin acos sinh cosh tanh asinh acosh atanh "
    "tgamma lgamma erf erfc",
    2: "nextafter copysign hypot pow atan2 fdim fmax fmin fmod remainder ldexp jn yn",
    3: "fma",
}


def _each_is(kind: str, count: int) -> tuple[Requirement, ...]:
    return tuple(Requirement(f"%{kind}?", (index,), f"not a {kind}") for index in range(count))


def _checked(kind: str, type_: Type) -> Primitive:
    """The row gives its argument, checked. Only the check is left in K-normal form."""
    return Primitive(f"%as-{kind}", (type_,), type_, TEST, c_name=OPEN_CODED,
                     requires=_each_is(kind, 1), fold=lambda number: number)  # fmt: skip


def _libm(name: str, count: int) -> Primitive:
    return Primitive(f"%c-{name}", (FLONUM,) * count, FLONUM, ARITHMETIC | Flag.INFALLIBLE,
                     c_name=f"scm_c_{name}", requires=_each_is("flonum", count),
                     kinds=kinds.TO_FLONUM, on_flonums=flonum(f"c_{name}", count))  # fmt: skip


ROWS = (
    _checked("fixnum", FIXNUM),
    _checked("flonum", FLONUM),
    *(_libm(name, count) for count, names in _LIBM.items() for name in names.split()),
)
