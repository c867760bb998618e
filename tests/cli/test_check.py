"""`schemeopt check`."""

import json
from pathlib import Path

import pytest

from support import schemeopt

FILES = {
    "good.scm": "(import (scheme base) (shapes square)) (area 2)",
    "bad.scm": '(display "λ") (lenght 1)\n(if)',
    "risky.scm": "(car 5)",
    "lib/util.sld": "(define-library (util) (export *) (import (scheme base)))",
    "lib/shapes/util.sld": "(define-library (shapes util) (export define) (import (scheme base)))",
    "lib/shapes/square.sld": """(define-library (shapes square) (export area)
        (import (util) (shapes util)) (include "area.scm"))""",
    "lib/shapes/area.scm": "(define (area side) (* side side))",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lib/shapes").mkdir(parents=True)
    for name, text in FILES.items():
        Path(name).write_text(text, "utf-8")


def check(*arguments, **settings):
    result = schemeopt("check", "--json", *arguments, **settings)
    assert result.stderr == ""
    return result.returncode, json.loads(result.stdout)["messages"]


def test_sound_files_need_no_c_compiler_and_leave_nothing():
    before = set(Path().rglob("*"))
    result = schemeopt("check", "-I", "lib", "good.scm", "lib/util.sld", env={"CC": "/no/cc"})
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert set(Path().rglob("*")) == before


def test_the_messages_are_those_of_a_build():
    result = schemeopt("check", "bad.scm", "risky.scm")
    built = [schemeopt("show", "warn", name).stderr for name in ("bad.scm", "risky.scm")]
    assert (result.returncode, result.stdout, result.stderr) == (1, "", "".join(built))


def test_json():
    status, (unbound, malformed, warning) = check("bad.scm", "risky.scm")
    assert status == 1
    assert unbound == {
        **{"file": "bad.scm", "line": 1, "column": 16, "severity": "error"},
        **{"text": "`lenght` is not defined", "notes": ["did you mean `length`?"]},
    }
    assert (malformed["line"], malformed["text"]) == (2, "malformed `if`")
    assert (warning["file"], warning["severity"], warning["notes"]) == ("risky.scm", "warning", [])
    assert check("risky.scm") == (0, [warning])


def test_a_library_finds_its_neighbours_from_any_folder():
    assert check("lib/shapes/square.sld") == (0, [])
    assert check("square.sld", cwd="lib/shapes") == (0, [])


def test_a_fault_in_a_shared_library_is_reported_once():
    Path("lib/shapes/area.scm").write_text("(define (area side) (* side sied))")
    status, [error] = check("-I", "lib", "good.scm", Path("lib/shapes/square.sld").absolute())
    assert (status, error["file"], error["column"]) == (1, "lib/shapes/area.scm", 29)


def test_a_file_that_cannot_be_read_does_not_hide_the_next():
    Path("open.scm").write_text("(display")
    Path("binary.scm").write_bytes(b"\xff")
    _, messages = check("open.scm", "binary.scm", "risky.scm")
    assert [message["file"] for message in messages] == ["open.scm", "binary.scm", "risky.scm"]
    assert schemeopt("check", "absent.scm").returncode == schemeopt("check").returncode == 2
