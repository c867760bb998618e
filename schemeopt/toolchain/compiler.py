"""Finding the system's C compiler, running it, and saying what to install when it cannot work."""

from __future__ import annotations

import importlib.util
import os
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import NamedTuple

from schemeopt.base import cache
from schemeopt.base.files import BuildError
from schemeopt.toolchain import COMPILER_SETTINGS, stamp
from schemeopt.toolchain.flags import IGNORED


class Compiler(NamedTuple):
    command: list[str]
    # The executables that the command names. `ccache gcc` names two.
    programs: list[str]
    user_flags: list[str]
    user_link_flags: list[str]
    is_gcc: bool
    # A part of each object's cache key, which changes with the compiler and the user's flags.
    identity: str


def find_compiler() -> Compiler:
    """$CC, or else the compiler that built Python, or else cc."""
    command = _words("CC") or shlex.split(sysconfig.get_config_var("CC") or "cc")
    if not _words("CC") and not shutil.which(command[0]):
        command = ["cc"]
    try:
        version = subprocess.run([*command, "--version"], input=b"", capture_output=True).stdout
    except OSError:
        raise BuildError(
            f"cannot run the C compiler `{command[0]}`: install gcc "
            "(Debian: apt install gcc libc6-dev; Fedora: dnf install gcc), or set CC"
        ) from None
    programs = [found for word in command if (found := shutil.which(word))]
    settings = [os.environ.get(name, "") for name in COMPILER_SETTINGS]
    return Compiler(
        command,
        programs,
        [word for word in _words("CFLAGS") if word not in IGNORED],
        _words("LDFLAGS"),
        is_gcc=b"Free Software Foundation" in version,
        identity=cache.key(*command, version, *map(stamp, programs), *settings),
    )


def _words(variable: str) -> list[str]:
    try:
        return shlex.split(os.environ.get(variable, ""))
    except ValueError as fault:
        raise BuildError(f"cannot read ${variable}: {fault}") from None


def gmp_header_flags() -> list[str]:
    """The gmpy2 wheel has a gmp.h, for systems that have only the library."""
    spec = importlib.util.find_spec("gmpy2")
    return ["-idirafter", str(Path(spec.origin).parent)] if spec and spec.origin else []


def check_packages(compiler: Compiler, workspace: Path) -> None:
    """Raises a BuildError that says what to install, if a small probe of some package fails.

    If the compiler cannot compile even an empty program, this raises nothing, so that the
    compiler's own message is the one shown. The probes use the user's flags, so a flag that breaks
    every link is blamed on the first package.
    """
    python_headers = sysconfig.get_path("include")
    needs: tuple[tuple[str, list[str], str], ...] = (
        ("stdio.h", [], "the C library's headers (Debian: libc6-dev; Fedora: glibc-devel)"),
        (
            "gmp.h",
            [*gmp_header_flags(), "-l:libgmp.so.10"],
            "GMP (Debian: libgmp-dev; Fedora: gmp-devel)",
        ),
        (
            "Python.h",
            ["-I", python_headers],
            "Python's headers (Debian: python3-dev; Fedora: python3-devel)",
        ),
    )

    def builds(prologue: str, flags: list[str]) -> bool:
        command = [*compiler.command, "-o", str(workspace / "probe"), "-x", "c", "-", *flags]
        text = f"{prologue}\nint main(void) {{ return 0; }}\n"
        return not subprocess.run(
            [*command, *compiler.user_flags, *compiler.user_link_flags],
            input=text.encode(),
            capture_output=True,
        ).returncode

    if builds("", ["-c"]):
        for header, flags, package in needs:
            if not builds(f"#include <{header}>", flags):
                raise BuildError(f"the C compiler cannot find {package}: please install it")
