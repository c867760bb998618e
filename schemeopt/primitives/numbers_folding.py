"""Arithmetic at compile time, bit for bit as runtime/numbers/ does it.

Where Python's answer might differ from the runtime's, as for complex arithmetic, nothing folds.
"""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import TypeAlias

from schemeopt.base.datum import Complex, Datum, Number
from schemeopt.primitives.row import CannotFold

Real: TypeAlias = int | Fraction | float
Folder: TypeAlias = Callable[..., Datum]

# An exact result with more bits than this is left for the program to compute.
MAX_BITS = 4096


def _bits(number: int | Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def constant(number: Real) -> Real:
    """The number as a datum, provided that it is of modest size."""
    if isinstance(number, float):
        return number
    if _bits(number) > MAX_BITS:
        raise CannotFold
    return number.numerator if number.denominator == 1 else number


def _real(number: Number) -> Real:
    if isinstance(number, Complex):
        raise CannotFold
    return number


def _float(number: Real) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def _is_inexact(*reals: Real) -> bool:
    return any(isinstance(real, float) for real in reals)


def _parts(number: Number) -> tuple[Real, Real]:
    return (number.real, number.imag) if isinstance(number, Complex) else (number, 0)


def chain(step: Callable[..., Real], identity: int | None = None) -> Folder:
    """Fold from the left. One inexact operand makes the other inexact first."""

    def combine(left: Real, right: Real) -> Real:
        if _is_inexact(left, right):
            left, right = _float(left), _float(right)
        return constant(step(left, right))

    def fold(*numbers: Number) -> Real:
        if not numbers and identity is not None:
            return identity
        return reduce(combine, [_real(number) for number in numbers])

    return fold


def _ratio(left: Real, right: Real) -> Real:
    if isinstance(left, float) or isinstance(right, float):
        return left / right if right else left * math.copysign(math.inf, right)
    if right == 0:
        raise CannotFold
    return Fraction(left, right)


def negate(number: Number) -> Number:
    if isinstance(number, Complex):
        return Complex(-number.real, -number.imag)
    return -number


def subtract(first: Number, *others: Number) -> Datum:
    return chain(operator.sub)(first, *others) if others else negate(first)


def divide(first: Number, *others: Number) -> Datum:
    return chain(_ratio)(first, *others) if others else chain(_ratio)(1, first)


def square(number: Number) -> Datum:
    return chain(operator.mul)(number, number)


def least(left: Real, right: Real) -> Real:
    return right if right < left or right != right else left


def greatest(left: Real, right: Real) -> Real:
    return right if right > left or right != right else left


def ordered(holds: Callable[..., bool]) -> Folder:
    return lambda *reals: all(holds(left, right) for left, right in pairwise(reals))


def equal(*numbers: Number) -> bool:
    return all(
        left_real == right_real and left_imag == right_imag
        for (left_real, left_imag), (right_real, right_imag) in pairwise(map(_parts, numbers))
    )


def is_exact(number: Number) -> bool:
    return not _is_inexact(*_parts(number))


def is_rational(value: Datum) -> bool:
    return math.isfinite(value) if isinstance(value, float) else type(value) in (int, Fraction)


def is_integer(value: Datum) -> bool:
    return value.is_integer() if isinstance(value, float) else type(value) is int


def has_part(test: Callable[[float], bool], number: Number) -> bool:
    return any(isinstance(part, float) and test(part) for part in _parts(number))


def integer(number: Real) -> int:
    if not is_integer(number):
        raise CannotFold
    return int(number)


def on_integers(operation: Callable[..., int]) -> Folder:
    """Compute exactly, and make the result inexact if an operand was."""

    def fold(*numbers: Real) -> Real:
        try:
            result = constant(operation(*[integer(number) for number in numbers]))
        except ZeroDivisionError:
            raise CannotFold from None
        return _float(result) if _is_inexact(*numbers) else result

    return fold


def integer_chain(operation: Callable[..., int]) -> Folder:
    """As `on_integers`, but rounding at each step, as a chain of calls does."""
    step = on_integers(operation)
    return lambda *numbers: reduce(step, numbers) if len(numbers) > 1 else step(*numbers)


def quotient(dividend: int, divisor: int) -> int:
    return math.trunc(Fraction(dividend, divisor))


def remainder(dividend: int, divisor: int) -> int:
    return dividend - divisor * quotient(dividend, divisor)


def rounding(to_integer: Callable[..., int]) -> Folder:
    def fold(real: Real) -> Real:
        if not isinstance(real, float):
            return to_integer(real)
        return math.copysign(to_integer(real), real) if math.isfinite(real) else real

    return fold


def _fraction(real: Real) -> Fraction:
    if not is_rational(real):
        raise CannotFold
    return Fraction(real)


def numerator(real: Real) -> Real:
    part = _fraction(real).numerator
    return math.copysign(part, real) if isinstance(real, float) else part


def denominator(real: Real) -> Real:
    part = _fraction(real).denominator
    return _float(part) if isinstance(real, float) else part


def exact(number: Number) -> Real:
    return constant(_fraction(_real(number)))


def inexact(number: Number) -> float:
    return _float(_real(number))


def make_rectangular(real: Real, imag: Real) -> Number:
    if not isinstance(imag, float) and imag == 0:
        return real
    return Complex(_float(real), _float(imag)) if _is_inexact(real, imag) else Complex(real, imag)


def real_part(number: Number) -> Real:
    return _parts(number)[0]


def imag_part(number: Number) -> Real:
    return _parts(number)[1]


def magnitude(number: Number) -> Real:
    real = _real(number)
    return math.fabs(real) if isinstance(real, float) else max(real, -real)


def _is_tiny_ratio(number: Number) -> bool:
    """The runtime scales an exact number below the normal doubles, and so rounds differently."""
    return isinstance(number, Fraction) and abs(number) < sys.float_info.min


def libm(function: Callable[..., float]) -> Folder:
    """Python calls the same C library. Only doubles, with a finite real result, fold."""

    def fold(*numbers: Number) -> float:
        doubles = [inexact(number) for number in numbers]
        if not all(map(math.isfinite, doubles)) or doubles != list(numbers):
            raise CannotFold
        if any(map(_is_tiny_ratio, numbers)):
            raise CannotFold
        try:
            return function(*doubles)
        except (ValueError, ArithmeticError):
            raise CannotFold from None

    return fold


def atan(*numbers: Number) -> Datum:
    return libm(math.atan if len(numbers) == 1 else math.atan2)(*numbers)


def integer_sqrt(number: int) -> int:
    if number < 0:
        raise CannotFold
    return math.isqrt(number)


def sqrt(number: Number) -> Datum:
    if isinstance(number, int | Fraction):
        root = Fraction(integer_sqrt(number.numerator), integer_sqrt(number.denominator))
        if root * root == number:
            return constant(root)
    return libm(math.sqrt)(number)


def _power(base: float, exponent: float) -> float:
    return base * base if exponent == 2 else math.pow(base, exponent)


def expt(base: Number, exponent: Number) -> Datum:
    if not (isinstance(base, int | Fraction) and isinstance(exponent, int)):
        return libm(_power)(base, exponent)
    if (_bits(base) - 1) * abs(exponent) > MAX_BITS or (base == 0 and exponent < 0):
        raise CannotFold
    return constant(Fraction(base) ** exponent)


def shift(number: int, count: int) -> Real:
    if count > MAX_BITS:
        raise CannotFold
    return constant(number << count if count >= 0 else number >> -count)


def is_bit_set(index: int, number: int) -> bool:
    if index < 0:
        raise CannotFold
    return bool(number >> index & 1)
