"""The cases under the sanitizers, on the portable path, and collecting at every opportunity.

These take longer than the rest of the suite, so they run by `make sanitize`.
"""

import re

import pytest
from check_runtime import CLANG
from test_cases import CASES, REFUSED, check_run, name_of

from support import schemeopt

pytestmark = pytest.mark.sanitize

SANITIZERS = "-g -fsanitize=address,undefined -fno-sanitize-recover=all"
# A program's memory goes back to the system when it exits, not before.
SETTINGS = {"SCHEMEOPT_GC_STRESS": "1", "ASAN_OPTIONS": "detect_leaks=0"}
COMPILERS = {
    "sanitizers": {"CFLAGS": SANITIZERS},
    "clang": {"CC": CLANG},
}


def scaled_down(text):
    """Sizes shrink by 10^4, and an index just beside a size stays beside it."""

    def scale(found):
        size = round(int(found[0]), -4)
        return str(size // 10_000 + int(found[0]) - size)

    text = re.sub(r"\b\d{5,}\b", scale, text)
    return text.replace(" 2000)", " 20)").replace("(full 16)", "(full 6)")


@pytest.fixture(params=COMPILERS)
def compiler(request):
    if request.param == "clang" and CLANG is None:
        pytest.skip("clang is not installed")
    return COMPILERS[request.param]


def build_and_run(case, folder, meter, compiler, settings):
    built = schemeopt(
        "build", case, "-o", folder / "program", "-I", case.with_suffix(".d"), env=compiler
    )
    assert built.returncode == 0, built.stderr
    return meter.run(["./program"], env=settings, cwd=folder)


@pytest.mark.parametrize("case", [case for case in CASES if case not in REFUSED], ids=name_of)
def test_case(case, compiler, tmp_path, meter):
    if case.parent.name == "eval" and "CFLAGS" in compiler:
        pytest.skip("the evaluator takes many minutes to compile with the sanitizers")
    if case.parent.name != "space":
        check_run(case, build_and_run(case, tmp_path, meter, compiler, SETTINGS))
        return
    small = tmp_path / case.name
    small.write_text(scaled_down(case.read_text()))
    expected = build_and_run(small, tmp_path, meter, {}, {})
    assert expected.status == 0, expected.stderr
    result = build_and_run(small, tmp_path, meter, compiler, SETTINGS)
    assert (result.status, result.stdout, result.stderr) == (0, expected.stdout, "")


@pytest.mark.parametrize("case", [c for c in CASES if c.parent.name == "space"], ids=name_of)
def test_space_case_at_full_size(case, compiler, tmp_path, meter):
    """Only here do the stack's overflow and the tail calls show."""
    settings = {"ASAN_OPTIONS": SETTINGS["ASAN_OPTIONS"]}
    check_run(case, build_and_run(case, tmp_path, meter, compiler, settings))
