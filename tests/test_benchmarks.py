"""`make bench` reports on any folder, and never on a wrong result."""

import re
import sys
from xml.etree import ElementTree

import pytest

from benchmarks.report import table
from benchmarks.workbench import chez_version

from support import ROOT, run


def test_tables_are_aligned_markdown():
    assert table(["name", "n"], [["a", "100"]]).splitlines() == [
        "| name |   n |",
        "| ---- | --: |",
        "| a    | 100 |",
    ]


def test_peak_memory_is_the_commands_own(meter):
    assert meter.run(["true"]).megabytes < 5
    assert 100 < meter.run([sys.executable, "-c", "b'x' * (100 << 20)"]).megabytes < 150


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
