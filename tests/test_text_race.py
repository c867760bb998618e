"""The systems in `make bench`'s text section do the same work."""

import re
from types import SimpleNamespace

from benchmarks import text_race

from support import build_scheme


def test_the_systems_agree(tmp_path, meter):
    def build(source):
        return SimpleNamespace(executable=build_scheme(source.read_text(), tmp_path))

    # The report raises if their answers differ.
    report = text_race.report(
        SimpleNamespace(folder=tmp_path, runs=1, meter=meter, build=build), 300
    )
    assert len(re.findall(r"^\| [a-z-]+ +\| +[\d.]+ \| +[\d.]+ \|", report, re.MULTILINE)) == 11
