"""A per-user store of build products, keyed by everything that went into them.

An entry is a file that appears whole or not at all. It ends with a seal, a digest of its key and
content, so that a damaged entry reads as absent and is made again.

The entries are spread over sixteen folders, the shelves, by the first digit of their keys. When a
shelf outgrows its share of the limit, its least recently used entries are deleted. Each shelf keeps
a tally of what was written to it, so that few writes have to list it.

If the user's home cannot be written, a private folder among the temporary files stands in for the
usual one, whose entries are still read.
"""

from __future__ import annotations

import fcntl
import functools
import hashlib
import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from schemeopt.base.files import BuildError, replace_file

LIMIT = 1 << 30
_SHELVES = "0123456789abcdef"
_BLOCK = 4096
# A file with one byte for each block in its shelf, since processes can append without a lock.
_TALLY = ".tally"
_SEAL_SIZE = hashlib.sha256().digest_size
# Matches entries and their half-written drafts. No other file is ever deleted, since the user may
# have put the cache in a folder that holds other things.
_OUR_FILES = "[0-9a-f]{64}"


def folder() -> Path:
    """Where entries are written."""
    return Path(_folders()[0])


def _folders() -> list[str]:
    """Where entries are looked for, in order. Making a Path takes longer than reading an entry."""
    if chosen := os.environ.get("SCHEMEOPT_CACHE"):
        return [chosen if os.path.isabs(chosen) else os.path.join(os.getcwd(), chosen)]
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return _with_stand_in(f"{caches}/schemeopt")


@functools.cache
def _with_stand_in(usual: str) -> list[str]:
    if os.access(usual, os.W_OK) or not _is_private(_stand_in()) or _can_make(usual):
        return [usual]
    return [_stand_in(), usual]


def _can_make(name: str | Path) -> bool:
    """Make the folder if need be, and say whether it can be written."""
    with suppress(OSError):
        os.makedirs(name, 0o700, exist_ok=True)
    return os.access(name, os.W_OK)


def _stand_in() -> str:
    return os.path.abspath(f"{os.environ.get('TMPDIR') or '/tmp'}/schemeopt-cache-{os.geteuid()}")


def _is_private(name: str) -> bool:
    """Entries are run as code, so a folder that another user made or can reach will not do."""
    try:
        status = os.lstat(name)
    except OSError:
        return False
    is_own_folder = stat.S_ISDIR(status.st_mode) and status.st_uid == os.geteuid()
    return is_own_folder and not status.st_mode & 0o077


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
    *earlier, last = [f"{name}/{key[0]}/{key}" for name in _folders()]
    return next(filter(os.path.exists, earlier), last)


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
    with _writing():
        shelf = folder() / key[0]
        shelf.mkdir(exist_ok=True)
        replace_file(shelf / key, content + _seal(key, content), 0o700)
        _count(shelf, key, len(content) + _SEAL_SIZE)


def offer(key: str, content: bytes) -> None:
    """Write an entry that is not worth an error, nor making a folder for."""
    if os.access(folder(), os.W_OK):
        with suppress(BuildError):
            write(key, content)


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
        _make_folder()
        yield
    except OSError as fault:
        raise BuildError(
            f"cannot write to the cache in {folder()}: {fault.strerror}; "
            "set SCHEMEOPT_CACHE to another folder"
        ) from None


def _make_folder() -> None:
    """Make the folder, or else its stand-in. One that SCHEMEOPT_CACHE names has none."""
    usual = folder()
    if not _can_make(usual) and not os.environ.get("SCHEMEOPT_CACHE"):
        # Only the process that makes the stand-in speaks of it.
        with suppress(OSError):
            os.mkdir(_stand_in(), 0o700)
            note = f"cannot write to {usual}, so the cache is in {_stand_in()}"
            print(f"schemeopt: {note}; SCHEMEOPT_CACHE moves it", file=sys.stderr, flush=True)
        _with_stand_in.cache_clear()
    # If there is still no folder, this raises the reason.
    folder().mkdir(0o700, parents=True, exist_ok=True)


def _entries(shelf: Path) -> list[tuple[int, int, str]]:
    """Each entry's time of last use, estimated bytes on disk, and name; the newest first."""
    found = []
    is_ours = re.compile(_OUR_FILES).search
    for entry in os.scandir(shelf) if shelf.is_dir() else []:
        if is_ours(entry.name):
            with suppress(FileNotFoundError):
                status = entry.stat()
                found.append((status.st_mtime_ns, max(status.st_size, _BLOCK), entry.name))
    return sorted(found, reverse=True)


def _count(shelf: Path, key: str, written: int) -> None:
    """Add a new entry to the shelf's tally. If that is new or over its share, trim and recount."""
    share = LIMIT // len(_SHELVES)
    with open(shelf / _TALLY, "ab", buffering=0) as tally:
        is_new = tally.tell() == 0
        tally.write(bytes(-(-written // _BLOCK)))
        if is_new or tally.tell() * _BLOCK > share:
            # With room to spare, or each write to a full shelf would list it.
            tally.truncate(-(-_trim(shelf, share * 7 // 8, keep=key) // _BLOCK))


def _trim(shelf: Path, limit: int, keep: str | None) -> int:
    """Keep the most recently used entries that fit in `limit`, and `keep`. Gives their size."""
    total = kept = 0
    for _, used, name in _entries(shelf):
        total += used
        if total > limit and name != keep:
            (shelf / name).unlink(missing_ok=True)
        else:
            kept += used
    return kept
