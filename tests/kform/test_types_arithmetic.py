"""The rules for arithmetic's types and ranges, against the runtime and Python's integers."""

import itertools
import operator
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from schemeopt.front.reader.numbers import parse_number
from schemeopt.kform.types import bands, values
from schemeopt.kform.types.arithmetic import calculate, related, result_type
from schemeopt.primitives import PRIMITIVES, primitive, types

from support import run_scheme

ARITHMETIC = [name for name, row in PRIMITIVES.items() if row.kinds]
NUMBERS = [
    *("0", "1", "-1", "4", "7", str(2**60 - 1), str(-(2**60)), str(2**60), str(-(2**60) - 1)),
    *("1/2", "-7/4", "0.0", "2.0", "-2.5", "1e300", "+inf.0", "+nan.0", "+i", "-i", "1.0+2.0i"),
]
RELATIONS = {
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    **{"=": operator.eq, "!=": operator.ne},
}
EDGES = [0, 255, *(2**bits for bits in (16, 28, 32, 48, 56, 60, 64, 300))]
integers = st.builds(
    lambda edge, sign, offset: edge * sign + offset,
    st.sampled_from(EDGES),
    st.sampled_from((1, -1)),
    st.integers(-5, 5),
)


def counts_of(row):
    return [2] if row.chain else range(len(row.params), len(row.params + row.optional) + 1)


def operand(number, is_constant):
    return values.of_atom(number), number if is_constant and type(number) is int else None


def may_be(value, number):
    if type(number) is not int:
        whole = values.of_type(types.type_of(number))
        kind = whole & ~(values.BELOW_ZERO | values.MINUS_ZERO)
        is_negative = isinstance(number, float | Fraction) and number < 0
        signs = values.BELOW_ZERO * is_negative | values.MINUS_ZERO * (repr(number) == "-0.0")
        return value & kind and value & whole & signs == whole & signs
    members = values.bands_of(value)
    ranges = [bands.hull(1 << bit) for bit in range(bands.COUNT) if members >> bit & 1]
    low, high = bands.exactly(number)
    return any(band.low <= low and high <= band.high for band in ranges)


def test_the_runtime_returns_what_the_rules_allow():
    operations = [
        (name, count) for name in sorted(ARITHMETIC) for count in counts_of(primitive(name))
    ]
    calls = [
        (index, name, texts)
        for index, (name, count) in enumerate(operations)
        for texts in itertools.product(NUMBERS, repeat=count)
    ]
    lambdas = [
        f"(lambda ({' '.join('abc'[:count])}) ({name} {' '.join('abc'[:count])}))"
        for name, count in operations
    ]
    result = run_scheme(
        f"""(import (schemeopt primitives) (schemeopt syntax))
            (define operations (vector {" ".join(lambdas)}))
            (do ((call (read) (read))) ((eof-object? call))
              (write (guard (e (#t 'error)) (apply (vector-ref operations (car call)) (cdr call))))
              (newline))""",
        "-O0",
        stdin="".join(f"({index} {' '.join(texts)})" for index, _, texts in calls),
    )
    lines = result.stdout.split()
    answered = {call[0] for call, line in zip(calls, lines, strict=True) if line != "error"}
    assert len(answered) == len(operations), result.stderr
    for (_, name, texts), line in zip(calls, lines, strict=True):
        if line != "error":
            numbers, answer = [parse_number(text) for text in texts], parse_number(line)
            allowed = result_type(primitive(name), [types.type_of(number) for number in numbers])
            assert types.type_of(answer) & allowed, (name, texts, line)
            for is_constant in (False, True):
                operands = [operand(number, is_constant) for number in numbers]
                value = calculate(primitive(name), *operands)
                assert may_be(value, answer), (name, texts, line)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(integers, integers, st.booleans(), st.booleans())
def test_ranges_hold_pythons_results(left, right, left_is_constant, right_is_constant):
    operands = [operand(left, left_is_constant), operand(right, right_is_constant)]
    answers = {"+": left + right, "-": left - right, "*": left * right}
    answers |= {"min": min(left, right), "max": max(left, right), "bitwise-and": left & right}
    answers |= {"bitwise-ior": left | right, "bitwise-xor": left ^ right}
    if right:
        towards_zero = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
        answers |= {"modulo": left % right, "floor-quotient": left // right}
        answers |= {"quotient": towards_zero, "remainder": left - right * towards_zero}
    if abs(right) < 1000:
        answers["arithmetic-shift"] = left << right if right >= 0 else left >> -right
    for name, answer in answers.items():
        assert may_be(calculate(primitive(name), *operands), answer), name
    for relation, holds in RELATIONS.items():
        if holds(left, right):
            assert may_be(related(operands[0][0], relation, operands[1]), left), relation
