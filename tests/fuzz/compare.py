"""Finds the programs on which a configuration departs from -O0."""

from typing import NamedTuple

from fuzz.running import BROKEN, NOT_RUN, REFERENCE, TOO_SLOW, WITH_CHEZ, outputs
from fuzz.terms import Program


class Difference(NamedTuple):
    program: Program
    configuration: object
    expected: str
    given: str


def differences(programs, configuration, expected=None):
    """With REFERENCE itself, those that crash."""
    expected = expected or outputs(programs, REFERENCE)
    pairs = [
        (program, line)
        for program, line in zip(programs, expected, strict=True)
        if line not in (TOO_SLOW, NOT_RUN)
    ]
    if configuration.name == REFERENCE.name:
        crashed = [(program, line) for program, line in pairs if line.startswith(BROKEN)]
        return [Difference(program, configuration, "no crash", line) for program, line in crashed]
    if configuration == WITH_CHEZ:
        pairs = [(program, line) for program, line in pairs if program.portable]
    pairs = [(program, line) for program, line in pairs if not line.startswith(BROKEN)]
    given = outputs([program for program, _ in pairs], configuration) if pairs else []
    return [
        Difference(program, configuration, line, other)
        for (program, line), other in zip(pairs, given, strict=True)
        if other != NOT_RUN and not _agree(line, other, configuration)
    ]


def _agree(line, other, configuration):
    if configuration == WITH_CHEZ:
        # R7RS leaves the sign of (+ 0 -0.0) open.
        return line.replace("-0f", "0f") == other.replace("-0f", "0f")
    return line == other
