"""Places in the source, and the error that names one."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple


class Source(NamedTuple):
    """What to compile: the file at `path`. If `text` is given, `path` only names it."""

    path: Path
    text: str | None = None


class Position(NamedTuple):
    """Lines and columns count from 1. `library` marks the sources that ship with the compiler."""

    file: str
    line: int
    column: int
    library: bool = False

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


# A site lists the calls that were inlined around it, for backtraces. Inlining it again keeps at
# most this many of the frames that it had, so that the copy takes constant time.
_MAX_FRAMES = 12


class Site(NamedTuple):
    """An operation as a backtrace shows it.

    `procedure` names the procedure whose text holds `position` ("" at top level). Once that
    procedure has been inlined, `caller` is the call it replaced.
    """

    position: Position
    procedure: str = ""
    caller: Site | None = None

    @property
    def user_position(self) -> Position:
        """The position, or for inlined library code, that of the user's call which led to it."""
        site = self
        while site.position.library and site.caller:
            site = site.caller
        return site.position

    def inlined_at(self, caller: Site, depth: int = 1) -> Site:
        """The first frames of this site, followed by those of `caller`."""
        if self.caller is not None and depth < _MAX_FRAMES:
            caller = self.caller.inlined_at(caller, depth + 1)
        # A named tuple's own constructor takes twice as long.
        return tuple.__new__(Site, (self[0], self[1], caller))


_EXCERPT_WIDTH = 100


def excerpt(position: Position, sources: Mapping[str, str]) -> str:
    """The line at `position` and a caret under its column; "" if the file is not in `sources`."""
    lines = sources.get(position.file, "").split("\n")
    if position.file not in sources or position.line > len(lines):
        return ""
    line, column = lines[position.line - 1], position.column - 1
    start = column - _EXCERPT_WIDTH // 2 if column >= _EXCERPT_WIDTH else 0
    stop = start + _EXCERPT_WIDTH
    before = printable(("..." if start else "") + line[start:column])
    after = printable(line[column:stop] + ("..." if stop < len(line) else ""))
    indent = " " * sum([character_width(character) for character in before])
    gutter = f"{position.line:5}"
    return f"{gutter} | {before}{after}".rstrip() + f"\n{' ' * len(gutter)} | {indent}^"


def printable(text: str) -> str:
    """Tabs become four spaces and other unprintable characters one, so that columns line up."""
    spaced = text.replace("\t", "    ")
    return "".join([character if character.isprintable() else " " for character in spaced])


def character_width(character: str) -> int:
    """The number of columns that a terminal gives the character."""
    if unicodedata.combining(character):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


class CompileError(Exception):
    """A fault in the source. Its text starts `file:line:column:`.

    If a build finds several faults, it raises the first, which lists the `others`.
    """

    def __init__(self, position: Position, cause: str, notes: Sequence[str] = ()) -> None:
        super().__init__(position, cause, notes)
        self.position = position
        self.cause = cause
        self.notes = notes
        self.excerpt = ""
        self.others: list[CompileError] = []

    def __str__(self) -> str:
        lines = [f"{self.position}: {self.cause}", self.excerpt]
        lines += [f"  {note}" for note in self.notes]
        lines += [str(other) for other in self.others]
        return "\n".join([line for line in lines if line])
