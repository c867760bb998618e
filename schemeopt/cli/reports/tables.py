"""A profile as three tables: of lines, of procedures and of allocation."""

from __future__ import annotations

from collections import Counter
from typing import TypeVar

from schemeopt.base.options import Build
from schemeopt.base.source import printable
from schemeopt.cli.reports.attribution import TOP_LEVEL, Line, Profile
from schemeopt.cli.reports.missed import missed_among

Key = TypeVar("Key")

# A table has at most this many rows for their own share, and as many again for their total.
_MOST_ROWS = 10
_LEAST_SHARE = 0.01
_LEAST_TOTAL_SHARE = 0.1
_MOST_REMARKS = 5
_FEW_SAMPLES = 50
_SOURCE_WIDTH = 80
_INDENT = " " * 18


def report(profile: Profile, build: Build) -> str:
    sections = [
        _summary(profile),
        _lines(profile, build),
        _procedures(profile),
        _allocation(profile, build),
    ]
    return "\n\n".join(["\n".join(map(printable, rows)) for rows in sections if rows]) + "\n"


def percent(part: int, whole: int) -> str:
    return f"{part / whole:.1%}"


def _summary(profile: Profile) -> list[str]:
    ticks = profile.ticks
    if not ticks:
        return ["The program ended before the first sample: give it more work."]
    rows = [f"{profile.seconds:.2f} s of processor time, in {ticks} sample{'s' * (ticks != 1)}."]
    if ticks < _FEW_SAMPLES:
        rows.append("That is too few for the shares to be exact: give the program more work.")
    apart = {"collection": 0, **profile.apart}
    shares = [f"{cause} {percent(part, ticks)}" for cause, part in apart.items()]
    return [*rows, f"Charged to no line: {', '.join(shares)}."]


def _hottest(own: Counter[Key], total: Counter[Key], ticks: int) -> list[Key]:
    """Those that take most time themselves, and then those that lead to most."""
    hot = [key for key, part in own.most_common(_MOST_ROWS) if part >= _LEAST_SHARE * ticks]
    leading = [key for key, part in total.most_common() if part >= _LEAST_TOTAL_SHARE * ticks]
    return hot + [key for key in leading if key not in hot][:_MOST_ROWS]


def _row(own: int, total: int, ticks: int, title: str) -> str:
    return f"{percent(own, ticks):>6}  {percent(total, ticks):>6}  {title}"


def _lines(profile: Profile, build: Build) -> list[str]:
    own, total, ticks = profile.own_by_line, profile.total_by_line, profile.ticks
    rows = []
    for line in _hottest(own, total, ticks):
        rows += [_row(own[line], total[line], ticks, _title(line, profile)), *_source(line, build)]
        if own[line] < _LEAST_SHARE * ticks:
            continue
        if operations := profile.operations[line].most_common(3):
            shares = [f"{percent(part, ticks)} in {name}" for name, part in operations]
            rows.append(_INDENT + ", ".join(shares))
        rows += [f"{_INDENT}- {text}" for text in _shortfalls(line, build)]
    return ["   own   total  line", *rows] if rows else []


def _shortfalls(line: Line, build: Build) -> list[str]:
    """What the optimizer could not do on a line. Kept checks cost least, and come last."""
    remarks = [remark for remark in build.remarks.found if remark.position[:2] == line]
    checks = [remark for remark in remarks if remark.kind == "check-kept"]
    texts = list(dict.fromkeys([remark.text for remark in [*missed_among(remarks), *checks]]))
    if len(texts) > _MOST_REMARKS + 1:
        texts[_MOST_REMARKS:] = [f"{len(texts) - _MOST_REMARKS} more, which `explain` lists"]
    return texts


def _procedures(profile: Profile) -> list[str]:
    own, total, ticks = profile.own_by_procedure, profile.total_by_procedure, profile.ticks
    rows = [_row(own[label], total[label], ticks, label) for label in _hottest(own, total, ticks)]
    return ["   own   total  procedure", *rows] if rows else []


def _allocation(profile: Profile, build: Build) -> list[str]:
    whole = profile.allocated.total()
    if not whole:
        return []
    rows = [f"{'allocated':>14}  line"]
    for place, size in profile.allocated.most_common(_MOST_ROWS):
        if size < _LEAST_SHARE * whole:
            break
        if isinstance(place, Line):
            rows += [f"{_size(size):>14}  {_title(place, profile)}", *_source(place, build)]
        else:
            rows.append(f"{_size(size):>14}  in {place}")
    return [*rows, f"{_size(whole):>14}  in all"]


def _title(line: Line, profile: Profile) -> str:
    [(owner, _)] = profile.owners[line].most_common(1)
    return f"{line}, {'at' if owner == TOP_LEVEL else 'in'} {owner}"


def _source(line: Line, build: Build) -> list[str]:
    """The line's text, if its file has any."""
    lines = build.sources.get(line.file, "").split("\n")
    text = "".join(lines[line.number - 1 : line.number]).strip()
    if len(text) > _SOURCE_WIDTH:
        text = text[: _SOURCE_WIDTH - 3] + "..."
    return [_INDENT + text] if text else []


def _size(size: int) -> str:
    for shift, unit in (30, "GiB"), (20, "MiB"), (10, "KiB"):
        if size >> shift:
            return f"{size / (1 << shift):.1f} {unit}"
    return f"{size} B"
