"""Break S-expressions into indented lines."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias, final

_WIDTH = 80
# Without a limit, the text of a deeply nested program would grow with the square of its depth.
_MAX_INDENT = 56
# A call's operands line up under the first one only if its operator is at most this long.
_MAX_HANG = 12


@final
class Form:
    """A parenthesized list, and its `width` if it were written on one line.

    If it must be broken, the first `header` items stay on the first line and the rest are indented
    as a body. Without a `header` it is broken like a call. A `tall` form is always broken.
    """

    __slots__ = ("header", "items", "width")

    def __init__(self, items: Sequence[Text], header: int | None = None, tall: bool = False):
        self.items = items
        self.header = header
        self.width: int = _WIDTH + 1 if tall else sum([_width(item) + 1 for item in items]) + 1


Text: TypeAlias = str | Form


def _width(text: Text) -> int:
    return len(text) if isinstance(text, str) else text.width


def _one_line(text: Text) -> str:
    if isinstance(text, str):
        return text
    return "(" + " ".join([_one_line(item) for item in text.items]) + ")"


def lay_out(text: Text) -> str:
    """Write each form on one line if it fits, and otherwise with an item on each line.

    The exceptions are the items that stay on the first line, and a list of nothing but atoms, which
    fills its lines like words in a paragraph.
    """
    pieces: list[str] = []

    def put(text: Text, column: int) -> int:
        """Write `text`, which starts at `column`, and return the column where it ends."""
        if isinstance(text, str) or not text.items or column + text.width <= _WIDTH:
            pieces.append(_one_line(text))
            return column + len(pieces[-1])
        head = text.items[0]
        if text.header is not None:
            on_first_line, indent = text.header, column + 2
        elif isinstance(head, str) and len(head) <= _MAX_HANG:
            on_first_line, indent = 2, column + len(head) + 2
        else:
            on_first_line, indent = 1, column + 1
        indent = min(indent, _MAX_INDENT)
        all_atoms = text.header is None and all([isinstance(item, str) for item in text.items])
        pieces.append("(")
        column = put(head, column + 1)
        for index, item in enumerate(text.items[1:], start=1):
            if index < on_first_line or (all_atoms and column + _width(item) < _WIDTH):
                pieces.append(" ")
                column = put(item, column + 1)
            else:
                pieces.append("\n" + " " * indent)
                column = put(item, indent)
        pieces.append(")")
        return column + 1

    put(text, 0)
    return "".join(pieces)
