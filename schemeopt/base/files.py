"""Finding and fingerprinting the compiler's own files, and replacing a file in one step."""

from __future__ import annotations

import hashlib
import importlib
import os
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
RUNTIME = Path(importlib.import_module("schemeopt.runtime").__path__[0])
TEMPLATES = Path(importlib.import_module("schemeopt.templates").__path__[0])


class BuildError(RuntimeError):
    """A build failed through no fault of its source: a missing tool, say, or a full disk."""


@cache
def contents(root: Path) -> dict[str, bytes]:
    """The files that the compiler ships under `root`, by relative name."""
    found = {}
    for folder, subfolders, names in os.walk(root):
        # Once installed, RUNTIME and TEMPLATES lie inside PACKAGE. They are listed on their own.
        subfolders[:] = set(subfolders) - {"__pycache__", RUNTIME.name, TEMPLATES.name}
        prefix = f"{folder}/".removeprefix(f"{root}/")
        for name in names:
            if not name.startswith("."):
                # Every command reads them all, so it pays to set up no buffers.
                with open(f"{folder}/{name}", "rb", buffering=0) as file:
                    found[prefix + name] = file.readall()
    return dict(sorted(found.items()))


@cache
def fingerprint() -> str:
    """A digest that changes with any part of the compiler, its libraries or its runtime."""
    digest = hashlib.sha256()
    for root in PACKAGE, RUNTIME, TEMPLATES:
        for name, content in contents(root).items():
            digest.update(f"{name}:{len(content)}:".encode())
            digest.update(content)
    return digest.hexdigest()


def replace_file(path: Path, content: bytes, mode: int) -> None:
    """Write `path` so that readers see the old file or the new, even if this process dies."""
    draft = path.with_name(f".{path.name[:64]}.{os.urandom(6).hex()}")
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
