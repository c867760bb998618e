"""The syntax of numbers (R7RS section 7.1.1)."""

from __future__ import annotations

import math
import re
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import TypeAlias

from schemeopt.base.datum import Complex, Number

Real: TypeAlias = int | Fraction | float

MAX_EXACT_EXPONENT = 100_000

_RADIXES = {"b": 2, "o": 8, "d": 10, "x": 16}
_DIGITS = {2: "[01]+", 8: "[0-7]+", 10: "[0-9]+", 16: "[0-9a-f]+"}
_PREFIXES = re.compile("#([bodx])(?:#([ei]))?|#([ei])(?:#([bodx]))?|")
_EXPONENT_MARKER = re.compile("[esfdl]")


class NumberError(Exception):
    """The text has the shape of a number, but names none."""


@cache
def _grammar(radix: int) -> re.Pattern[str]:
    """A number after its prefixes: a real, real@angle, or [real] and an imaginary part."""
    digits = _DIGITS[radix]
    unsigned = f"{digits}(?:/{digits})?"
    if radix == 10:
        unsigned += r"|(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[esfdl][+-]?[0-9]+)?"
    special = r"[+-](?:inf|nan)\.0"
    real = f"[+-]?(?:{unsigned})|{special}"
    imaginary = f"[+-](?:{unsigned})?|{special}"
    return re.compile(f"(?P<real>{real})?(?:@(?P<angle>{real})|(?P<imaginary>{imaginary})i)?")


def parse_number(text: str) -> Number | None:
    """The number that `text` spells, or None if it does not have the shape of one."""
    if not text.isascii():
        return None
    text = text.lower()
    prefixes = _PREFIXES.match(text)
    assert prefixes is not None
    radix = _RADIXES[prefixes[1] or prefixes[4] or "d"]
    exactness = prefixes[2] or prefixes[3]
    parts = _grammar(radix).fullmatch(text, prefixes.end())
    if parts is None or not (parts["real"] or parts["imaginary"]):
        return None
    real = _real(parts["real"] or "0", radix, exactness)
    if parts["angle"]:
        return _polar(real, _real(parts["angle"], radix, exactness), exactness)
    if imaginary := parts["imaginary"]:
        coefficient = imaginary + "1" if imaginary in ("+", "-") else imaginary
        return _rectangular(real, _real(coefficient, radix, exactness))
    return real


def _real(text: str, radix: int, exactness: str | None) -> Real:
    magnitude = _unsigned(text.lstrip("+-"), radix, exactness)
    # Negating last keeps the sign of #i-0. There is one NaN, whatever its written sign.
    return -magnitude if text[0] == "-" and text != "-nan.0" else magnitude


def _unsigned(text: str, radix: int, exactness: str | None) -> Real:
    """The value of an unsigned real. `exactness` is the prefix's letter, "e" or "i", if any.

    Without a prefix, integers and ratios are exact and the rest is inexact. An exact decimal never
    passes through a float, so #e0.1 is 1/10.
    """
    if text in ("inf.0", "nan.0"):
        return _exact(float(text[:3])) if exactness == "e" else float(text[:3])
    if "/" in text:
        numerator, denominator = [_integer(part, radix) for part in text.split("/")]
        if denominator == 0:
            if exactness != "i":
                raise NumberError("its denominator is zero")
            return math.inf if numerator else math.nan
        value = _exact(Fraction(numerator, denominator))
    elif radix != 10 or text.isdigit():
        value = _integer(text, radix)
    elif exactness == "e":
        value = _exact_decimal(text)
    else:
        return float(_EXPONENT_MARKER.sub("e", text))
    return _inexact(value) if exactness == "i" else value


def _integer(digits: str, radix: int) -> int:
    # `int` refuses decimal strings of more than a few thousand digits.
    return int(Decimal(digits)) if radix == 10 else int(digits, radix)


def _exact_decimal(text: str) -> int | Fraction:
    mantissa, _, exponent = _EXPONENT_MARKER.sub("e", text).partition("e")
    power = int(Decimal(exponent or "0"))
    if abs(power) > MAX_EXACT_EXPONENT:
        raise NumberError(f"an exact number's exponent may be at most {MAX_EXACT_EXPONENT}")
    return _exact(Fraction(Decimal(mantissa)) * Fraction(10) ** power)


def _exact(value: Real) -> int | Fraction:
    if isinstance(value, float) and not math.isfinite(value):
        raise NumberError("it has no exact value")
    ratio = Fraction(value)
    return ratio.numerator if ratio.denominator == 1 else ratio


def _inexact(value: Real) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def _rectangular(real: Real, imaginary: Real) -> Number:
    """An exact zero imaginary part gives a real. One inexact part makes both inexact."""
    if not isinstance(imaginary, float) and imaginary == 0:
        return real
    if isinstance(real, float) or isinstance(imaginary, float):
        return Complex(_inexact(real), _inexact(imaginary))
    return Complex(real, imaginary)


def _polar(magnitude: Real, angle: Real, exactness: str | None) -> Number:
    if not isinstance(angle, float) and angle == 0:
        return magnitude
    length, turn = _inexact(magnitude), _inexact(angle)
    if math.isinf(turn):
        # Python's `cos` and `sin` raise an error for an infinity, where C's give a NaN.
        turn = math.nan
    real, imaginary = length * math.cos(turn), length * math.sin(turn)
    if exactness == "e":
        return _rectangular(_exact(real), _exact(imaginary))
    return Complex(real, imaginary)
