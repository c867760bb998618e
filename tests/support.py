"""Building and running Scheme programs from tests, through the real command line."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
SCHEMEOPT = [sys.executable, "-P", "-m", "schemeopt"]


def run(command, *, stdin="", env=None, cwd=None, timeout=300):
    """Output is UTF-8 text, with its line ends as they were. `env` adds to the environment."""
    result = subprocess.run(
        [str(word) for word in command],
        input=stdin if isinstance(stdin, bytes) else stdin.encode(),
        capture_output=True,
        env={**os.environ, "SCHEMEOPT_CHECK": "1", **(env or {})},
        cwd=cwd,
        timeout=timeout,
    )
    result.stdout = result.stdout.decode(errors="surrogateescape")
    result.stderr = result.stderr.decode(errors="surrogateescape")
    return result


def schemeopt(*arguments, **settings):
    return run([*SCHEMEOPT, *arguments], **settings)


def build_scheme(text, folder, *flags, env=None):
    """Builds `text` as program.scm in `folder`, and gives the executable's path."""
    Path(folder, "program.scm").write_bytes(text.encode())
    result = schemeopt("build", *flags, "program.scm", cwd=folder, env=env)
    assert result.returncode == 0, result.stderr
    return Path(folder, "program")


def run_scheme(text, *flags, stdin="", env=None, args=()):
    """Builds program.scm and runs it in an empty folder. A failed build is the result."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "program.scm").write_bytes(text.encode())
        built = schemeopt("build", *flags, "program.scm", cwd=folder, env=env)
        if built.returncode:
            return built
        return run(["./program", *args], stdin=stdin, env=env, cwd=folder)


_SEPARATOR = "\x1e"
_HARNESS = r"""
(define (check-expression thunk)
  (guard (condition (#t (display "error")))
    (write (thunk)))
  (write-char #\x1e)
  (flush-output-port))
"""


def check_expressions(checks, prelude="", flags=(), env=None):
    """Asserts what `write` prints for each expression, in one program; an error prints `error`.

    A prelude that has an `import` must import (scheme base) and (scheme write).
    """
    checks = list(checks)
    thunks = "\n".join(f"(lambda () {expression}\n)" for expression, _ in checks)
    program = f"{prelude}\n{_HARNESS}(for-each check-expression (list\n{thunks}))\n"
    result = run_scheme(program, *flags, env=env)
    *results, _ = result.stdout.split(_SEPARATOR)
    faults = [
        f"{expression} gave {given}, not {expected}"
        for (expression, expected), given in zip(checks, results, strict=False)
        if given != expected
    ]
    if result.returncode or len(results) != len(checks):
        place = checks[len(results)][0] if len(results) < len(checks) else "the end"
        faults.append(f"exit status {result.returncode} at or before {place}\n{result.stderr}")
    assert not faults, "\n".join(faults)
