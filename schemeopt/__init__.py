"""A whole-program optimizing compiler from R7RS-small Scheme to C."""

from __future__ import annotations

# Importing `typing` would slow every cached run.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from schemeopt.embed import (
        CompileError,
        Handle,
        Module,
        SchemeError,
        Symbol,
        compile,
        enable_imports,
        load,
        to_python,
    )

__all__ = [
    "CompileError",
    "Handle",
    "Module",
    "SchemeError",
    "Symbol",
    "compile",
    "enable_imports",
    "load",
    "to_python",
]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    # On first use, so that the command line does not wait for what it has no need of.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from schemeopt import embed

    globals()[name] = value = getattr(embed, name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
