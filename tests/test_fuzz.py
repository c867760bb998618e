"""A short, seeded run of the differential fuzzer, and its shrinker."""

import pytest
from fuzz import shrink
from fuzz.compare import Difference, differences
from fuzz.generate import generate
from fuzz.running import CHEZ, DEFAULT, REFERENCE, TIGHT, WITH_CHEZ, outputs

PROGRAMS = [generate(seed) for seed in range(30)]


@pytest.fixture(scope="module")
def expected():
    return outputs(PROGRAMS, REFERENCE)


def test_most_programs_run_to_their_end(expected):
    assert differences(PROGRAMS, REFERENCE, expected) == []
    assert sum("raised" in line for line in expected) < len(PROGRAMS) / 5
    assert len(set(expected)) > len(PROGRAMS) * 3 / 4


@pytest.mark.parametrize(
    "configuration",
    [
        DEFAULT,
        TIGHT,
        "--disable cp0 --disable inline --callee-saves 1",
        pytest.param(WITH_CHEZ, marks=pytest.mark.skipif(not CHEZ, reason="no Chez Scheme")),
    ],
)
def test_configurations_agree(configuration, expected):
    found = differences(PROGRAMS, configuration, expected)
    assert [(each.program.seed, each.expected, each.given) for each in found] == []


def test_shrinking_keeps_the_fault_and_little_else(monkeypatch):
    def with_wind(programs, configuration):
        faulty = [program for program in programs if "dynamic-wind" in program.text(0)]
        return [Difference(program, configuration, "", "") for program in faulty]

    monkeypatch.setattr(shrink, "differences", with_wind)
    found = max(with_wind(PROGRAMS, DEFAULT), key=lambda each: len(each.program.text(0)))
    small = shrink.shrink(found, seconds=60).program.text(0)
    assert "dynamic-wind" in small
    assert len(small) < len(found.program.text(0)) / 3
