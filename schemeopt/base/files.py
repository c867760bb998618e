"""Finding and reading the compiler's own files, and replacing a file in one step."""

from __future__ import annotations

import importlib
import os
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
RUNTIME = Path(importlib.import_module("schemeopt.runtime").__path__[0])
TEMPLATES = Path(importlib.import_module("schemeopt.templates").__path__[0])


class BuildError(RuntimeError):
    """A build failed through no fault of its source: a missing tool, say, or a full disk."""


class Contents(Mapping[str, bytes]):
    """The files under a folder, by relative name and in order. Each is read when first wanted."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._read: dict[str, bytes] = {}
        # Once installed, RUNTIME and TEMPLATES lie inside PACKAGE. They are listed on their own.
        skipped = {"__pycache__", RUNTIME.name, TEMPLATES.name}
        stamps = {}
        prefixes = [""]
        for prefix in prefixes:
            for entry in os.scandir(f"{root}/{prefix}"):
                name = entry.name
                if name in skipped or name[0] == ".":
                    continue
                if entry.is_dir():
                    prefixes.append(f"{prefix}{name}/")
                else:
                    status = entry.stat()
                    stamps[prefix + name] = status.st_size, status.st_mtime_ns, status.st_ctime_ns
        # Each file's size, and when its content and its status last changed.
        self.stamps = {name: stamps[name] for name in sorted(stamps)}

    def __getitem__(self, name: str) -> bytes:
        if name not in self._read and name in self.stamps:
            with open(f"{self._root}/{name}", "rb", buffering=0) as file:
                self._read[name] = file.readall()
        return self._read[name]

    def __contains__(self, name: object) -> bool:
        return name in self.stamps

    def __iter__(self) -> Iterator[str]:
        return iter(self.stamps)

    def __len__(self) -> int:
        return len(self.stamps)


@cache
def contents(root: Path) -> Contents:
    """The files that the compiler ships under `root`."""
    return Contents(root)


def replace_file(path: Path, content: bytes, mode: int) -> None:
    """Write `path` so that readers see the old file or the new, even if this process dies."""
    draft = path.with_name(f".{path.name[:64]}.{os.urandom(6).hex()}")
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
