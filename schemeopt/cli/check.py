"""The `check` command: the errors and warnings that a build would give, without the build."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from schemeopt.base.deep_stack import with_deep_stack
from schemeopt.base.options import Build, Options
from schemeopt.base.source import CompileError, Position, Source
from schemeopt.core.warn import find_warnings, show_warning
from schemeopt.front.program import expand_program


class Message(NamedTuple):
    position: Position
    severity: str
    cause: str
    notes: Sequence[str]
    # All of it, as a build prints it.
    text: str


def check(files: Sequence[Path], options: Options) -> list[Message]:
    """The messages about all the files. One about a library that several import is given once."""
    distinct: dict[tuple[str, int, int, str], Message] = {}
    for file in files:
        for message in with_deep_stack(partial(_check_file, file, Build(options))):
            name, line, column, _ = message.position
            distinct.setdefault((os.path.realpath(name), line, column, message.cause), message)
    return list(distinct.values())


def _check_file(file: Path, build: Build) -> list[Message]:
    try:
        program = expand_program(Source(file), build, as_imported=True)
    except CompileError as first:
        errors, first.others = [first, *first.others], []
        return [Message(e.position, "error", e.cause, e.notes, str(e)) for e in errors]
    return [
        Message(position, "warning", cause, (), show_warning(position, cause, build))
        for position, cause in find_warnings(program)
    ]


def as_json(messages: Sequence[Message]) -> str:
    entries = [
        {
            **{"file": where.file, "line": where.line, "column": where.column},
            **{"severity": severity, "text": cause, "notes": list(notes)},
        }
        for where, severity, cause, notes, _ in messages
    ]
    return json.dumps({"messages": entries}, indent=2)
