"""Where the REPL's lines come from."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

_HISTORY_LINES = 1000
_DELIMITERS = " \t\n()[]'`\";"


class _Screen(io.FileIO):
    """Standard output, which knows whether its last line is whole."""

    is_at_line_start = True

    def write(self, data: Any) -> int:
        self.is_at_line_start = bytes(data).endswith(b"\n")
        return super().write(data)


class Terminal:
    """Reads lines with editing. `names` gives the words to complete."""

    def __init__(self, names: Callable[[], Iterable[str]]) -> None:
        # Importing it is what gives `input` its editing.
        import readline

        self._readline = readline
        self._names = names
        self._screen = _Screen(sys.stdout.fileno(), "w", closefd=False)
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(self._screen), "utf-8", line_buffering=True)
        self._matches: list[str] = []
        state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
        self._history = Path(state, "schemeopt", "history")
        with suppress(OSError):
            self._history.parent.mkdir(parents=True, exist_ok=True)
            self._history.touch(0o600)
            readline.read_history_file(self._history)
        readline.set_history_length(_HISTORY_LINES)
        readline.set_completer(self._complete)
        readline.set_completer_delims(_DELIMITERS)
        readline.parse_and_bind("tab: complete")
        readline.parse_and_bind("set blink-matching-paren on")

    def end_line(self) -> None:
        if not self._screen.is_at_line_start:
            print()

    def read(self, is_continued: bool) -> str | None:
        """None at the end of input. Each line is saved at once, so that a crash loses none."""
        self.end_line()
        before = self._readline.get_current_history_length()
        try:
            line = input("  " if is_continued else "> ")
        except EOFError:
            print(file=sys.stderr)
            return None
        with suppress(OSError):
            added = self._readline.get_current_history_length() - before
            self._readline.append_history_file(added, self._history)
        return line

    def _complete(self, word: str, index: int) -> str | None:
        if not word:
            # A tab with nothing to complete indents, as it must in pasted code.
            return None if index else "  "
        if index == 0:
            start = word.lstrip(",@#")
            prefix = word.removesuffix(start)
            names = {name for name in self._names() if name[0] != "%"}
            self._matches = sorted({name for name in names if name.startswith(word)}) or [
                prefix + name for name in sorted(names) if name.startswith(start)
            ]
        return self._matches[index] if index < len(self._matches) else None
