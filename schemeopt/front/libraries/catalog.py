"""Which libraries ship with the compiler, and which of them a program with no `import` sees."""

from __future__ import annotations

from functools import cache

from schemeopt.base.files import RUNTIME, contents
from schemeopt.front.libraries.library import LibraryName

SHIPPED = RUNTIME / "lib"

# These are small, so a program with no `import` loads them all.
BASIC_LIBRARIES: list[LibraryName] = [
    ("scheme", name)
    for name in (
        *("base", "case-lambda", "char", "complex", "cxr", "file", "inexact", "lazy"),
        *("process-context", "read", "time", "write"),
    )
]
_OTHER_STANDARD_LIBRARIES = [("scheme", name) for name in ("eval", "load", "repl", "r5rs")]
# The user's files cannot replace these.
STANDARD_LIBRARIES = [*BASIC_LIBRARIES, *_OTHER_STANDARD_LIBRARIES]

# Such a program also sees these, but loads one only when it uses one of its names. If two
# libraries export a name, the earlier one gives it its meaning.
IMPLICIT_LIBRARIES: list[LibraryName] = [
    *_OTHER_STANDARD_LIBRARIES,
    ("schemeopt", "extras"),
    ("schemeopt", "match"),
    *[("srfi", str(number)) for number in (0, 2, 6, 8, 9, 11, 16, 23, 26, 31, 39, 87)],
    *[("srfi", str(number)) for number in (1, 13, 14, 69, 132, 133, 151)],
]


def file_name(name: LibraryName) -> str:
    return "/".join(name) + ".sld"


def is_shipped(name: LibraryName) -> bool:
    return f"{SHIPPED.name}/{file_name(name)}" in contents(RUNTIME)


def is_internal(name: LibraryName) -> bool:
    return name[:2] == ("schemeopt", "internal")


@cache
def public_libraries() -> list[LibraryName]:
    """The shipped libraries that a user may import."""
    names = [path.relative_to(SHIPPED).with_suffix("").parts for path in SHIPPED.rglob("*.sld")]
    return sorted([name for name in names if not is_internal(name)])
