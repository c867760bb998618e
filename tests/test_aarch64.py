"""The cases, cross-compiled and run under qemu. They run by `make test-aarch64`."""

import pytest
from test_cases import CASES, REFUSED, build, check_run, name_of

pytestmark = pytest.mark.aarch64

CROSS = {"CC": "aarch64-linux-gnu-gcc"}
# It needs zlib for that processor, which nothing else does.
PORTABLE = [case for case in CASES if case not in REFUSED and case.stem != "libm-and-zlib"]


@pytest.mark.parametrize("case", PORTABLE, ids=name_of)
def test_case(case, tmp_path, meter):
    built = build(case, tmp_path, "--static", env=CROSS)
    assert built.returncode == 0, built.stderr
    check_run(case, meter.run(["qemu-aarch64", "./program"], cwd=tmp_path))
