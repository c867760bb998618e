"""From C to a binary: compiling, linking, and remembering what was built."""

import os

# What cffi calls every Python module that it builds.
NATIVE_MODULE = "_schemeopt_native"

# The variables through which the environment changes what a C compiler makes.
COMPILER_SETTINGS = ("CC", "CFLAGS", "LDFLAGS", "CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH")


def stamp(program: str) -> str:
    """Changes when the program does, and is quicker to get than a digest."""
    try:
        status = os.stat(program)
    except OSError:
        return "absent"
    return f"{status.st_size} {status.st_mtime_ns}"
