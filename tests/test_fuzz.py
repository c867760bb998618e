"""A short, seeded run of the differential fuzzer; the reach of its generator; its shrinker."""

import functools
import sys
from pathlib import Path

import pytest
from fuzz import kinds, shrink
from fuzz.compare import Difference, differences
from fuzz.forms import rows
from fuzz.generate import Generator, generate
from fuzz.mutants.faults import MUTANTS
from fuzz.running import BROKEN, DEFAULT, REFERENCE, TIGHT, USUAL, outputs, source_of
from fuzz.terms import Place

from schemeopt.base.options import PASS_NAMES, Build
from schemeopt.base.source import Source
from schemeopt.core.forms import subexpressions
from schemeopt.core.ir import PrimRef
from schemeopt.pipeline import run_passes
from schemeopt.primitives import PRIMITIVES

from support import ROOT, run

COUNTS = {
    kinds.CONTROL: 8,
    kinds.PLAIN: 10,
    kinds.REENTRY: 4,
    kinds.IRRITANTS: 4,
    kinds.MODULE: 3,
    kinds.PLAIN_ALONE: 1,
    kinds.CONTROL_ALONE: 1,
}


def first_programs(kind, count):
    seeds = [seed for seed in range(200) if kinds.kind_of(seed) == kind]
    return [generate(seed) for seed in seeds[:count]]


@functools.cache
def batch(kind):
    programs = first_programs(kind, COUNTS[kind])
    return programs, outputs(programs, REFERENCE.changed(check=True))


def faults(kind, configuration):
    programs, expected = batch(kind)
    found = differences(programs, configuration, expected)
    return [(each.program.seed, configuration.name, each.expected, each.given) for each in found]


@pytest.mark.parametrize("kind", COUNTS, ids=lambda kind: kind.name)
def test_configurations_agree(kind):
    programs, expected = batch(kind)
    assert [line for line in expected if line.startswith(BROKEN)] == []
    assert sum("raised" in line for line in expected) <= 1 + len(programs) / 4
    assert len(set(expected)) > len(programs) * 3 / 4
    for configuration in USUAL:
        assert faults(kind, configuration.changed(check=True)) == []


@pytest.mark.parametrize("kind", [kinds.CONTROL, kinds.PLAIN], ids=lambda kind: kind.name)
def test_tight_limits_agree(kind):
    assert faults(kind, TIGHT.changed(check=True, quick_c=True)) == []


def test_plain_programs_bring_no_capture_or_handler_into_their_build():
    def control_rows(kind, count):
        source = Source(Path("batch.scm"), source_of(first_programs(kind, count)))
        linked = run_passes(source, Build(REFERENCE.recipe.options), until="split")
        named = {node.primitive.name for node in subexpressions(linked) if type(node) is PrimRef}
        return named & {"%call/cc", "%call/ec", "%set-fault-handler!"}

    assert control_rows(kinds.PLAIN, 50) == set()
    assert control_rows(kinds.CONTROL, 1) >= {"%call/ec", "%set-fault-handler!"}


def test_each_row_is_drawn_or_excluded_for_a_stated_reason():
    g = Generator(0)
    for row in PRIMITIVES.values():
        if row in rows.DRAWN:
            assert rows.is_allowed(row, kinds.IRRITANTS)
            for _ in range(20):
                assert row.name in str(rows.Call(g, row, Place((), 1, inert=True)).term())
        else:
            assert any(excludes(row) for excludes in rows.EXCLUSIONS.values())
            # Such a row would have a model that nothing tests.
            assert row.name[0] == "%" or not (row.stores or row.returns or row.kinds)


@pytest.mark.parametrize("mutant", MUTANTS, ids=lambda mutant: mutant.name)
def test_mutant_still_applies(mutant):
    for path, text in mutant.changed_files().items():
        assert text != (ROOT / path).read_text()
        if path.endswith(".py"):
            compile(text, path, "exec")


def test_each_pass_that_changes_the_program_has_a_mutant():
    # `inline` and `split` are `cp0` and `letrec` again. Any choice that `effort` makes is right.
    passes = set(PASS_NAMES) - {"warn", "inline", "split", "effort"}
    assert passes - {mutant.name.partition("/")[0] for mutant in MUTANTS} == set()


def test_a_mutant_is_caught_in_a_copy():
    command = [sys.executable, "-m", "fuzz.mutants", "--programs", "10", "redefine/copies-*"]
    result = run(command, env={"PYTHONPATH": str(ROOT / "tests")})
    assert result.stdout.endswith("1 of 1 caught\n"), result.stdout + result.stderr


def test_shrinking_keeps_the_fault_and_little_else(monkeypatch):
    def with_wind(programs, configuration):
        faulty = [program for program in programs if "dynamic-wind" in program.text(0)]
        return [Difference(program, configuration, "", "") for program in faulty]

    monkeypatch.setattr(shrink, "differences", with_wind)
    candidates = with_wind(first_programs(kinds.CONTROL, 25), DEFAULT)
    found = max(candidates, key=lambda each: len(each.program.text(0)))
    small = shrink.shrink(found, seconds=60).program.text(0)
    assert "dynamic-wind" in small
    assert len(small) < len(found.program.text(0)) / 3
