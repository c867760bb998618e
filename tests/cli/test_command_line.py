"""The `schemeopt` command, as users meet it."""

import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from schemeopt import __version__

from support import SCHEMEOPT, run, schemeopt

ECHO = "(write (command-line)) (write (read-line)) (exit 3)"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hello.scm").write_text('(display "hello")')
    return tmp_path


def outcome(result):
    return result.returncode, result.stdout, result.stderr


def fake_compiler(script):
    """A $CC that runs `script` before the real compiler, in a cache of its own."""
    Path("fake-cc").write_text(f'#!/bin/sh\n{script}\nexec gcc "$@"\n')
    Path("fake-cc").chmod(0o755)
    return {"CC": str(Path("fake-cc").absolute()), "SCHEMEOPT_CACHE": "cache"}


def test_version_and_help():
    assert schemeopt("--version").stdout == f"schemeopt {__version__}\n"
    assert "--callee-saves" in schemeopt("build", "--help").stdout


def test_build_writes_a_standalone_executable():
    assert outcome(schemeopt("build", "hello.scm")) == (0, "", "")
    assert outcome(run(["./hello"])) == (0, "hello", "")
    assert "python" not in run(["ldd", "hello"]).stdout


def test_run_passes_everything_on():
    Path("echo.scm").write_text(ECHO)
    expected = (3, '("echo.scm" "--" "-O0" "--help" "" "a b")"input"', "")
    for start in ["run"], [], ["-O2"]:
        result = schemeopt(*start, "echo.scm", "--", "-O0", "--help", "", "a b", stdin="input\n")
        assert outcome(result) == expected


def test_a_script():
    Path("script").write_text(f"#!/usr/bin/env schemeopt\n{ECHO}")
    Path("script").chmod(0o755)
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    result = run(["./script", "build"], stdin="x", env={"PATH": path})
    assert outcome(result) == (3, '("./script" "build")"x"', "")


def test_a_source_from_a_pipe_is_read_each_time():
    for number in "1", "2":
        assert schemeopt("run", "/dev/stdin", stdin=f"(display {number})").stdout == number


def test_run_notices_every_changed_input():
    def library(path, value):
        Path(path).write_text(f"(define-library (v) (export v) (import (scheme base)) {value})")

    Path("main.scm").write_text("(import (scheme write) (v)) (display v)")
    Path("lib").mkdir()
    library("lib/v.sld", '(include "v.scm")')
    for value in "1", "2":
        Path("lib/v.scm").write_text(f"(define v {value})")
        os.utime("lib/v.scm", (0, 0))
        assert schemeopt("-I", "lib", "main.scm").stdout == value
    library("v.sld", "(begin (define v 3))")
    assert schemeopt("-I", "lib", "main.scm").stdout == "3"


@pytest.mark.parametrize("flags", [[], ["run", "--disable", "cp0"]])
def test_an_unchanged_program_loads_no_pass(flags):
    schemeopt(*flags, "hello.scm")
    result = schemeopt(*flags, "hello.scm", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert result.stdout == "hello"
    assert "schemeopt.base.cache" in result.stderr
    unwanted = ["schemeopt.pipeline", "schemeopt.front", "schemeopt.core", "jinja2", "cffi"]
    # Only flags need a parser.
    unwanted += [] if flags else ["click"]
    assert [name for name in unwanted if name in result.stderr] == []


def test_warnings_come_from_the_cache_too():
    Path("doomed.scm").write_text("(display 1) (car 1)")
    first, second = [schemeopt("build", "doomed.scm").stderr for _ in range(2)]
    assert first.startswith("doomed.scm:1:13: warning")
    assert second == first


def test_show_optimize_and_explain():
    Path("sum.scm").write_text("(define (add a b) (+ a b))\n(display (add 1 2))")
    assert "add" in schemeopt("show", "expand", "sum.scm").stdout
    assert '#include "scheme.h"' in schemeopt("show", "c", "sum.scm").stdout
    assert "(display 3)" in schemeopt("optimize", "sum.scm").stdout
    assert schemeopt("optimize", "-e", "(let ((x 1)) (+ x 2))").stdout == "3\n"
    assert '"inlined"' in schemeopt("explain", "--json", "sum.scm").stdout


def test_timings():
    steps = [
        line.split()[0] for line in schemeopt("build", "--timings", "hello.scm").stderr.splitlines()
    ]
    assert {"expand", "cp0", "closure", "cc", "ld", "total"} <= set(steps)


def test_progress_shows_on_a_terminal_and_is_erased():
    reader, terminal = pty.openpty()
    subprocess.run([*SCHEMEOPT, "build", "hello.scm"], stderr=terminal, check=True)
    shown = os.read(reader, 1 << 16)
    os.close(terminal)
    os.close(reader)
    assert b"pass cp0" in shown
    assert shown.endswith(b"\r\x1b[K")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("build absent.scm", "does not exist"),
        ("biuld hello.scm", "No such command"),
        ("build hello.scm -O1", "-O"),
        ("build hello.scm --callee-saves 4", "--callee-saves"),
        ("build hello.scm --disable kform", "cp0"),
        ("build hello.scm -o .", "is a folder"),
        ("build hello.scm -o absent/hello", "no folder absent"),
        ("build hello.scm -o ./hello.scm", "overwrite the source"),
        ("show nothing hello.scm", "expand"),
        ("optimize", "either FILE or -e"),
        ("optimize hello.scm -e 1", "either FILE or -e"),
    ],
)
def test_wrong_usage(arguments, cause):
    result = schemeopt(*arguments.split())
    assert result.returncode == 2
    assert cause in result.stderr
    assert Path("hello.scm").read_text() == '(display "hello")'


def test_no_source_is_overwritten_under_any_name():
    Path("main").write_text('(include "hello.scm")')
    Path("link").symlink_to("main")
    for output in [], ["-o", "link"], ["-o", "hello.scm"]:
        result = schemeopt("build", "main", *output)
        assert result.returncode == 2
        assert "overwrite the source" in result.stderr
    assert run(["cat", "main", "hello.scm"]).stdout == '(include "hello.scm")(display "hello")'


def test_odd_paths():
    place = Path("a 'b\" $c é\udcff")
    place.mkdir()
    Path("hello.scm").rename(place / "-x y.scm")
    env = {"TMPDIR": str(place.absolute())}
    built = schemeopt("build", "-g", "-o", "-out", "--", "-x y.scm", cwd=place, env=env)
    assert outcome(built) == (0, "", "")
    assert run([place / "-out"]).stdout == "hello"
    assert schemeopt(place / "-x y.scm").stdout == "hello"


def test_a_faulty_source_leaves_the_old_output():
    Path("hello").write_text("old")
    Path("hello.scm").write_text("(display nothing)")
    result = schemeopt("build", "hello.scm")
    assert (result.returncode, result.stderr[:15]) == (1, "hello.scm:1:10:")
    assert Path("hello").read_text() == "old"


def test_a_full_disk_is_reported():
    result = schemeopt("build", "hello.scm", "-o", "/dev/full")
    assert outcome(result) == (
        1,
        "",
        "schemeopt: cannot write /dev/full: No space left on device\n",
    )
    with open("/dev/full", "w") as full:
        shown = subprocess.run([*SCHEMEOPT, "show", "c", "hello.scm"], stdout=full, stderr=-1)
    assert (shown.returncode, shown.stderr) == (1, b"schemeopt: No space left on device\n")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_build_leaves_nothing_behind(number, folder):
    Path("hello").write_text("old")
    Path("scratch").mkdir()
    env = fake_compiler('[ "$1" = --version ] || { touch "$MARK"; exec sleep 2; }')
    env |= {"TMPDIR": str(folder / "scratch"), "MARK": str(folder / "started")}
    build = subprocess.Popen(
        [*SCHEMEOPT, "build", "hello.scm"],
        env=os.environ | env,
        stderr=subprocess.PIPE,
        # A shell ignores SIGINT in what it runs in the background.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not Path("started").exists() and build.poll() is None:
        time.sleep(0.02)
    build.send_signal(number)
    assert (build.communicate()[1], build.returncode) == (b"", 128 + number)
    assert Path("hello").read_text() == "old"
    assert not list(Path("scratch").iterdir())


def test_a_missing_compiler():
    result = schemeopt("build", "hello.scm", env={"CC": "absent-cc"})
    assert result.returncode == 1
    assert "`absent-cc`: install gcc" in result.stderr


@pytest.mark.parametrize(
    ("header", "package"), [("gmp.h", "libgmp-dev"), ("Python.h", "python3-dev")]
)
def test_a_missing_header(header, package, folder):
    Path("hidden").mkdir()
    Path("hidden", header).write_text("#error not installed\n")
    env = fake_compiler(f'set -- -I{folder}/hidden "$@"')
    result = schemeopt("build", "hello.scm", env=env)
    assert result.returncode == 1
    assert package in result.stderr
    assert result.stderr.count("\n") == 1


def test_a_cache_that_cannot_be_written():
    result = schemeopt("build", "hello.scm", env={"SCHEMEOPT_CACHE": "hello.scm/cache"})
    assert result.returncode == 1
    assert "set SCHEMEOPT_CACHE" in result.stderr
