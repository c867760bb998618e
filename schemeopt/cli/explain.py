"""The `explain` command: the passes' remarks, set beside the lines that they are about."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import groupby

import click

from schemeopt.base.options import Build
from schemeopt.base.remarks import Remark
from schemeopt.base.source import Source, character_width, printable
from schemeopt.cli.reports.extents import Extent, find_extents
from schemeopt.cli.reports.missed import missed_among
from schemeopt.pipeline import run_passes

# Writing the C adds no remarks.
_LAST_PASS = "closure"


def explain(
    source: Source,
    build: Build,
    as_json: bool = False,
    missed: bool = False,
    only: Sequence[str] = (),
) -> str:
    """With names in `only`, the remarks are those inside the procedures that have these names."""
    extents = _extents_named(only, source, build) if only else []
    build.remarks.wanted = True
    run_passes(source, build, _LAST_PASS)
    found = missed_among(build.remarks.found) if missed else build.remarks.found
    build.remarks.found = [
        remark
        for remark in found
        if not only or any(extent.holds(remark.position) for extent in extents)
    ]
    return _as_json(build) if as_json else as_listing(build)


def _extents_named(names: Sequence[str], source: Source, build: Build) -> list[Extent]:
    extents = find_extents(source, build.options)
    known = {extent.name for extent in extents}
    for name in names:
        if name not in known:
            hint = "".join(
                f"; did you mean `{near}`?" for near in get_close_matches(name, known, 1)
            )
            raise click.UsageError(f"{source.path} has no procedure called `{name}`{hint}")
    return [extent for extent in extents if extent.name in names]


def _in_order(build: Build) -> list[Remark]:
    """The distinct remarks by position. Those about one place keep the order of the passes."""
    return sorted(dict.fromkeys(build.remarks.found), key=lambda remark: remark.position)


def _as_json(build: Build) -> str:
    entries = [
        {"file": where.file, "line": where.line, "column": where.column, "kind": kind, "text": text}
        for where, kind, text, _ in _in_order(build)
    ]
    return json.dumps({"remarks": entries}, indent=2, ensure_ascii=False) + "\n"


def as_listing(build: Build) -> str:
    """For each file, the lines that have remarks, each above its own; then a count by kind."""
    remarks = _in_order(build)
    if not remarks:
        return "Nothing to report.\n"
    width = len(str(max(remark.position.line for remark in remarks)))
    margin = " " * width + " │ "
    output = []
    for file, in_file in groupby(remarks, lambda remark: remark.position.file):
        lines = build.sources[file].split("\n")
        output += [file, ""]
        for number, on_line in groupby(in_file, lambda remark: remark.position.line):
            line = lines[number - 1].rstrip()
            output.append(f"{number:>{width}} │ {printable(line)}")
            output += [margin + note for note in _notes(line, list(on_line))]
        output.append("")
    counts = Counter(remark.kind for remark in remarks)
    output.append(", ".join(f"{kind}: {count}" for kind, count in sorted(counts.items())))
    return "\n".join(output) + "\n"


def _notes(line: str, remarks: list[Remark]) -> list[str]:
    """The lines that go under `line`, with each remark hanging from its column:

        (f (g x))
        │  └ about g
        └ about f

    The rightmost comes first, so that no text crosses the vertical stem of another remark.
    """
    by_column: dict[int, list[str]] = {}
    for remark in remarks:
        offset = sum(map(character_width, printable(line[: remark.position.column - 1])))
        by_column.setdefault(offset, []).append(remark.text)
    notes = []
    while by_column:
        offset, (*earlier, last) = by_column.popitem()
        stems = "".join("│" if column in by_column else " " for column in range(offset))
        notes += [f"{stems}├ {text}" for text in earlier]
        notes.append(f"{stems}└ {last}")
    return notes
