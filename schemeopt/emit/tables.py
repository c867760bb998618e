"""The tables by which the runtime knows a program: texts, sites and return points.

runtime/heap/tables.h defines their rows.

Compiled code names a place by a number, so a check or a call costs one constant however much an
error message or a backtrace will say about it. pages.py leads from those numbers to these rows.
"""

from __future__ import annotations

from typing import NamedTuple

from schemeopt.base.source import Site
from schemeopt.cps.ir import Frame
from schemeopt.emit.text import encode
from schemeopt.primitives.types import DOUBLE

# A frame's last word has room to say which of this many slots are live.
SMALL_FRAME_SLOTS = 4


class SiteRow(NamedTuple):
    """An ScmSite. The first four fields are offsets of texts."""

    operation: int = 0
    cause: int = 0
    procedure: int = 0
    file: int = 0
    line: int = 0
    column: int = 0
    caller: int = 0
    in_library: int = 0


class FrameRow(NamedTuple):
    """An ScmFrame: the C function to resume, and the live slots of the frame."""

    code: str
    size: int
    site: int
    slots: int
    values: int
    doubles: int


def live_mask(frame: Frame) -> str:
    """The last argument of scm_push: a bit for each live slot, if the frame is a small one.

    With that mask call/cc can move the frame to the heap without looking in the table.
    """
    if any(slot > SMALL_FRAME_SLOTS or each.type == DOUBLE for each, slot in frame.slots.items()):
        return "SCM_NOT_SMALL"
    return hex(sum([1 << (slot - 1) for slot in frame.slots.values()]))


class Tables:
    def __init__(self) -> None:
        self.texts = [""]
        # Site 0 is "unknown".
        self.sites = [SiteRow()]
        self.slots: list[int] = []
        self.largest_frame = 1
        self.largest_call = 0
        self._text_size = 1
        self._text_offsets = {"": 0}
        self._site_indexes: dict[tuple[Site, str, str], int] = {}
        self._slot_offsets: dict[tuple[int, ...], int] = {}

    def text(self, text: str) -> int:
        """The offset of `text` in the one array of bytes that holds all texts."""
        if text not in self._text_offsets:
            self._text_offsets[text] = self._text_size
            self._text_size += len(encode(text)) + 1
            self.texts.append(text)
        return self._text_offsets[text]

    def site(self, site: Site, operation: str = "", cause: str = "") -> int:
        """The index of the row for `site`. The calls that it was inlined through get rows too."""
        key = (site, operation, cause)
        index = self._site_indexes.get(key)
        if index is None:
            caller = self.site(site.caller, site.procedure) if site.caller else 0
            file, line, column, in_library = site.position
            row = SiteRow(
                self.text(operation), self.text(cause), self.text(site.procedure), self.text(file),
                line, column, caller, int(in_library),
            )  # fmt: skip
            index = self._site_indexes[key] = len(self.sites)
            self.sites.append(row)
        return index

    def sites_by_index(self) -> dict[int, tuple[Site, str]]:
        """The site and the operation that each index stands for."""
        return {index: key[:2] for key, index in self._site_indexes.items()}

    def frame_row(self, code: str, frame: Frame, site: int) -> FrameRow:
        """The row for a return point in the C function `code`.

        The collector finds a frame by its last word, so a slot is listed by its distance below
        that word. Slots that hold values come first, and equal lists are stored once.
        """
        size = max(frame.slots.values(), default=0) + 1
        values = [size - slot for each, slot in frame.slots.items() if each.type != DOUBLE]
        doubles = [size - slot for each, slot in frame.slots.items() if each.type == DOUBLE]
        distances = (*sorted(values), *sorted(doubles))
        if distances not in self._slot_offsets:
            self._slot_offsets[distances] = len(self.slots)
            self.slots += distances
        offset = self._slot_offsets[distances]
        self.largest_frame = max(self.largest_frame, size)
        return FrameRow(code, size, site, offset, len(values), len(doubles))
