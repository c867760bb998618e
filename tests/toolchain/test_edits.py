"""An edit compiles only the units of C that it touched."""

import re
import shlex

from benchmarks import build_shapes as shapes

from support import build_scheme, run, schemeopt

# The vector may be written, so its closures stay.
LAMBDAS = """(define (twice f) (lambda (x) (f (f x))))
(define kept (vector (twice car) (lambda (x) (list 'seen x "text" 1e300))))
(write (if (null? tree) kept (map (vector-ref kept 1) tree)))"""


class Project:
    def __init__(self, folder):
        self.folder, self.log = folder, folder / "log"
        compiler = folder / "cc"
        compiler.write_text(f'#!/bin/sh\necho "$@" >> {shlex.quote(str(self.log))}\nexec cc "$@"\n')
        compiler.chmod(0o700)
        self.env = {"CC": str(compiler), "SCHEMEOPT_CHECK": "0"}

    def build(self, text):
        """How many units were compiled, and the C of each function."""
        self.log.write_text("")
        self.program = build_scheme(text, self.folder, env=self.env)
        code = schemeopt("show", "c", "program.scm", cwd=self.folder, env=self.env).stdout
        functions = re.findall(r"^Value (\w+)(\([^;]*?\)\n\{$.*?^\}$)", code, re.M | re.S)
        return self.log.read_text().count("/unit-"), dict(functions)


def test_a_comment_and_then_a_new_clause(tmp_path):
    project = Project(tmp_path)
    units, original = project.build(shapes.libraries(24) + LAMBDAS)
    assert units >= 4 and len(original) > 190

    units, commented = project.build(f"; A comment.\n\n{shapes.libraries(24)}\n\n{LAMBDAS}")
    assert (units, commented) == (1, original)

    text = shapes.libraries(24, edited=9) + LAMBDAS
    units, edited = project.build(text)
    assert units == 2
    [changed] = [name for name in original if edited[name] != original[name]]
    assert changed.startswith("proc_visit3_")

    # The objects from the cache must find today's symbols, constants and lines.
    result = run([project.program], stdin="(leaf20-1 #\\x)")
    assert result.returncode == 70
    assert re.search(r"visit\d of part 0: #\\x", result.stderr), result.stderr
    assert run([project.program], stdin="(a)").stdout.endswith('(a ())((seen a "text" 1.0e+300))')
    symbols = run(["nm", project.program]).stdout
    assert f"proc_lambda_program_line{text.count(chr(10))}_" in symbols
    name = re.search(r"(visit\d) of part 0", result.stderr)[1]
    line = text[: text.index(f'(error "{name} of part 0"')].count("\n") + 1
    assert f"program.scm:{line}:" in result.stderr
