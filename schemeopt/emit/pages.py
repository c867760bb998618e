"""Numbers for sites and return points that an edit in another unit leaves as they are.

A function counts its own from 0, and adds the constants `sites` and `points`. Its unit defines
those, counting from the start of its *page*. A hash of the unit's name chooses the page, and the
unit of data says which rows each page stands for. So only that unit changes when rows move.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from schemeopt.base.source import CompileError, Position
from schemeopt.emit.linkage import CFunction
from schemeopt.emit.tables import FrameRow
from schemeopt.emit.text import stable_hash

PAGE_POINTS = 1 << 10
PAGE_SITES = 1 << 12
FIRST_PAGED_SITE = 1 << 23
MOST_PAGES = FIRST_PAGED_SITE // PAGE_SITES


class PageRow(NamedTuple):
    """An ScmPage: where its frames start and how many they are, and where its sites start."""

    frames: int = 0
    frame_count: int = 0
    sites: int = 0


class Pages:
    def __init__(self) -> None:
        # Page 0 has only return point 0, which marks the bottom of the stack.
        self.rows = {0: PageRow()}
        self.frames: list[FrameRow] = []
        self.sites: list[int] = []
        self._room = range(0)

    def expect(self, unit_count: int) -> None:
        """Sets aside so many pages that few units will find theirs taken."""
        first = max(self.rows) + 1
        size = 1 << 2 * (unit_count // 2).bit_length()
        self._room = range(first, first + min(size, MOST_PAGES // 4))

    def add(self, functions: Mapping[str, CFunction], main: Position) -> list[str]:
        """Gives a unit its page, or several in a row. Returns the enumerators that it needs."""
        frames = [row for function in functions.values() for row in function.frames]
        sites = [row for function in functions.values() for row in function.sites]
        count = max(len(frames) // PAGE_POINTS, len(sites) // PAGE_SITES) + 1
        page = self._room[stable_hash(next(iter(functions))) % len(self._room)]
        while any(page + step in self.rows for step in range(count)):
            page += 1
        if page + count > MOST_PAGES:
            raise CompileError(main, "the program is too large")
        for step in range(count):
            own = frames[step * PAGE_POINTS :][:PAGE_POINTS]
            self.rows[page + step] = PageRow(len(self.frames), len(own), len(self.sites))
            self.frames += own
            self.sites += sites[step * PAGE_SITES :][:PAGE_SITES]
        site, point = FIRST_PAGED_SITE + page * PAGE_SITES, page * PAGE_POINTS
        enumerators = []
        for name, function in functions.items():
            if function.sites or function.frames:
                enumerators.append(f"{name}_sites = {site:#x}, {name}_points = {point:#x}")
            site, point = site + len(function.sites), point + len(function.frames)
        return enumerators

    def directory(self) -> list[PageRow]:
        return [self.rows.get(page, PageRow()) for page in range(max(self.rows) + 1)]
