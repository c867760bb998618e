"""Read, evaluate, print. Nothing that the input does ends the loop, except `exit`."""

from __future__ import annotations

import gc
import re
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import schemeopt
from schemeopt.base.deep_stack import allow_deep_recursion
from schemeopt.base.options import Build
from schemeopt.base.source import CompileError, Position, Source, excerpt
from schemeopt.cli.repl.inspection import show_expansion, show_residual
from schemeopt.cli.repl.lines import Terminal
from schemeopt.core.ir import Definition, Variable
from schemeopt.front.expander.environment import Environment
from schemeopt.front.interactive.session import Session
from schemeopt.front.libraries.files import Files
from schemeopt.front.libraries.loader import Libraries
from schemeopt.front.reader.parser import Unfinished
from schemeopt.front.reader.syntax import Syntax
from schemeopt.toolchain.loading import load_c_at_once

_INPUT = Path("<repl>")
_COMMAND = re.compile(r"\s*,([a-z]+)")
_COMMANDS = {
    ",expand": "EXPR    show its expansion",
    ",optimize": "EXPR    show what cp0 leaves of it",
    ",time": "EXPR    evaluate it, and say how long that took",
    ",help": "        show this list",
    ",quit": "        leave, as Ctrl-D and (exit) do",
}


def run_repl(file: Path | None, build: Build) -> int:
    """The exit status. Input from a pipe gives a failure if any of it failed."""
    allow_deep_recursion()
    load_c_at_once(build)
    folders = [*([file.parent] if file else []), Path(), *build.options.include]
    repl = _Repl(Session(Libraries(Files(build, folders)), Environment(), is_program=False), build)
    # A session may be long, so its garbage must be collected.
    gc.freeze()
    gc.enable()
    if repl.terminal:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        print(f"schemeopt {schemeopt.__version__}. Type ,help for the commands.")
    if file:
        with repl.reporting():
            repl.load(file)
    while not repl.is_over:
        with repl.reporting():
            repl.step()
    return int(repl.has_failed and not repl.terminal)


class _Repl:
    def __init__(self, session: Session, build: Build) -> None:
        self._session = session
        self._build = build
        self._module = session.machine.module
        self.terminal = Terminal(self._names) if sys.stdin.isatty() else None
        self.is_over = False
        self.has_failed = False
        self._lines_read = 0
        # All that has been run, for `,optimize`.
        self._history: list[Definition] = []

    def _names(self) -> list[str]:
        own = self._session.top_level.environment.visible_names()
        return [*own, *self._session.libraries.implicit_index, *_COMMANDS, "import"]

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except CompileError as error:
            error.excerpt = error.excerpt or excerpt(error.position, self._build.sources)
            self._fail(str(error))
        except schemeopt.SchemeError as error:
            self._fail(str(error))
        except MemoryError:
            self._fail("error: out of memory")
        except KeyboardInterrupt:
            self._fail("\ninterrupted")

    def _fail(self, message: str) -> None:
        self.has_failed = True
        if self.terminal:
            self.terminal.end_line()
        print(message, file=sys.stderr, flush=True)

    def load(self, file: Path) -> None:
        forms = self._session.libraries.files.read(file, Position(str(file), 1, 1))
        self._run(forms, is_file=True)

    def step(self) -> None:
        """Read lines until they hold whole forms, and obey them."""
        blank, text = "\n" * self._lines_read, ""
        while (line := self._read_line(is_continued=bool(text))) is not None:
            text += line + "\n"
            command = _COMMAND.match(text)
            try:
                forms = self._parse(
                    blank + _COMMAND.sub(_spaces, text, 1) if command else blank + text
                )
            except Unfinished:
                continue
            if command:
                self._obey(f",{command[1]}", forms)
                return
            for form in forms:
                self._run([form])
            return
        # On a terminal, Ctrl-D in the middle of a form only drops that form.
        self.is_over = not (text and self.terminal)
        self._parse(blank + text)

    def _read_line(self, is_continued: bool) -> str | None:
        self._lines_read += 1
        if self.terminal:
            return self.terminal.read(is_continued)
        # Input that is not text would fail again at every try.
        self.is_over = True
        line: str | bool = self._module.read_input_line()
        self.is_over = False
        return line if isinstance(line, str) else None

    def _parse(self, text: str) -> list[Syntax]:
        return self._session.libraries.files.read_source(Source(_INPUT, text))

    def _run(self, forms: Sequence[Syntax], is_file: bool = False) -> None:
        definitions, result = self._session.top_level.expand(forms, is_lenient=is_file)
        self._history += [*definitions, (Variable("_"), result)]
        self._module.run_input(self._session.unit(definitions, result), not is_file)

    def _obey(self, word: str, forms: Sequence[Syntax]) -> None:
        names = [name for name in _COMMANDS if name.startswith(word)]
        if len(names) != 1:
            self._fail(f"there is no command {word}; there are {' '.join(_COMMANDS)}")
        elif names == [",help"]:
            print("\n".join([f"{name:10}{text}" for name, text in _COMMANDS.items()]), flush=True)
        elif names == [",quit"]:
            self.is_over = True
        elif not forms:
            self._fail(f"expected an expression after {names[0]}")
        elif names == [",time"]:
            self._time(forms)
        else:
            print(self._show(forms, optimized=names == [",optimize"]).rstrip("\n"), flush=True)

    def _time(self, forms: Sequence[Syntax]) -> None:
        elapsed, processor = time.perf_counter(), time.process_time()
        self._run(forms)
        elapsed, processor = time.perf_counter() - elapsed, time.process_time() - processor
        print(
            f"; {elapsed * 1000:.1f} ms, and {processor * 1000:.1f} ms of processor time",
            flush=True,
        )

    def _show(self, forms: Sequence[Syntax], optimized: bool) -> str:
        definitions, result = self._session.top_level.preview(forms)
        if not optimized:
            return show_expansion(definitions, result)
        imported = [
            step for library in self._session.libraries.loaded for step in library.definitions
        ]
        return show_residual(definitions, result, imported + self._history, self._build)


def _spaces(command: re.Match[str]) -> str:
    """Blank a command out, so that what follows keeps its columns."""
    return " " * len(command[0])
