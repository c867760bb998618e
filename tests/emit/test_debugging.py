"""`-g`: what gdb and perf find in the executable."""

import re

import pytest

from support import build_scheme, run

# Code is on every tenth line, so that one counted on from a `#line` lands on none of it.
LINES = {
    10: "(define (depth x)",
    20: "  (if (pair? x) (+ 1 (depth (car x)) (depth (cdr x))) 0))",
    30: "(define (total . items)",
    40: "  (cons (depth items) (depth (read))))",
    50: "(raise (list depth total))",
}
PROGRAM = "".join(f"{LINES.get(number, '')}\n" for number in range(1, 51))


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_all_code_has_the_line_of_its_source(tmp_path, level):
    executable = build_scheme(PROGRAM, tmp_path, "-g", level)
    table = run(["objdump", "--dwarf=decodedline", executable]).stdout
    assert set(map(int, re.findall(r"^program\.scm +(\d+)", table, re.M))) == LINES.keys()
    (start,) = re.findall(r"^(\w+) \w proc_depth_1$", run(["nm", executable]).stdout, re.M)
    assert "program.scm:10" in run(["addr2line", "-ie", executable, start]).stdout
