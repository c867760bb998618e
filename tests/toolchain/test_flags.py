"""A packager's flags neither break a build nor change an answer, and a failure names its cause.

Each set of $CFLAGS compiles the runtime again, so many flags share a set.
"""

import platform
import sys
from pathlib import Path

import pytest

from schemeopt.base.files import BuildError
from schemeopt.toolchain import compiler

from support import ROOT, run, run_scheme, schemeopt

ON_X86 = platform.machine() == "x86_64"
# What Debian, Fedora and Arch build their packages with.
DISTRIBUTIONS = {
    "CFLAGS": """-g1 -O2 -flto=auto -ffat-lto-objects -fexceptions -fno-plt -pipe -fPIE -Wall
        -Wformat -Werror=format-security -Wp,-U_FORTIFY_SOURCE,-D_FORTIFY_SOURCE=3
        -fstack-protector-strong -fstack-clash-protection -fasynchronous-unwind-tables
        -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer -Os"""
    + " -fcf-protection -mtune=generic" * ON_X86,
    "LDFLAGS": """-Wl,-O1 -Wl,--sort-common -Wl,--as-needed -Wl,-z,relro -Wl,-z,now -Wl,-z,defs
        -Wl,--build-id=sha1 -flto=auto -pie""",
}
RECKLESS = {
    "CC": "gcc -fno-omit-frame-pointer -Ofast",
    "CFLAGS": """-O3 -O0 -Ofast -march=native -ffast-math -ffinite-math-only -fno-signed-zeros
        -funsafe-math-optimizations -fcx-limited-range -ffp-contract=fast -ftree-vectorize
        -ftree-loop-vectorize -ftree-slp-vectorize -funroll-loops -fstrict-aliasing -std=c99
        -fstack-protector-all -fno-optimize-sibling-calls -pg -Wall -Wextra -Werror""",
    "LDFLAGS": "-Ofast -ffast-math -funsafe-math-optimizations -static",
}

PROGRAM = """
(define (spin next n) (if (= n 0) 'done (next next (- n 1))))
(define (depth n) (if (= n 0) 0 (+ 1 (car (list (depth (- n 1)))))))
(define (answers zero tiny near-one huge)
  (let ((x (inexact near-one)) (z (make-rectangular near-one near-one))
        (big (make-rectangular huge huge)))
    (list (nan? (/ zero 0.0)) (* tiny 2.0) (+ (- zero) 0.0) (- (* x x) 1.0) (real-part (* z z))
          (/ big big) (spin (if (zero? zero) spin list) 20000000) (depth 1000000)
          (guard (e (#t 'caught)) (car zero)))))
(write (apply answers (read (open-input-string "(0.0 1e-320 1.000000001 1e300)"))))
"""
ANSWERS = f"(#t 2.0e-320 0.0 {1.000000001 * 1.000000001 - 1} 0.0 1.0+0.0i done 1000000 caught)"
ANSWERS = ANSWERS.replace("e-09", "e-9")


@pytest.mark.sanitize
@pytest.mark.parametrize("settings", [DISTRIBUTIONS, RECKLESS], ids=["distributions", "reckless"])
def test_flags_change_no_answer(settings, tmp_path):
    (tmp_path / "answers.scm").write_text(PROGRAM)
    result = schemeopt("answers.scm", env=settings, cwd=tmp_path)
    assert (result.stdout, result.stderr) == (ANSWERS, "")

    # Loading a module must leave Python's own arithmetic alone too.
    script = "import schemeopt; schemeopt.load('answers.scm'); print('', float('1e-320') * 2)"
    result = run([sys.executable, "-c", script], env=settings, cwd=tmp_path)
    assert (result.stdout, result.stderr) == (f"{ANSWERS} 2e-320\n", "")

    # Its loops over flonums tempt the vectorizer.
    nbody = ROOT / "benchmarks/programs/nbody.scm"
    built = schemeopt("build", nbody, "-o", tmp_path / "nbody", env=settings)
    assert built.returncode == 0, built.stderr


def test_a_static_executable():
    result = run_scheme("(display (expt 2 70))", env={"LDFLAGS": "-static"})
    assert (result.stdout, result.stderr) == (str(2**70), "")


def test_a_failed_link_shows_the_linkers_words():
    result = run_scheme("(display 1)", env={"LDFLAGS": "-lnosuch"})
    assert result.returncode == 1
    assert "-lnosuch" in result.stderr and "install" not in result.stderr


def test_a_bad_flag_shows_the_compilers_words():
    result = run_scheme("(display 1)", env={"CFLAGS": "-fno-such-flag"})
    assert result.returncode == 1
    assert "-fno-such-flag" in result.stderr and "install" not in result.stderr


def test_a_missing_library_is_named():
    words = run(["ld", "-nostdlib", "-l:libgmp.so.10", "-o", "/dev/null"]).stderr
    message = str(compiler.failure(compiler.find_compiler(), words.encode()))
    assert words.strip() in message and "please install GMP" in message


@pytest.mark.parametrize(
    ("absent", "package"),
    [("stdio.h", "libc6-dev"), ("gmp.h", "libgmp-dev"), ("Python.h", "python3-dev")],
)
def test_the_missing_header_is_the_one_named(absent, package, tmp_path, monkeypatch):
    for header in {"stdio.h", "gmp.h", "Python.h"} - {absent}:
        Path(tmp_path, header).touch()
    monkeypatch.setenv("CFLAGS", "-nostdinc")
    found = compiler.find_compiler()
    monkeypatch.setattr(compiler, "gmp_header_flags", list)
    monkeypatch.setattr(compiler.sysconfig, "get_path", lambda name: str(tmp_path))
    with pytest.raises(BuildError, match=package):
        compiler.check_headers(found)
