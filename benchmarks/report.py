"""Tables that read well both on a terminal and as Markdown, and a bar chart."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape

_BAR_PITCH, _LABEL_WIDTH, _PLOT_WIDTH, _TOP = 20, 130, 480, 56
_FASTER, _SLOWER = "#2a7ab0", "#c8553d"


def table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The first column names the row, and the others are figures."""
    widths = [max(map(len, column)) for column in zip(heading, *rows, strict=True)]
    rule = ["-" * widths[0], *["-" * (width - 1) + ":" for width in widths[1:]]]

    def line(cells: Sequence[str]) -> str:
        figures = [cell.rjust(width) for cell, width in zip(cells[1:], widths[1:], strict=True)]
        return "| " + " | ".join([cells[0].ljust(widths[0]), *figures]) + " |"

    return "\n".join([line(cells) for cells in (heading, rule, *rows)])


def chart(title: str, ratios: Mapping[str, float]) -> str:
    """An SVG bar for each ratio, shortest first, against a line at 1."""
    scale = _PLOT_WIDTH / max(1.0, *ratios.values())
    width, height = _LABEL_WIDTH + _PLOT_WIDTH + 60, _TOP + _BAR_PITCH * len(ratios) + 16
    level = _LABEL_WIDTH + scale
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="sans-serif" font-size="12">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        f'<text x="12" y="22" font-size="14" font-weight="bold">{escape(title)}</text>',
        f'<text x="{level:.0f}" y="{_TOP - 10}" text-anchor="middle">Chez = 1</text>',
        f'<path d="M{level:.0f} {_TOP - 6} V{height - 12}" stroke="#888" stroke-dasharray="4"/>',
    ]
    for index, (name, ratio) in enumerate(sorted(ratios.items(), key=lambda item: item[1])):
        top, length = _TOP + _BAR_PITCH * index, ratio * scale
        parts += [
            f'<text x="{_LABEL_WIDTH - 8}" y="{top + 12}" text-anchor="end">{escape(name)}</text>',
            f'<rect x="{_LABEL_WIDTH}" y="{top}" width="{length:.0f}" height="15" '
            f'fill="{_FASTER if ratio <= 1 else _SLOWER}"/>',
            f'<text x="{_LABEL_WIDTH + length + 6:.0f}" y="{top + 12}">{ratio:.2f}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])
