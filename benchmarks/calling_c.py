"""What a call of C costs from Scheme, beside the same call from C and from Chez Scheme."""

from __future__ import annotations

import subprocess
from string import Template

from benchmarks.report import table
from benchmarks.workbench import Workbench
from schemeopt.toolchain.compiler import find_compiler

_CALLS = 30_000_000
_LIBRARY = """
int next(int x) { return x + 1; }
double grow(double x) { return x + 1; }
"""
_IN_C = Template("""
$type $name($type);
int main(void) { $type x = 0; for (long i = 0; i < $calls; i++) x = $name(x); return x < 0; }
""")
_LOOP = "(do ((i 0 (+ i 1)) (x $zero ($name x))) ((= i $calls) (exit (if (< x 0) 1 0))))"
_IN_SCHEME = Template(f"""
(import (scheme base) (scheme process-context) (schemeopt c))
(c-declare (link "f") "$type $name($type); $more")
{_LOOP}
""")
_IN_CHEZ = Template(f"""
(import (chezscheme))
(load-shared-object "./libf.so")
(let (($name (foreign-procedure "$name" ($type) $type))) {_LOOP})
""")
_INTEGER = {"name": "next", "type": "int", "zero": "0", "more": ""}
_CASES = {
    "`int f(int)`": _INTEGER,
    "`double f(double)`": {"name": "grow", "type": "double", "zero": "0.", "more": ""},
    "`int f(int)`, where C may call back": {**_INTEGER, "more": "typedef void (*callback)(void);"},
}


def report(bench: Workbench) -> str:
    """All three call into one shared library, so that none can inline the function."""
    folder, compiler = bench.folder, [*find_compiler().command, "-O2"]
    (folder / "library.c").write_text(_LIBRARY)
    subprocess.run(
        [*compiler, "-shared", "-fPIC", "library.c", "-o", "libf.so"], cwd=folder, check=True
    )
    linking = f"-L{folder} -Wl,-rpath,{folder}"
    rows = []
    for title, settings in _CASES.items():
        source = folder / "calls.scm"
        for name, template in (
            ("calls.c", _IN_C),
            ("calls.scm", _IN_SCHEME),
            ("calls.sps", _IN_CHEZ),
        ):
            (folder / name).write_text(template.substitute(settings, calls=_CALLS))
        subprocess.run(
            [*compiler, "calls.c", *linking.split(), "-lf", "-o", "calls"], cwd=folder, check=True
        )
        ours = bench.build(source, env={"LDFLAGS": linking}).executable
        costs = bench.race([[folder / "calls"], [ours], bench.build_with_chez(source)], source)
        rows.append([title, *[f"{cost.cpu_seconds / _CALLS * 1e9:.1f} ns" for cost in costs]])
    return table(["a call of", "from C", "from schemeopt", "from Chez"], rows)
