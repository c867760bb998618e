"""Telling the user which step of a build is running, and how long each took."""

from __future__ import annotations

import sys
import time
from types import TracebackType

import click

_ERASE_LINE = "\r\x1b[K"
_DESCRIPTIONS = {"runtime": "compiling the runtime (once)", "cc": "compiling C", "ld": "linking"}


class Progress:
    """Times the steps. On a terminal it shows the current one, on a line that it erases."""

    def __init__(self) -> None:
        self._on_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._seconds: dict[str, float] = {}
        self._step = "start"
        self._since = time.perf_counter()

    def starting(self, step: str, progress: str) -> None:
        self._switch_to(step)
        self._show(f"schemeopt: {_DESCRIPTIONS.get(step, f'pass {step}')} {progress}")

    def timings(self) -> str:
        rows = {**self._seconds, "total": sum(self._seconds.values())}
        return "\n".join([f"{step:12}{seconds:8.3f} s" for step, seconds in rows.items()])

    def __enter__(self) -> Progress:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        fault: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if self._step != "start":
            self._show("")
        self._switch_to("")

    def _switch_to(self, step: str) -> None:
        now = time.perf_counter()
        self._seconds[self._step] = self._seconds.get(self._step, 0) + now - self._since
        self._step, self._since = step, now

    def _show(self, line: str) -> None:
        if self._on_terminal:
            click.echo(_ERASE_LINE + line, err=True, nl=False)
