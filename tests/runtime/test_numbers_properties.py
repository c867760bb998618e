"""The runtime's arithmetic and number syntax, against Python's."""

import math
import operator
import os
import struct
from decimal import Decimal
from fractions import Fraction
from itertools import product
from random import Random

from calculator import (
    ERROR,
    call,
    call_text,
    compnums,
    evaluate,
    exact_compnums,
    flonums,
    integers,
    rationals,
    reals,
    simplest,
)
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from schemeopt.base.datum import Complex, String, eqv, list_items
from schemeopt.base.notation import write_datum
from schemeopt.front.reader.numbers import NumberError, parse_number
from schemeopt.kform.types.arithmetic import result_type
from schemeopt.primitives import bitwise, numbers
from schemeopt.primitives.row import Flag
from schemeopt.primitives.types import VALUES, type_of

EXAMPLES = int(os.environ.get("NUMBER_EXAMPLES", "150"))
thoroughly = settings(
    max_examples=EXAMPLES,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)


def expect(expected, name, *arguments):
    """The runtime compares too, since a bignum that should be a fixnum would print the same."""
    form = f"({name} {' '.join(map(write_datum, arguments))})"
    if evaluate(f"(eqv? {form} {write_datum(expected)})") != "#t":
        raise AssertionError(f"{form} gave {evaluate(form)}, not {write_datum(expected)}")


def nearest_double(exact):
    try:
        return float(exact)
    except OverflowError:
        return math.inf if exact > 0 else -math.inf


@thoroughly
@given(rationals, rationals)
def test_field_operations(a, b):
    expect(simplest(a + b), "+", a, b)
    expect(simplest(a - b), "-", a, b)
    expect(simplest(a * b), "*", a, b)
    expect(a * a, "square", a)
    expect(abs(a), "abs", a)
    if b:
        expect(simplest(Fraction(a, b)), "/", a, b)


@thoroughly
@given(integers, integers.filter(bool), integers)
def test_integer_division(quotient, divisor, offset):
    for dividend in (quotient, quotient * divisor, quotient * divisor + offset):
        truncated = math.trunc(Fraction(dividend, divisor))
        expect(truncated, "quotient", dividend, divisor)
        expect(dividend - truncated * divisor, "remainder", dividend, divisor)
        expect(dividend // divisor, "floor-quotient", dividend, divisor)
        expect(dividend % divisor, "modulo", dividend, divisor)
        expect(math.gcd(dividend, divisor), "gcd", dividend, divisor)
        expect(math.lcm(dividend, divisor), "lcm", dividend, divisor)


@thoroughly
@given(integers, integers, st.integers(0, 300))
def test_bitwise_operations(a, b, count):
    expect(a & b, "bitwise-and", a, b)
    expect(a | b, "bitwise-ior", a, b)
    expect(a ^ b, "bitwise-xor", a, b)
    expect(a << count, "arithmetic-shift", a, count)
    expect(a >> count, "arithmetic-shift", a, -count)
    expect(bool(a >> count & 1), "bit-set?", count, a)
    expect(max(a, ~a).bit_count(), "bit-count", a)
    expect(max(a, ~a).bit_length(), "integer-length", a)


@thoroughly
@given(rationals, st.integers(-9, 9))
def test_powers(base, exponent):
    if base or exponent >= 0:
        expect(simplest(Fraction(base) ** exponent), "expt", base, exponent)


@thoroughly
@given(integers, st.integers(-1, 1))
def test_integer_square_roots(root, offset):
    n = abs(root * root + offset)
    assert list_items(call("exact-integer-sqrt", n)) == [math.isqrt(n), n - math.isqrt(n) ** 2]


@thoroughly
@given(rationals.map(abs))
def test_square_roots_are_exact_or_correctly_rounded(q):
    expect(q, "sqrt", q * q)
    root = call("sqrt", q)
    if isinstance(root, float):
        low, high = (
            (Fraction(root) + Fraction(math.nextafter(root, end))) / 2 for end in (0, math.inf)
        )
        assert low**2 < q < high**2
    else:
        assert root * root == q


@thoroughly
@given(rationals)
def test_rounding_of_rationals(q):
    expect(math.floor(q), "floor", q)
    expect(math.ceil(q), "ceiling", q)
    expect(math.trunc(q), "truncate", q)
    expect(round(q), "round", q)
    expect(nearest_double(q), "inexact", q)


def near_halfway(x, nudge):
    """At, or just beside, the boundary between x and the next double away from zero."""
    step = Fraction(math.copysign(math.ulp(x), x))
    return simplest(Fraction(x) + step / 2 + step * nudge / 2**70)


@thoroughly
@given(flonums.filter(math.isfinite), st.integers(-1, 1))
def test_conversion_at_rounding_boundaries(x, nudge):
    expect(simplest(Fraction(x)), "exact", x)
    q = near_halfway(x, nudge)
    expect(nearest_double(q), "inexact", q)
    places = q.denominator.bit_length()
    expect(nearest_double(q), "string->number", String(f"{q * 10**places}e-{places}"))


ORDERS = {
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}


@thoroughly
@given(reals, reals)
def test_comparisons_are_exact(a, b):
    for left, right in ((a, b), (a, nearest_double(a)), (nearest_double(b), b)):
        for name, holds in ORDERS.items():
            expect(holds(left, right), name, left, right)


@thoroughly
@given(exact_compnums, exact_compnums)
def test_exact_complex_arithmetic(a, b):
    real, imag = a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real
    product = Complex(simplest(real), simplest(imag)) if imag else simplest(real)
    expect(product, "*", a, b)
    expect(a, "/", product, b)
    expect(a, "-", call("+", a, b), b)
    principal = a if (a.real, a.imag) > (0, 0) else Complex(-a.real, -a.imag)
    expect(principal, "sqrt", call("square", a))


def test_flonums_print_as_the_shortest_decimal():
    random = Random(1)
    patterns = [(exponent << 52) + step for exponent in range(1, 2047) for step in (-1, 0, 1)]
    patterns += range(1, 200)
    patterns += [random.randrange(2047 << 52) for _ in range(40 * EXAMPLES)]
    doubles = [struct.unpack("d", struct.pack("Q", bits))[0] for bits in patterns]
    doubles += [float(f"{n}e{power}") for n in (1, 5, 123) for power in range(-323, 306)]
    for start in range(0, len(doubles), 500):
        batch = doubles[start : start + 500]
        written = evaluate(f"'({' '.join(map(repr, batch))})").strip("()").split()
        assert [Decimal(text) for text in written] == [Decimal(repr(x)) for x in batch]


@thoroughly
@given(reals | compnums, st.sampled_from([2, 8, 10, 16]))
def test_text_round_trip(z, radix):
    expect(z, "string->number", call("number->string", z, radix), radix)


_FRAGMENTS = [*"+-+-../@iie0011279af", "inf.0", "nan.0", "E", "d", "1" * 25]
_PREFIXES = ["", "", "", "#e", "#i", "#x", "#b", "#e#x", "#D#I", "#e#i", "#"]


@thoroughly
@given(st.randoms(use_true_random=True))
def test_both_readers_agree_on_numbers(random):
    for _ in range(30):
        text = random.choice(_PREFIXES) + "".join(
            random.choices(_FRAGMENTS, k=random.randint(1, 6))
        )
        try:
            expected = parse_number(text)
        except NumberError as error:
            if "exponent" in str(error):
                continue
            expected = None
        given_text = call_text("string->number", String(text))
        if expected is None:
            assert given_text == "#f", text
        else:
            assert write_datum(parse_number(given_text)) == write_datum(expected), text


@thoroughly
@given(st.sampled_from(["quotient", "remainder", "modulo", "floor-quotient", "/"]), integers)
def test_division_by_zero_is_an_error(name, n):
    assert eqv(call(name, n, 0), ERROR)


_OPERANDS = [
    *(0, -1, 2, 2**60 - 1, -(2**60), 2**60, -(10**400)),
    *(Fraction(-7, 3), Fraction(1, 10**400)),
    *(-0.0, 0.5, -3.0, 1e300, -math.inf, math.nan),
    *(Complex(0, 1), Complex(0.0, 0.0), Complex(math.inf, -2.0)),
]


def test_results_have_the_types_that_inference_expects():
    for row in (*numbers.ROWS, *bitwise.ROWS):
        if not row.has(Flag.PURE) or row.result == VALUES:
            continue
        for operands in product(_OPERANDS, repeat=2 if row.chain else len(row.params)):
            result = call(row.name, *operands)
            if result != ERROR:
                expected = result_type(row, [type_of(operand) for operand in operands])
                assert type_of(result) & expected & row.result, (row.name, operands)
