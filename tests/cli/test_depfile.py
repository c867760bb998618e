"""`schemeopt build --depfile`, with make as the judge."""

import os
from pathlib import Path

import pytest

from support import run, schemeopt

INCLUDED = "a b#c$d:e%é.scm"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lib").mkdir()
    Path("lib/a.sld").write_text("(define-library (a))")
    Path(INCLUDED).write_text("1")
    Path("p.scm").write_text(f'(import (scheme base) (srfi 8) (a)) (include "{INCLUDED}")', "utf-8")


def build(depfile):
    return schemeopt("build", "-O0", "-I", "lib", "p.scm", "--depfile", depfile)


def test_make_sees_each_change_and_survives_a_deletion():
    def status():
        return run(["make", "-q", "p"], env={"MAKEFLAGS": ""}).returncode

    Path("Makefile").write_text("p:\n\ttrue\ninclude p.d\n")
    assert build("p.d").stderr == ""
    assert not os.access("p.d", os.X_OK)
    assert status() == 0
    later = Path("p").stat().st_mtime + 10
    for name in "p.scm", "lib/a.sld", INCLUDED:
        os.utime(name, (later, later))
        assert status() == 1
        os.utime(name, (0, 0))
        assert status() == 0
    # This time the product comes from the cache.
    assert build("/dev/stdout").stdout == Path("p.d").read_text("utf-8")
    Path(INCLUDED).unlink()
    assert status() == 1


@pytest.mark.parametrize("depfile", ["p.scm", "lib/a.sld", "./p", "lib", "absent/p.d"])
def test_nothing_else_is_overwritten(depfile):
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    assert build(depfile).returncode == 2
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before


def test_a_name_that_make_would_misread_is_refused():
    result = schemeopt("build", "-O0", "-I", "lib", "p.scm", "-o", "a;b", "--depfile", "p.d")
    assert (result.returncode, Path("p.d").exists(), Path("a;b").exists()) == (1, False, False)
    assert "make cannot take the ';' in the name 'a;b'" in result.stderr
