"""A per-user store of build products, keyed by everything that went into them.

An entry appears whole or not at all, and ends with a digest, so that a damaged one reads as absent
and is made again. The least recently used entries go when the store outgrows its limit.
"""

from __future__ import annotations

import fcntl
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from schemeopt.base.files import BuildError, replace_file

LIMIT = 1 << 30
# Each shelf is trimmed on its own, so that a write lists only a small part of the store.
_SHELVES = "0123456789abcdef"
_SEAL_SIZE = hashlib.sha256().digest_size
# Entries and their half-written copies. Nothing else is deleted, wherever the user put the cache.
_OUR_FILES = "*" + "[0-9a-f]" * 64 + "*"


def folder() -> Path:
    if chosen := os.environ.get("SCHEMEOPT_CACHE"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "schemeopt")


def key(*parts: str | bytes) -> str:
    digest = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode(errors="surrogatepass")
        digest.update(b"%d:" % len(data))
        digest.update(data)
    return digest.hexdigest()


def path(key: str) -> Path:
    """The entry's file. An executable runs from there, in spite of the digest after it."""
    return folder() / key[0] / key


def read(key: str) -> bytes | None:
    entry = path(key)
    try:
        stored = entry.read_bytes()
    except OSError:
        return None
    content = stored[:-_SEAL_SIZE]
    if stored[-_SEAL_SIZE:] != _seal(key, content):
        return None
    with suppress(OSError):
        os.utime(entry)
    return content


def write(key: str, content: bytes) -> None:
    entry = path(key)
    with _writing():
        entry.parent.mkdir(exist_ok=True)
        replace_file(entry, content + _seal(key, content), 0o700)
        _trim(entry.parent, LIMIT // len(_SHELVES), keep=entry)


@contextmanager
def locked() -> Iterator[None]:
    """Lets one process do slow work that the others then find in the cache."""
    with _writing():
        descriptor = os.open(folder(), os.O_RDONLY)
    try:
        # Without the lock, which some file systems refuse, the work is only done twice.
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def size() -> int:
    return sum(used for shelf in _SHELVES for _, used, _ in _entries(folder() / shelf))


def clear() -> None:
    with _writing():
        for shelf in _SHELVES:
            _trim(folder() / shelf, 0, keep=None)


def _seal(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()


@contextmanager
def _writing() -> Iterator[None]:
    try:
        folder().mkdir(0o700, parents=True, exist_ok=True)
        yield
    except OSError as fault:
        raise BuildError(
            f"cannot write to the cache in {folder()}: {fault.strerror}; "
            "set SCHEMEOPT_CACHE to another folder"
        ) from None


def _entries(shelf: Path) -> list[tuple[int, int, Path]]:
    """Time of last use, bytes on disk and file, newest first."""
    found = []
    for entry in shelf.glob(_OUR_FILES):
        with suppress(FileNotFoundError):
            status = entry.stat()
            found.append((status.st_mtime_ns, max(status.st_size, 4096), entry))
    return sorted(found, reverse=True)


def _trim(shelf: Path, limit: int, keep: Path | None) -> None:
    total = 0
    for _, used, entry in _entries(shelf):
        total += used
        if total > limit and entry != keep:
            entry.unlink(missing_ok=True)
