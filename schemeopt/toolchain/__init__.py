"""From C to a binary: compiling, linking, and remembering what was built.

In reading order:

    products.py   the entry point: a source in, an executable or a Python module out
    receipts.py   finds the product of an earlier build, so that nothing below need run
    binaries.py   runs the passes, and links
    objects.py    compiles the runtime and the program's units, through the cache
    flags.py      the C compiler's flags
    compiler.py   finds the C compiler
    jobs.py       runs commands side by side
    cffi_job.py   the script that runs cffi in a process of its own

A cached `schemeopt run` imports only this file and receipts.py from here, so they import little.
"""

import os

# What cffi calls every Python module that it builds.
NATIVE_MODULE = "_schemeopt_native"

# The variables through which the environment changes what a C compiler makes.
HEADER_SETTINGS = ("CPATH", "C_INCLUDE_PATH")
COMPILER_SETTINGS = ("CC", "CFLAGS", "LDFLAGS", "LIBRARY_PATH", *HEADER_SETTINGS)


def stamp(program: str) -> str:
    """A text that changes when the file `program` does, and is quicker to get than a digest."""
    try:
        status = os.stat(program)
    except OSError:
        return "absent"
    return f"{status.st_size} {status.st_mtime_ns}"
