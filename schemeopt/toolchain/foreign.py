"""Compiling the C that a program declares, and tracing each failure to its place in the Scheme.

A declaration's first source is compiled with it as one file, so that the declarations are checked
against that too. The objects are then linked by themselves, which finds a missing library or
function, and gives the small module that the interpreter loads.
"""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from schemeopt.base import cache
from schemeopt.base.files import RUNTIME
from schemeopt.base.options import Build
from schemeopt.base.source import CompileError, Position, excerpt
from schemeopt.emit.foreign import DeclarationText
from schemeopt.foreign.declaration import Declaration, Named
from schemeopt.foreign.interface import Interface
from schemeopt.toolchain import flags
from schemeopt.toolchain.objects import Workshop

_ERROR = re.compile(r"^(.*?):(\d+)(?::\d+)?: (?:fatal )?error: (.*?)(?: \[-W.*\])?$", re.MULTILINE)
_LINE_MARKER = re.compile(r'^# \d+ "((?:[^"\\]|\\.)*)"(.*)', re.MULTILINE)
_SHOWN_LINES = 12


class ForeignUnit(NamedTuple):
    """A file to compile: the user's `source`, if there is one, and then `text`."""

    source: Path | None
    text: str
    folders: list[Path]


class Compiled(NamedTuple):
    objects: list[str]
    # The flags that name the user's libraries.
    libraries: list[str]
    module: Path
    units: list[ForeignUnit]
    # The sources and headers that were read, but for the system's.
    own_files: list[Path]


def compile_foreign(build: Build, shop: Workshop, only: Declaration | None = None) -> Compiled:
    declarations = [only] if only else Interface.of(build).declarations
    compiler = _ForeignCompiler(build, shop)
    try:
        for declaration in declarations:
            compiler.compile(declaration)
        return compiler.link(declarations)
    except CompileError as error:
        error.excerpt = excerpt(error.position, build.sources)
        raise


class _ForeignCompiler:
    def __init__(self, build: Build, shop: Workshop) -> None:
        self._build = build
        self._shop = shop
        self._objects: list[str] = []
        self._sources: set[Path] = set()
        self._units: list[ForeignUnit] = []
        self._own_files: dict[Path, None] = {}

    def _run(self, command: Sequence[str], text: str = "") -> tuple[str, str | None]:
        """The command's output, and if it failed, its complaint."""
        done = subprocess.run(
            command,
            input=text,
            capture_output=True,
            errors="surrogateescape",
            encoding="utf-8",
            env={**os.environ, "LC_ALL": "C"},
        )
        return done.stdout, done.stderr if done.returncode else None

    def compile(self, declaration: Declaration) -> None:
        compiler = self._shop.compiler
        command = [*compiler.command, "-O2", *compiler.user_flags, *flags.FOREIGN]
        command += ["-g"] * self._build.options.debug
        for folder in declaration.folders:
            command += ["-I", str(folder.absolute())]
        command += ["-iquote", str(RUNTIME)]
        sources = self._new_sources(declaration)
        for source in sources[1:]:
            self._add_object([*command, "-x", "c", source.name], "", source.position, [])
            self._units.append(ForeignUnit(Path(source.name), "", declaration.folders))
        command += [word for source in sources[:1] for word in ("-include", source.name)]
        command += ["-x", "c", "-"]
        blamed = next(iter(sources + declaration.headers), declaration).position
        text = DeclarationText(declaration)
        includes = text.includes()
        headers, complaint = self._run([*command, "-E", "-dD"], includes)
        if complaint is not None:
            raise _fault(complaint, blamed, text.places)
        whole = includes + text.body(headers, Interface.of(self._build))
        self._add_object(command, whole, blamed, text.places)
        first = Path(sources[0].name) if sources else None
        self._units.append(ForeignUnit(first, whole, declaration.folders))

    def _new_sources(self, declaration: Declaration) -> list[Named]:
        """The paths of its sources, but for those that another declaration has had compiled."""
        sources = []
        for name, position in declaration.sources:
            path = (declaration.folders[0] / name).absolute()
            if not path.is_file():
                raise CompileError(
                    position, f"cannot find the C source {declaration.folders[0] / name}"
                )
            if path.resolve() not in self._sources:
                self._sources.add(path.resolve())
                sources.append(Named(str(path), position))
        return sources

    def _add_object(
        self, command: list[str], text: str, blamed: Position, places: Sequence[Position]
    ) -> None:
        """Compile, unless the cache has an object of the same preprocessed text."""
        code, complaint = self._run([*command, "-E"], text)
        if complaint is None:
            markers = _LINE_MARKER.findall(code)
            self._record([name for name, _ in markers])
            system = {name for name, marks in markers if marks.startswith(" 1 3")}
            own = self._record([name for name, _ in markers if name not in system])
            self._own_files.update(dict.fromkeys(own))
            key = cache.key(self._shop.compiler.identity, *command, code)
            path = self._shop.folder / f"{key}.o"
            if (content := cache.read(key)) is not None:
                path.write_bytes(content)
            elif (complaint := self._run([*command, "-c", "-o", str(path)], text)[1]) is None:
                cache.write(key, path.read_bytes())
            self._objects.append(str(path))
        if complaint is not None:
            raise _fault(complaint, blamed, places)

    def _record(self, names: Sequence[str]) -> list[Path]:
        """The build depends on these files. Those under the current folder keep short names."""
        paths = []
        for name in dict.fromkeys(names):
            path = Path(re.sub(r"\\(.)", r"\1", name))
            if path.is_absolute() and path.is_file() and not path.is_relative_to(RUNTIME):
                path = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
                paths.append(path)
        self._build.inputs += [path for path in paths if path not in self._build.inputs]
        return paths

    def link(self, declarations: Sequence[Declaration]) -> Compiled:
        named = [library for declaration in declarations for library in declaration.libraries]
        libraries = [f"-l{name}" for name, _ in named]
        module = self._shop.folder / "foreign.so"
        command = [*flags.fit_for_module(self._shop.compiler.linker(())), *flags.LINK_FOREIGN]
        command += [*self._objects, *libraries, "-lm", "-o", str(module)]
        traced, complaint = self._run(command)
        self._record([line for line in traced.splitlines() if line.endswith(".a")])
        if complaint is not None:
            _blame_link(complaint, named, declarations)
        return Compiled(self._objects, libraries, module, self._units, list(self._own_files))


def _fault(complaint: str, blamed: Position, places: Sequence[Position]) -> CompileError:
    """The C compiler's first error: at its declaration, or else at the place `blamed`."""
    error = _ERROR.search(complaint)
    if error is None or error[1] != "declared":
        lines = complaint[error.start() if error else 0 :].splitlines()[:_SHOWN_LINES]
        return CompileError(blamed, "the C compiler refuses this file", lines)
    position, words = places[int(error[2]) - 1], error[3]
    if missing := re.match(r"'?(.*?)(: No such file or directory|' file not found)", words):
        note = "install the package that has it, or name its folder with -I"
        return CompileError(position, f"cannot find the header {missing[1]}", [note])
    words = re.sub(r'^static assertion failed.*?: "?|"$|scm_\w+ ?', "", words)
    return CompileError(position, "this declaration does not agree with C's own", [words])


def _blame_link(
    complaint: str, named: Sequence[Named], declarations: Sequence[Declaration]
) -> None:
    """Raise the fault, if it is one that the program's own link would have too."""
    for name, position in named:
        if re.search(
            rf"(cannot|unable to) find (library )?-l{re.escape(name)}(:|$)", complaint, re.M
        ):
            note = "install the package that has it, or name its folder in LDFLAGS with -L"
            raise CompileError(position, f"cannot find the library `{name}`", [note])
    if missing := re.search(r"undefined (?:reference to `|symbol: )(\w+)", complaint):
        functions = [function for each in declarations for function in each.functions]
        places = [function.type.position for function in functions if function.name == missing[1]]
        note = 'name its library with (link "name"), or its file with (source "name.c")'
        cause = f"no C library or source defines `{missing[1]}`"
        raise CompileError([*places, declarations[0].position][0], cause, [note])
    if "recompile with -fPIC" not in complaint:
        lines = complaint.splitlines()[:_SHOWN_LINES]
        raise CompileError(declarations[0].position, "the linker refuses this C", lines)
