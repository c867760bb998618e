"""Checks the runtime's C under gcc and, if it is installed, clang, with warnings as errors."""

import shutil
import subprocess
import sys
import sysconfig

from schemeopt.base.files import RUNTIME
from schemeopt.toolchain import flags
from schemeopt.toolchain.compiler import gmp_header_flags

CLANG = shutil.which("clang-19") or shutil.which("clang")


def is_clean(compiler):
    # Not -fsyntax-only: some warnings come from the optimizer.
    command = [compiler, "-S", "-o", "-", "-Wall", "-Wextra", "-Werror"]
    command += [*flags.TUNING, *flags.RUNTIME]
    command += ["-iquote", RUNTIME, "-isystem", sysconfig.get_path("include"), *gmp_header_flags()]
    statuses = [
        subprocess.run([*command, source], stdout=subprocess.DEVNULL).returncode
        for source in sorted(RUNTIME.rglob("*.c"))
    ]
    print(f"{compiler}: {statuses.count(0)} of {len(statuses)} files are clean")
    return not any(statuses)


if __name__ == "__main__":
    verdicts = [is_clean(compiler) for compiler in ("gcc", CLANG) if compiler]
    sys.exit(not all(verdicts))
