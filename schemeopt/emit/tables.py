"""The tables by which the runtime knows a program: texts, sites and return points (program.h)."""

from __future__ import annotations

from schemeopt.base.source import Site
from schemeopt.cps.ir import Frame
from schemeopt.emit.text import encode
from schemeopt.primitives.types import DOUBLE

_SMALL_FRAME_SLOTS = 4  # SCM_SMALL_FRAME_SLOTS


def live_mask(frame: Frame) -> str:
    """The last argument of scm_push."""
    if any(slot > _SMALL_FRAME_SLOTS or each.type == DOUBLE for each, slot in frame.slots.items()):
        return "SCM_NOT_SMALL"
    return hex(sum([1 << (slot - 1) for slot in frame.slots.values()]))


class Tables:
    def __init__(self) -> None:
        self.texts = [""]
        self.sites: list[tuple[int, ...]] = [(0,) * 8]
        self.frames: list[tuple[object, ...]] = [(0, 1, 0, 0, 0, 0)]
        self.slots: list[int] = []
        self.largest_frame = 1
        self.largest_call = 0
        self._text_size = 1
        self._text_offsets = {"": 0}
        self._site_indexes: dict[tuple[Site, str, str], int] = {}
        self._slot_offsets: dict[tuple[int, ...], int] = {}

    def text(self, text: str) -> int:
        if text not in self._text_offsets:
            self._text_offsets[text] = self._text_size
            self._text_size += len(encode(text)) + 1
            self.texts.append(text)
        return self._text_offsets[text]

    def site(self, site: Site, operation: str = "", cause: str = "") -> int:
        key = (site, operation, cause)
        index = self._site_indexes.get(key)
        if index is None:
            caller = self.site(site.caller, site.procedure) if site.caller else 0
            file, line, column, in_library = site.position
            texts = [self.text(each) for each in (operation, cause, site.procedure, file)]
            index = self._site_indexes[key] = len(self.sites)
            self.sites.append((*texts, line, column, caller, int(in_library)))
        return index

    def return_point(self, code: str, frame: Frame, site: int) -> tuple[int, int]:
        """Its frame's size, and its index."""
        size = max(frame.slots.values(), default=0) + 1
        values = [size - slot for each, slot in frame.slots.items() if each.type != DOUBLE]
        doubles = [size - slot for each, slot in frame.slots.items() if each.type == DOUBLE]
        distances = (*sorted(values), *sorted(doubles))
        if distances not in self._slot_offsets:
            self._slot_offsets[distances] = len(self.slots)
            self.slots += distances
        offset = self._slot_offsets[distances]
        self.frames.append((code, size, site, offset, len(values), len(doubles)))
        self.largest_frame = max(self.largest_frame, size)
        return size, len(self.frames) - 1
