"""Places in the source, and the error that names one."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple


class Source(NamedTuple):
    """What to compile: the file at `path`, or else `text`, which messages then call `path`."""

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


class Site(NamedTuple):
    """An operation as a backtrace shows it.

    `procedure` names the procedure whose text holds `position` ("" at top level). Once that
    procedure has been inlined, `caller` is the call it replaced.
    """

    position: Position
    procedure: str = ""
    caller: Site | None = None


class CompileError(Exception):
    """A fault in the source. Its text starts `file:line:column:`."""

    def __init__(self, position: Position, cause: str) -> None:
        super().__init__(position, cause)
        self.position = position
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.position}: {self.cause}"
