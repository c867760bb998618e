"""`make bench` reports on any folder, and never on a wrong result."""

import re
import sys
from xml.etree import ElementTree

import pytest

from benchmarks import passes, race, sweep, twin_race
from benchmarks.kernel_gains import KERNELS, without_its_optimization
from benchmarks.measure import Failure
from benchmarks.report import table
from benchmarks.workbench import Cost, Workbench, chez_version

from support import ROOT, run, schemeopt


def test_tables_are_aligned_markdown():
    assert table(["name", "n"], [["a", "100"]]).splitlines() == [
        "| name |   n |",
        "| ---- | --: |",
        "| a    | 100 |",
    ]


def test_peak_memory_is_the_commands_own(meter):
    assert meter.run(["true"]).megabytes < 5
    assert 100 < meter.run([sys.executable, "-c", "b'x' * (100 << 20)"]).megabytes < 150


def test_memory_is_compared_only_where_there_is_a_heap():
    def megabytes(ours, chez):
        return Cost(1, 1, ours), Cost(1, 1, chez)

    results = [race.Result("p", 1, 1, *megabytes(*peaks)) for peaks in [(2, 30), (52, 130)]]
    assert race.memory_report(results, race.StartUp(*megabytes(2, 30))) == (
        "Memory at start-up: 2 MB, against Chez's 30 MB.\n"
        "Programs that reach 60 MB: 1. They take 0.40 of Chez's peak memory, "
        "or 0.50 with each system's start-up taken off."
    )


def test_a_pass_is_measured_only_on_programs_that_it_changes(tmp_path):
    source = tmp_path / "double.scm"
    source.write_text("(write (* 2 (read)))")
    source.with_suffix(".in").write_text("21")
    variants = [("--disable", "lists"), ("-O0",)]
    effects = passes.compare(Workbench(tmp_path, [], runs=1), source, variants)
    assert [effect.variant for effect in effects] == [("-O0",)]
    counts = dict(re.findall(r"^\| `(.*)` +\| +(\d+)", passes.report(effects), re.MULTILINE))
    assert (counts["--disable lists"], counts["-O0"]) == ("0", "1")


@pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel.stem)
def test_a_kernel_is_changed_by_its_optimization(kernel):
    default = schemeopt("show", "c", kernel)
    without = schemeopt("show", "c", *without_its_optimization(kernel), kernel)
    assert default.returncode == without.returncode == 0
    assert default.stdout != without.stdout


@pytest.mark.skipif(not chez_version(), reason="needs Chez Scheme")
def test_a_race(tmp_path):
    for name, expected in ("right", "42"), ("wrong", "43"):
        program = "(import (scheme base)\n  (scheme read) (scheme write))\n(write (* 2 (read)))"
        for suffix, text in ("scm", program), ("in", "21"), ("out", expected):
            (tmp_path / f"{name}.{suffix}").write_text(text)
    outputs = ["--markdown", tmp_path / "report.md", "--svg", tmp_path / "chart.svg"]
    command = [sys.executable, "-m", "benchmarks", tmp_path, "--only=race", "--runs=1", *outputs]
    result = run(command, cwd=ROOT)
    assert result.returncode == 1
    assert "wrong.scm printed a wrong result" in result.stderr
    rows = re.findall(r"^\| (\w+)", (tmp_path / "report.md").read_text(), re.MULTILINE)
    assert rows == ["program", "right"]
    assert "right" in ElementTree.parse(tmp_path / "chart.svg").getroot().itertext()


def test_a_twin_in_c_must_print_the_same(tmp_path):
    assert all(twin_race.twin_of(source).exists() for source in twin_race.TWINS)
    source = tmp_path / "answer.exact.scm"
    source.write_text("(write 42)")
    source.with_suffix(".out").write_text("42")
    bench, twin = Workbench(tmp_path, [], runs=1), tmp_path / "answer.c"
    twin.write_text('#include <stdio.h>\nint main(void) { printf("42"); }')
    assert "Worst: answer.exact" in twin_race.report(bench, [source])
    twin.write_text("int main(void) {}")
    with pytest.raises(Failure, match="wrong result"):
        twin_race.report(bench, [source])


@pytest.mark.parametrize("family", sweep.FAMILIES, ids=lambda family: family.stem)
def test_a_family_of_the_sweep_is_a_sound_program(family, tmp_path):
    (tmp_path / family.name).write_text(sweep.program(family), "utf-8")
    result = schemeopt("check", tmp_path / family.name)
    assert (result.returncode, result.stderr) == (0, "")


def test_the_sweep_shows_how_a_cost_grows():
    assert sweep.row("sort", [1, 2, 5, 6], [2, 2, 2, 2]) == [
        *("sort", "2.0", "25"),
        *("0.50", "1.00", "2.50", "3.00"),
    ]
    assert sweep.row("sort", [1, 2, 2, 2], []) == ["sort", "2.0", "10", "", "", "", ""]
