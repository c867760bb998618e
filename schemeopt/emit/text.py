"""The only ways in which the user's text reaches C: as a name, a comment or a string literal."""

from __future__ import annotations

import re
from functools import cache
from hashlib import blake2b

from schemeopt.base.source import Position

_NOT_IN_NAMES = re.compile("[^A-Za-z0-9]+")
_NOT_IN_COMMENTS = re.compile(r"[^ -~]|\\|(?<=\*)/|(?<=/)\*|(?<=\?)\?")
_NOT_IN_STRINGS = re.compile(r'[^ -~]|["\\?]')
_SPELLINGS = {"->": "_to_", "?": "_p", "+": "plus", "<": "less", ">": "greater", "=": "equal"}


class Names:
    """C names that recall Scheme's. Each ends in a number, so none is a keyword or a macro."""

    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix
        self._counts: dict[str, int] = {}

    def fresh(self, name: str) -> str:
        stem = c_stem(name)
        count = self._counts[stem] = self._counts.get(stem, 0) + 1
        return f"{self._prefix}{stem}_{count}"


@cache
def c_stem(name: str) -> str:
    for mark, spelling in _SPELLINGS.items():
        name = name.replace(mark, spelling)
    stem = _NOT_IN_NAMES.sub("_", name).strip("_").lower()[:40] or "t"
    is_reserved = stem[0].isdigit() or stem.startswith(("scm", "resume", "proc_"))
    return f"v_{stem}" if is_reserved else stem


def stable_hash(text: str) -> int:
    """64 bits that are the same in every process, as those of `hash` are not."""
    return int.from_bytes(blake2b(encode(text), digest_size=8).digest())


def comment(text: str) -> str:
    return _NOT_IN_COMMENTS.sub(".", text)


def encode(text: str) -> bytes:
    # A file's name need not be UTF-8.
    return text.encode("utf-8", "surrogateescape")


def c_string(text: str) -> str:
    """UTF-8, with octal escapes."""
    escaped = _NOT_IN_STRINGS.sub(
        lambda found: "".join([f"\\{byte:03o}" for byte in encode(found[0])]), text
    )
    return f'"{escaped}"'


def c_bytes(data: bytes) -> str:
    """A string literal, which the C compiler reads many times faster than a list of numbers."""
    return c_string(data.decode("ascii", "surrogateescape"))


def c_wide_string(text: str) -> str:
    """UTF-32. A hexadecimal escape has no fixed length, so the literal is closed after each."""
    escaped = _NOT_IN_STRINGS.sub(lambda found: f'\\x{ord(found[0]):x}" U"', text)
    return f'U"{escaped}"'


def c_struct(fields: tuple[object, ...]) -> str:
    return "{" + ", ".join(map(str, fields)) + "}"


def line_directive(position: Position) -> str:
    return f"#line {position.line} {c_string(position.file)}" if position.line else ""


def repeat_directives(text: str) -> str:
    """Puts the latest `#line` before every line, since C would count upwards from it."""
    directive, repeated = "", []
    for line in text.splitlines(keepends=True):
        if line.startswith("#line"):
            directive = line
        else:
            repeated.append(directive + line)
    return "".join(repeated)
