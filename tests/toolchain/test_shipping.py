"""`build --static` and `build --emit-c`."""

import os
import shutil

import pytest

from support import build_scheme, run, schemeopt

PROGRAM = "(write (list (expt 3 50) (sqrt 2.25)))"
OUTPUT = "(717897987691852588770249 1.5)"


def test_a_static_executable_needs_nothing_else(tmp_path):
    executable = build_scheme(PROGRAM, tmp_path, "--static")
    assert "no dynamic section" in run(["readelf", "--dynamic", executable]).stdout
    assert run([executable]).stdout == OUTPUT
    if os.geteuid() == 0:
        (tmp_path / "root").mkdir()
        shutil.copy(executable, tmp_path / "root")
        assert run(["chroot", tmp_path / "root", "/program"]).stdout == OUTPUT


def test_emitted_c_builds_in_a_folder_of_its_own(tmp_path):
    files = {
        "source/my $(program).scm": "(import (scheme base) (scheme inexact)"
        " (scheme write) (schemeopt c))"
        f'(c-declare (source "f.c" "g.c") (link "m") "int f(void);") {PROGRAM} (write (f))',
        "source/f.c": '#include "../n.h"\nint g(void); int f(void) { return N + g(); }',
        "source/g.c": "int g(void) { return 10; }",
        "n.h": "#define N 1",
    }
    (tmp_path / "a/source").mkdir(parents=True)
    for name, text in files.items():
        (tmp_path / "a" / name).write_text(text)
    # The second time, it writes over its own folder.
    for _ in range(2):
        result = schemeopt("build", "--emit-c", "../out", next(iter(files)), cwd=tmp_path / "a")
        assert result.returncode == 0, result.stderr
    shutil.rmtree(tmp_path / "a")
    folder = (tmp_path / "out").rename(tmp_path / "moved")
    made = run(["make", "-s", "-j2"], cwd=folder)
    assert (made.returncode, made.stderr) == (0, "")
    assert run([folder / "my___program_"]).stdout == OUTPUT + "11"


def test_emitting_harms_nothing(tmp_path):
    (tmp_path / "p.scm").write_text("(car)(")
    (tmp_path / "Makefile").write_text("mine")
    result = schemeopt("build", "--emit-c", ".", "p.scm", cwd=tmp_path)
    assert (result.returncode, (tmp_path / "Makefile").read_text()) == (1, "mine")
    assert "not empty" in result.stderr
    assert schemeopt("build", "--emit-c", "out", "p.scm", cwd=tmp_path).returncode == 1
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("flags", ["--static --module", "--emit-c d --module", "--emit-c d -o p"])
def test_flags_that_do_not_mix(flags, tmp_path):
    (tmp_path / "p.scm").write_text(PROGRAM)
    assert schemeopt("build", *flags.split(), "p.scm", cwd=tmp_path).returncode == 2
