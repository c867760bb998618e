"""The text of a `c-declare`, in cffi's language.

cffi parses one piece at a time, so that every fault and every name has a line in the Scheme source.
"""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from cffi import cparser

from schemeopt.base.source import CompileError, Position

_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
_TOKEN = re.compile(r"#(?:\\\n|[^\n])*|[{};]")


class Piece(NamedTuple):
    """One declaration or directive. `names` are cffi's keys, such as "function hypot"."""

    text: str
    position: Position
    names: list[str]


def parse(parser: Any, text: str, position: Position) -> list[Piece]:
    """Add `text`, the contents of a string that starts at `position`, to cffi's `parser`."""
    text = _COMMENT.sub(lambda comment: re.sub(r"[^\n]", " ", comment[0]), text)
    pieces = []
    for start, piece in _split(text):
        place = _position_of(start, text, position)
        known = {*parser._declarations} - _incomplete(parser)
        with reporting(place, piece):
            parser.parse(piece)
        new = {*parser._declarations} - _incomplete(parser) - known
        pieces.append(Piece(piece, place, [key for key in parser._declarations if key in new]))
    return pieces


def new_parser() -> Any:
    return cparser.Parser()


def _incomplete(parser: Any) -> set[str]:
    """The structs that have been mentioned, and that a later piece may define."""
    return {
        key
        for key, (model, _) in parser._declarations.items()
        if key.startswith(("struct ", "union ")) and model.fldnames is None
    }


def _split(text: str) -> Iterator[tuple[int, str]]:
    start = depth = 0
    ends = []
    for token in _TOKEN.finditer(text):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth <= 0 and token[0] not in "{}":
            ends.append(token.end())
    for end in [*ends, len(text)]:
        if piece := text[start:end].lstrip():
            yield end - len(piece), piece
        start = end


def _position_of(offset: int, text: str, string: Position) -> Position:
    if lines := text.count("\n", 0, offset):
        return string._replace(
            line=string.line + lines, column=offset - text.rfind("\n", 0, offset)
        )
    return string._replace(column=string.column + 1 + offset)


@contextmanager
def reporting(position: Position, text: str) -> Iterator[None]:
    """Turn cffi's complaint about `text` into a fault at `position`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    # On text that it does not expect, cffi raises exceptions of many kinds.
    except Exception as error:
        lines = str(error).split("\n")
        detail = re.sub(r"^.*<cdef[^>]*>[\d:]* ?", "", lines[-1])
        notes = [f"cffi says: {detail}"] if detail else []
        if text.startswith("#"):
            notes = ["the only directive is `#define NAME ...`; headers go in (include ...)"]
        elif "parse" in lines[0]:
            notes.append("each type must be declared first, as in `typedef ... name;`")
        raise CompileError(position, "cannot read this C declaration", notes) from None
