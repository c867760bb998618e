"""The text of the shipped libraries, which a program carries if it may ask for any of them.

Compiling them all would take minutes. So `eval` evaluates those that the program does not import.
"""

from __future__ import annotations

import posixpath
import re
from functools import cache

from schemeopt.base.files import RUNTIME, contents
from schemeopt.front.libraries.catalog import SHIPPED, file_name, public_libraries

_MARGINS = re.compile(rb"^ *(;.*\n)?", re.MULTILINE)
_INTERNAL = re.compile(rb"\((schemeopt\sinternal\s[^()]+)\)")
_INCLUDED = re.compile(rb'"([^"\s]+\.scm)"')
_INTERNAL_PRIMITIVE = re.compile(rb"%[^\s()]+")


@cache
def shipped_sources() -> dict[str, bytes]:
    """The public libraries and the files that they need, by path.

    Indentation and lines of comment are left out, since no message shows a place in them.
    """
    files = contents(RUNTIME)
    sources: dict[str, bytes] = {}
    pending = [file_name(name) for name in public_libraries()]
    while pending:
        path = pending.pop()
        content = files.get(f"{SHIPPED.name}/{path}")
        if content is not None and path not in sources:
            text = sources[path] = _MARGINS.sub(b"", content)
            folder = posixpath.dirname(path)
            pending += [file_name(tuple(name.decode().split())) for name in _INTERNAL.findall(text)]
            included = [posixpath.join(folder, name.decode()) for name in _INCLUDED.findall(text)]
            pending += map(posixpath.normpath, included)
    return sources


def internal_primitives_in_sources() -> set[str]:
    sources = shipped_sources()
    return {
        name.decode() for text in sources.values() for name in _INTERNAL_PRIMITIVE.findall(text)
    }
