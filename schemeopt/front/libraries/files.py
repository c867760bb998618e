"""Finding and reading source files, and recording those that a build depends on."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from schemeopt.base.datum import String
from schemeopt.base.options import Build
from schemeopt.base.source import CompileError, Position, Source
from schemeopt.front.expander.faults import fault
from schemeopt.front.libraries.catalog import SHIPPED, file_name
from schemeopt.front.libraries.library import LibraryName
from schemeopt.front.reader.parser import normalize_text, read
from schemeopt.front.reader.syntax import Form, Literal, Syntax


class Files:
    """Reads the files of one build.

    Each of the user's files that is read, or looked for in vain, goes into `build.inputs`: a cached
    build is valid only while none of them changes or appears.
    """

    def __init__(self, build: Build, folders: Sequence[Path]) -> None:
        self.build = build
        # Where the user's libraries are looked for.
        self.folders = list(dict.fromkeys(folders))
        # All that has been read from the user's files, for hints.
        self.forms_read: list[Syntax] = []
        # For each included file, the real paths of the files that it was reached through.
        self._includers: dict[str, frozenset[str]] = {}

    def read_source(self, source: Source) -> list[Syntax]:
        if source.path.is_relative_to(SHIPPED / "schemeopt/internal"):
            return self.read_shipped(str(source.path.relative_to(SHIPPED)))
        if source.text is None:
            return self.read(source.path, Position(str(source.path), 1, 1))
        # Python keeps a byte that is not UTF-8, in an argument for example, as a surrogate.
        data = source.text.encode(errors="surrogatepass")
        return self._parse(_decode(data, source.path), str(source.path), fold_case=False)

    def read(self, path: Path, wanted_at: Position, fold_case: bool = False) -> list[Syntax]:
        """Read one of the user's files. A failure to open it is reported at `wanted_at`."""
        self._record(path)
        try:
            data = path.read_bytes()
        except OSError as error:
            raise CompileError(wanted_at, f"cannot read {path}: {error.strerror}") from None
        return self._parse(_decode(data, path), str(path), fold_case)

    def read_shipped(self, relative: str) -> list[Syntax]:
        return read((SHIPPED / relative).read_text("utf-8"), relative, library=True)

    def find(self, relative: str, folders: Sequence[Path]) -> Path | None:
        for folder in folders:
            path = folder / relative
            if os.path.exists(path):
                return path
            self._record(path)
        return None

    def include(self, form: Form, fold_case: bool = False) -> list[Syntax]:
        """The contents of the files named by (include "file" ...) or one of its kin."""
        if len(form.items) < 2:
            raise fault(form, "expected the name of a file to include")
        forms = []
        for name in form.items[1:]:
            if type(name) is not Literal or type(name.value) is not String:
                raise fault(name, "the name of a file to include must be a string")
            includer = name.position.file
            if name.position.library:
                forms += self.read_shipped(str(Path(includer).parent / name.value.text))
            else:
                path = self._find_included(name.value.text, name)
                forms += self.read(path, name.position, fold_case)
        return forms

    def _find_included(self, relative: str, name: Syntax) -> Path:
        """Look beside the file that holds `name`, then in `folders`. A circle is an error."""
        includer = name.position.file
        folders = list(dict.fromkeys([Path(includer).parent, *self.folders]))
        path = None if "\0" in relative else self.find(relative, folders)
        if path is None:
            raise fault(name, f"cannot find the file {relative}", searched(folders))
        chain = self._includers.get(includer, frozenset()) | {os.path.realpath(includer)}
        if os.path.realpath(path) in chain:
            raise fault(name, f"the file {relative} includes itself")
        self._includers[str(path)] = chain
        return path

    def _parse(self, text: str, file: str, fold_case: bool) -> list[Syntax]:
        self.build.sources[file] = normalize_text(text)
        forms = read(text, file, fold_case=fold_case)
        self.forms_read += forms
        return forms

    def _record(self, path: Path) -> None:
        if path not in self.build.inputs:
            self.build.inputs.append(path)


def library_root(path: Path, name: LibraryName) -> Path | None:
    """The folder in which an import of `name` would find the file at `path`, if there is one."""
    if not os.path.abspath(path).endswith("/" + file_name(name)):
        return None
    return Path(os.path.normpath(path.joinpath(*[".."] * len(name))))


def _decode(data: bytes, path: Path) -> str:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        lines = normalize_text(data[: error.start].decode("utf-8")).split("\n")
        position = Position(str(path), len(lines), len(lines[-1]) + 1)
        raise CompileError(position, "this file is not UTF-8 text") from None


def searched(folders: Sequence[Path]) -> str:
    """A note for the message about a file that was not found."""
    return "looked in " + ", ".join([os.path.join(folder, "") for folder in folders])
