"""A profile's stacks, folded into lines of text or drawn as a flame graph (Brendan Gregg's)."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from html import escape
from typing import NamedTuple
from zlib import crc32

from schemeopt.base.source import character_width, printable
from schemeopt.cli.reports.attribution import TOP_LEVEL, Profile
from schemeopt.cli.reports.tables import percent

# In pixels.
_WIDTH, _MARGIN, _HEADING = 1000, 10, 34
_ROW, _PADDING, _NARROWEST = 20, 4, 0.5
_FONT_SIZE, _CHARACTER_WIDTH = 12, 7.3

_PLACE = re.compile(r" \(.*:(\d+)\)$")


def folded(profile: Profile) -> str:
    """A line for each stack. The format cannot quote a semicolon, so one in a name is a colon."""
    lines = [
        ";".join([printable(name).replace(";", ":") for name in stack]) + f" {ticks}\n"
        for stack, ticks in sorted(profile.stacks.items())
    ]
    return "".join(lines)


class _Box(NamedTuple):
    name: str
    depth: int
    # In ticks.
    start: int
    size: int


def _boxes(stacks: Counter[tuple[str, ...]]) -> Iterator[_Box]:
    """One for each prefix of a stack. Once they are sorted, a box follows the one it stands on."""
    sizes: Counter[tuple[str, ...]] = Counter()
    for stack, ticks in stacks.items():
        sizes.update({stack[:depth]: ticks for depth in range(1, len(stack) + 1)})
    next_start: dict[tuple[str, ...], int] = {(): 0}
    for prefix, size in sorted(sizes.items()):
        start = next_start[prefix] = next_start[prefix[:-1]]
        next_start[prefix[:-1]] += size
        yield _Box(prefix[-1], len(prefix) - 1, start, size)


def flame_graph(profile: Profile, title: str) -> str:
    """An SVG picture with no script. A box that is too narrow for its name shows it on hover."""
    scale = (_WIDTH - 2 * _MARGIN) / max(profile.ticks, 1)
    boxes = [box for box in _boxes(profile.stacks) if box.size * scale >= _NARROWEST]
    floor = _HEADING + _ROW * max([box.depth + 1 for box in boxes], default=0)
    height = floor + _MARGIN
    heading = f"{title}: {profile.seconds:.2f} s, {profile.ticks} samples"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}"'
        f' viewBox="0 0 {_WIDTH} {height}" font-size="{_FONT_SIZE}"'
        ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{_MARGIN}" y="21" font-weight="bold">{_text(heading)}</text>',
    ]
    for box in boxes:
        x, y, width = _MARGIN + box.start * scale, floor - _ROW * (box.depth + 1), box.size * scale
        label = _fitted(box.name, int((width - 2 * _PADDING) / _CHARACTER_WIDTH))
        parts.append(
            f"<g><title>{_text(box.name)}: {percent(box.size, profile.ticks)}</title>"
            f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{_ROW}" rx="2"'
            f' fill="{_colour(box.name)}" stroke="white" stroke-width="{min(1, width / 4):.1f}"/>'
            f'<text x="{x + _PADDING:.1f}" y="{y + 14}">{_text(label)}</text></g>'
        )
    return "\n".join([*parts, "</svg>\n"])


def _text(text: str) -> str:
    return escape(printable(text))


def _fitted(name: str, columns: int) -> str:
    """As much as fits. Of `area (shapes.scm:2)`, the file goes first, then the line."""
    for text in [printable(_PLACE.sub(kept, name)) for kept in (r"\g<0>", r":\1", "")]:
        if sum(map(character_width, text)) <= columns:
            return text
    while text and sum(map(character_width, text)) >= columns:
        text = text[:-1]
    return text + "…" if len(text) > 1 else ""


def _colour(name: str) -> str:
    """Warm for the user's procedures, blue for the standard ones, and grey for the runtime."""
    shade = crc32(name.encode(errors="surrogateescape")) % 50
    if name.startswith("[") and name.endswith("]"):
        return "#d0d0d0"
    if _PLACE.search(name) or name == TOP_LEVEL:
        return f"#fa{165 + shade:02x}{95 + shade // 2:02x}"
    return f"#{150 + shade // 2:02x}{195 + shade // 2:02x}f0"
