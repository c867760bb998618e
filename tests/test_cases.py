"""Builds and runs each NAME.scm in tests/cases, and each benchmark program.

NAME.out is the exact output (none, if absent), and NAME.d/ goes on the library path. Comments in a
case's first lines may add:

    ;; expect-exit: N             the exit status, if not 0
    ;; expect-build-error: LINE   the build fails and names this line (0: any)
    ;; expect-stderr: TEXT        part of the message; may repeat
    ;; max-rss-mb: N              the most memory it may take
"""

import re
from collections import defaultdict

import pytest

from support import ROOT, run, schemeopt

CASES = sorted((ROOT / "tests/cases").glob("*/*.scm"))
PROGRAMS = sorted(path.with_suffix(".scm") for path in (ROOT / "benchmarks").glob("*/*.out"))
DIRECTIVE = re.compile(r"^;; (expect-[a-z-]+|max-rss-mb): (.*?)\s*$", re.MULTILINE)


def directives(case):
    found = defaultdict(list)
    for name, value in DIRECTIVE.findall(case.read_text("utf-8-sig")):
        found[name].append(value)
    return found


def name_of(case):
    return f"{case.parent.name}/{case.stem}"


def build(case, folder, *flags, env=None):
    libraries = case.with_suffix(".d")
    return schemeopt("build", case, "-o", folder / "program", "-I", libraries, *flags, env=env)


def check_message(case, message):
    # A quoted source line or file name is not yet a cause.
    message = message.replace(str(case), "")
    for line in case.read_text("utf-8-sig").splitlines():
        if len(line.strip()) > 3:
            message = message.replace(line.strip(), "", 1)
    for text in directives(case)["expect-stderr"]:
        assert text in message


def check_run(case, result):
    expected = case.with_suffix(".out")
    assert [str(result.status)] == (directives(case)["expect-exit"] or ["0"]), result.stderr
    assert result.stdout == (expected.read_bytes() if expected.exists() else b"")
    check_message(case, result.stderr)


REFUSED = [case for case in CASES if directives(case)["expect-build-error"]]


@pytest.mark.parametrize("case", REFUSED, ids=name_of)
def test_refused(case, tmp_path):
    result = build(case, tmp_path)
    [line] = directives(case)["expect-build-error"]
    assert result.returncode == 1
    assert re.match(r".*:\d+:\d+: ", result.stderr)
    assert line == "0" or result.stderr.startswith(f"{case}:{line}:")
    check_message(case, result.stderr)
    assert not (tmp_path / "program").exists()


@pytest.mark.parametrize("flags", ["-O2", "-O0", "--callee-saves=0"])
@pytest.mark.parametrize("case", [case for case in CASES if case not in REFUSED], ids=name_of)
def test_case(case, flags, tmp_path, meter):
    built = build(case, tmp_path, flags)
    assert built.returncode == 0, built.stderr
    result = meter.run(["./program"], cwd=tmp_path)
    check_run(case, result)
    for limit in directives(case)["max-rss-mb"]:
        assert result.megabytes <= int(limit)
    # The cases on space allocate far too much to collect at every step.
    if case.parent.name != "space":
        check_run(case, meter.run(["./program"], env={"SCHEMEOPT_GC_STRESS": "1"}, cwd=tmp_path))


@pytest.mark.parametrize("program", PROGRAMS, ids=name_of)
def test_benchmark_program(program, tmp_path):
    built = build(program, tmp_path)
    assert built.returncode == 0, built.stderr
    given = program.with_suffix(".in")
    result = run([tmp_path / "program"], stdin=given.read_bytes() if given.exists() else b"")
    assert (result.returncode, result.stdout) == (0, program.with_suffix(".out").read_text())
