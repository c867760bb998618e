"""Loading declared C into this process, for the interpreter."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from schemeopt.base.options import Build

if TYPE_CHECKING:
    from schemeopt.foreign.declaration import Declaration


def load_c_at_once(build: Build) -> None:
    """Have each `c-declare` built into a small module as soon as it is expanded."""
    build.load_c = lambda declaration: _load(declaration, build)


def _load(declaration: Declaration, build: Build) -> int:
    """The address of the declaration's table of types."""
    # Imported late, so that a session with no C does not wait for them.
    import ctypes

    from schemeopt.toolchain.compiler import find_compiler
    from schemeopt.toolchain.foreign import compile_foreign
    from schemeopt.toolchain.jobs import scratch_folder
    from schemeopt.toolchain.objects import Workshop

    with scratch_folder() as folder:
        shop = Workshop(find_compiler(), Path(folder), lambda step, progress: None)
        module = ctypes.CDLL(str(compile_foreign(build, shop, declaration).module))
    table = module[f"{declaration.symbol}_address"]
    table.restype = ctypes.c_void_p
    return int(table())
