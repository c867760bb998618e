"""Rows: the operations of SRFI 151 on which its library builds the others."""

import operator
from collections.abc import Callable

from schemeopt.primitives import intervals, kinds
from schemeopt.primitives import numbers_folding as folding
from schemeopt.primitives.intervals import Interval, IntervalRule
from schemeopt.primitives.numbers import ARITHMETIC, TEST
from schemeopt.primitives.row import Chain, Flag, Primitive
from schemeopt.primitives.types import BOOLEAN, EXACT_INTEGER, FIXNUM
from schemeopt.primitives.unboxed import fixnum

_ONE = (EXACT_INTEGER,)
_TWO = (EXACT_INTEGER, EXACT_INTEGER)
# No integer has this many bits: see SCM_MAX_INTEGER_BITS in the runtime.
_BIT_COUNTS = Interval(0, 2**32)


def _logical(
    name: str,
    operation: Callable[[int, int], int],
    interval: IntervalRule,
    identity: int,
    absorbing: int | None = None,
) -> Primitive:
    """The row `bitwise-NAME`, which takes any number of operands."""
    return Primitive(
        f"bitwise-{name}",
        (),
        EXACT_INTEGER,
        ARITHMETIC | Flag.HAS_SLOW_TWIN,
        rest=EXACT_INTEGER,
        c_name=f"scm_bitwise_{name}",
        library="bitwise",
        chain=Chain.LEFT,
        fold=folding.chain(operation, identity),
        identity=identity,
        absorbing=absorbing,
        kinds=kinds.LOGICAL,
        interval=interval,
        on_fixnums=fixnum(name, 2),
    )


ROWS = (
    _logical("and", operator.and_, intervals.mask, identity=-1, absorbing=0),
    _logical("ior", operator.or_, intervals.logical, identity=0, absorbing=-1),
    _logical("xor", operator.xor, intervals.logical, identity=0),
    Primitive("bitwise-not", _ONE, EXACT_INTEGER, ARITHMETIC, c_name="scm_bitwise_not",
              fold=operator.invert, kinds=kinds.LOGICAL),
    Primitive("arithmetic-shift", _TWO, EXACT_INTEGER, ARITHMETIC, c_name="scm_arithmetic_shift",
              fold=folding.shift, kinds=kinds.SHIFTED, interval=intervals.shift),
    Primitive("bit-set?", _TWO, BOOLEAN, TEST, c_name="scm_is_bit_set", fold=folding.is_bit_set),
    Primitive("bit-count", _ONE, FIXNUM, TEST, c_name="scm_bit_count",
              fold=lambda n: max(n, ~n).bit_count(), result_range=_BIT_COUNTS),
    Primitive("integer-length", _ONE, FIXNUM, TEST, c_name="scm_integer_length",
              fold=lambda n: max(n, ~n).bit_length(), result_range=_BIT_COUNTS),
)  # fmt: skip
