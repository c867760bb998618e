"""One call of cffi, as a script: it changes directory and the environment, and is not thread-safe.

The argument names a file of JSON: the module's `name`, `declarations` and C `source`, the `folder`
to build in, the `compile` and `link` commands, and the `settings` of setuptools' Extension.
"""

import json
import os
import sys
import sysconfig
from pathlib import Path


def main() -> None:
    """Builds `folder`/module.so. setuptools takes its commands from the environment."""
    job = json.loads(Path(sys.argv[1]).read_bytes())
    # Only the flags that the job gives: Python's own would change how Scheme runs.
    sysconfig.get_config_vars().update(CFLAGS="", OPT="")
    for variable in "CFLAGS", "CPPFLAGS", "LDFLAGS":
        os.environ.pop(variable, None)
    os.environ.update(CC=job["compile"], LDSHARED=job["link"])

    import cffi

    builder = cffi.FFI()
    builder.cdef(job["declarations"])
    builder.set_source(job["name"], job["source"], **job["settings"])
    try:
        builder.compile(tmpdir=job["folder"], target="module.so")
    except cffi.VerificationError:
        # The compiler has said why.
        sys.exit(1)


if __name__ == "__main__":
    main()
