"""Finding the system's C compiler, running it, and saying what to install when it cannot work."""

from __future__ import annotations

import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from schemeopt.base import cache
from schemeopt.base.files import BuildError
from schemeopt.toolchain import HEADER_SETTINGS, flags, stamp


class Compiler(NamedTuple):
    command: list[str]
    # The executables that the command names. `ccache gcc` names two.
    programs: list[str]
    user_flags: list[str]
    user_link_flags: list[str]
    is_gcc: bool
    is_for_x86: bool
    # A part of each object's cache key, which changes with the compiler and the user's flags.
    identity: str

    def compile_flags(self, required: Sequence[str]) -> list[str]:
        return [*flags.TUNING, *self.user_flags, *required, *flags.ON_X86 * self.is_for_x86]

    def linker(self, required: Sequence[str]) -> list[str]:
        return [*self.command, *self.user_flags, *self.user_link_flags, *required]


def find_compiler(for_this_process: bool = False) -> Compiler:
    """$CC, or else the compiler that built Python, or else cc.

    The user's settings may be for another processor, or for a sanitizer. So what this process will
    load takes $CC only for want of another compiler, and only the flags that name folders.
    """
    usual = [shlex.split(sysconfig.get_config_var("CC") or "cc"), ["cc"]]
    installed = [words for words in usual if shutil.which(words[0])]
    choices = [*installed, _words("CC")] if for_this_process else [_words("CC"), *installed]
    command = next(filter(None, choices), ["cc"])
    user_flags, link_flags = _words("CFLAGS"), _words("LDFLAGS")
    if for_this_process:
        user_flags, link_flags = flags.naming_folders(user_flags), flags.naming_folders(link_flags)
    try:
        version = subprocess.run([*command, "--version"], input=b"", capture_output=True).stdout
    except OSError:
        raise BuildError(
            f"cannot run the C compiler `{command[0]}`: install gcc "
            "(Debian: apt install gcc libc6-dev; Fedora: dnf install gcc), or set CC"
        ) from None
    programs = [found for word in command if (found := shutil.which(word))]
    settings = [os.environ.get(name, "") for name in HEADER_SETTINGS]
    # A cross compiler names its target.
    targets = re.findall(r"x86_64|aarch64", f"{version!r} {os.uname().machine}")
    return Compiler(
        command,
        programs,
        user_flags,
        link_flags,
        is_gcc=b"Free Software Foundation" in version,
        is_for_x86=targets[:1] == ["x86_64"],
        identity=cache.key(*command, version, *map(stamp, programs), *settings, *user_flags),
    )


def _words(variable: str) -> list[str]:
    try:
        return flags.harmless(shlex.split(os.environ.get(variable, "")))
    except ValueError as fault:
        raise BuildError(f"cannot read ${variable}: {fault}") from None


def gmp_header_flags() -> list[str]:
    """The gmpy2 wheel has a gmp.h, for systems that have only the library."""
    spec = importlib.util.find_spec("gmpy2")
    return ["-idirafter", str(Path(spec.origin).parent)] if spec and spec.origin else []


_C_LIBRARY = "the C library's headers (Debian: libc6-dev; Fedora: glibc-devel)"
_GMP = "GMP (Debian: libgmp-dev; Fedora: gmp-devel)"
_PYTHON = "Python's headers (Debian: python3-dev; Fedora: python3-devel)"


def check_headers(compiler: Compiler) -> None:
    """Raises a BuildError that says what to install, if a header that the runtime needs is absent.

    The probes only preprocess, so no flag of the linker's can fail them. If even an empty one
    fails, this raises nothing, so that the compiler's own message is the one shown.
    """
    search = [*compiler.user_flags, *gmp_header_flags(), "-I", sysconfig.get_path("include")]
    command = [*compiler.command, *search, "-E", "-x", "c", "-"]

    def accepts(text: str) -> bool:
        return not subprocess.run(command, input=text.encode(), capture_output=True).returncode

    for header, package in ("stdio.h", _C_LIBRARY), ("gmp.h", _GMP), ("Python.h", _PYTHON):
        if not accepts(f"#include <{header}>\n") and accepts(""):
            raise BuildError(f"the C compiler cannot find {package}: please install it")


def failure(compiler: Compiler, output: bytes) -> BuildError:
    """The error for a failed command: its own words, and advice if they show a missing package."""
    words = output.decode(errors="replace").rstrip()
    message = f"the C compiler `{compiler.command[0]}` failed:\n{words}"
    for sign, package in (r"-l(gmp|:libgmp\.so\.10)\b", _GMP), (r"stdint\.h", _C_LIBRARY):
        if re.search(rf"(cannot find|unable to find library|fatal error:) '?{sign}", words):
            message += f"\nplease install {package}"
    return BuildError(message)
