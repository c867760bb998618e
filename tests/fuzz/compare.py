"""Finds the programs on which a configuration departs from -O0, or from Chez Scheme."""

from typing import NamedTuple

from fuzz.running import BROKEN, CHEZ, NOT_RUN, REFERENCE, TOO_SLOW, WITH_CHEZ, outputs
from fuzz.terms import Program


class Difference(NamedTuple):
    program: Program
    configuration: object
    expected: str
    given: str


def examine(programs, configurations):
    """The line that each program should print, and the first difference of each that has one."""
    expected, found = _expected(programs, configurations[0]), {}
    for configuration in (REFERENCE, *configurations):
        for difference in differences(programs, configuration, expected):
            found.setdefault(difference.program.seed, difference)
    return expected, [found[seed] for seed in sorted(found)]


def _expected(programs, configuration):
    """What -O0 prints. It is not built for a program on which Chez and `configuration` agree."""
    lines = {}
    if CHEZ and configuration.recipe and (portable := [each for each in programs if each.portable]):
        ours = dict(zip(programs, outputs(programs, configuration), strict=True))
        for program, line in zip(portable, outputs(portable, WITH_CHEZ), strict=True):
            if line == ours[program] and line != NOT_RUN and not line.startswith(BROKEN):
                lines[program] = line
    if rest := [each for each in programs if each not in lines]:
        lines.update(zip(rest, outputs(rest, REFERENCE), strict=True))
    return [lines[each] for each in programs]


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
    pairs = [(program, line) for program, line in pairs if configuration.suits(program)]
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
