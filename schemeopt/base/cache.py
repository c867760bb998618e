"""A per-user store of build products, keyed by everything that went into them.

An entry is a file that appears whole or not at all. It ends with a seal, a digest of its key and
content, so that a damaged entry reads as absent and is made again.

The entries are spread over sixteen folders, the shelves, by the first digit of their keys. When a
shelf outgrows its share of the limit, its least recently used entries are deleted. So a write has
to list only a small part of the store.
"""

from __future__ import annotations

import fcntl
import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from schemeopt.base.files import BuildError, replace_file

LIMIT = 1 << 30
_SHELVES = "0123456789abcdef"
_SEAL_SIZE = hashlib.sha256().digest_size
# Matches entries and their half-written drafts. No other file is ever deleted, since the user may
# have put the cache in a folder that holds other things.
_OUR_FILES = "[0-9a-f]{64}"


def folder() -> Path:
    return Path(_folder_name())


def _folder_name() -> str:
    """A build reads about a hundred entries, and making a Path takes longer than reading one."""
    if chosen := os.environ.get("SCHEMEOPT_CACHE"):
        return chosen if os.path.isabs(chosen) else os.path.join(os.getcwd(), chosen)
    return f"{os.environ.get('XDG_CACHE_HOME') or os.path.expanduser('~/.cache')}/schemeopt"


def key(*parts: str | bytes) -> str:
    """A digest of the parts. Each is preceded by its length, so ("ab", "c") is not ("a", "bc")."""
    digest = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode(errors="surrogatepass")
        digest.update(b"%d:" % len(data))
        digest.update(data)
    return digest.hexdigest()


def path(key: str) -> Path:
    """The entry's file. An executable can be run from there: the seal at its end does no harm."""
    return Path(_file_name(key))


def _file_name(key: str) -> str:
    return f"{_folder_name()}/{key[0]}/{key}"


def read(key: str) -> bytes | None:
    entry = _file_name(key)
    try:
        with open(entry, "rb", buffering=0) as file:
            stored = file.readall()
    except OSError:
        return None
    content = stored[:-_SEAL_SIZE]
    if stored[-_SEAL_SIZE:] != _seal(key, content):
        return None
    # The time of modification records the last use.
    with suppress(OSError):
        os.utime(entry)
    return content


def write(key: str, content: bytes) -> None:
    entry = path(key)
    with _writing():
        entry.parent.mkdir(exist_ok=True)
        replace_file(entry, content + _seal(key, content), 0o700)
        _trim(entry.parent, LIMIT // len(_SHELVES), keep=key)


@contextmanager
def locked() -> Iterator[None]:
    """Hold the cache's lock, so that one process does slow work and the others find it done."""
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
    """Make the cache's folder, and turn any failure to write there into a BuildError."""
    try:
        folder().mkdir(0o700, parents=True, exist_ok=True)
        yield
    except OSError as fault:
        raise BuildError(
            f"cannot write to the cache in {folder()}: {fault.strerror}; "
            "set SCHEMEOPT_CACHE to another folder"
        ) from None


def _entries(shelf: Path) -> list[tuple[int, int, str]]:
    """Each entry's time of last use, estimated bytes on disk, and name; the newest first."""
    found = []
    names = os.listdir(shelf) if shelf.is_dir() else []
    for name in filter(re.compile(_OUR_FILES).search, names):
        with suppress(FileNotFoundError):
            status = os.stat(f"{shelf}/{name}")
            found.append((status.st_mtime_ns, max(status.st_size, 4096), name))
    return sorted(found, reverse=True)


def _trim(shelf: Path, limit: int, keep: str | None) -> None:
    """Keep the most recently used entries that fit in `limit`, and `keep`. Delete the rest."""
    total = 0
    for _, used, name in _entries(shelf):
        total += used
        if total > limit and name != keep:
            (shelf / name).unlink(missing_ok=True)
