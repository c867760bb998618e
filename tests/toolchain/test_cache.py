"""The build cache, and what the toolchain keeps in it."""

import os
import subprocess
from pathlib import Path

import pytest

from schemeopt.base import cache, files
from schemeopt.toolchain import objects
from schemeopt.toolchain.compiler import find_compiler

from support import SCHEMEOPT, run, schemeopt


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SCHEMEOPT_CACHE", str(tmp_path / "the cache"))
    monkeypatch.chdir(tmp_path)


def test_keys_tell_their_parts_apart():
    assert cache.key("ab", "c") != cache.key("a", "bc")


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-1], lambda b: b"X" + b[1:]])
def test_a_damaged_entry_is_absent(damage):
    key = cache.key("entry")
    cache.write(key, b"content")
    assert cache.read(key) == b"content"
    cache.path(key).write_bytes(damage(cache.path(key).read_bytes()))
    assert cache.read(key) is None


def test_the_least_recently_used_entries_go_first(monkeypatch):
    monkeypatch.setattr(cache, "LIMIT", 16 * 25_000)
    first, second, third = [f"a{number:063}" for number in range(3)]
    for age, key in enumerate([first, second]):
        cache.write(key, bytes(10_000))
        os.utime(cache.path(key), (age, age))
    cache.read(first)
    cache.write(third, bytes(10_000))
    assert [cache.read(key) is not None for key in (first, second, third)] == [True, False, True]
    for number in range(200):
        cache.write(cache.key(str(number)), bytes(10_000))
    assert cache.LIMIT / 2 < cache.size() <= cache.LIMIT


def test_few_writes_list_their_shelf(monkeypatch):
    monkeypatch.setattr(cache, "LIMIT", 16 * 80 * 4096)
    listings = []
    entries = cache._entries
    monkeypatch.setattr(cache, "_entries", lambda shelf: listings.append(shelf) or entries(shelf))
    for number in range(200):
        cache.write(f"a{number:063}", b"small")
        assert len(entries(cache.folder() / "a")) <= 80
    assert 2 < len(listings) < 20


def test_clearing_spares_other_files():
    key = cache.key("entry")
    cache.write(key, bytes(1 << 20))
    notes = cache.path(key).with_name("notes.txt")
    notes.write_text("mine")
    assert schemeopt("cache").stdout == f"{cache.folder()}: 1.0 MB of 1024 MB\n"
    assert schemeopt("cache", "--clear").stdout == f"{cache.folder()}: 0.0 MB of 1024 MB\n"
    assert (cache.read(key), notes.read_text()) == (None, "mine")


def test_a_changed_compiler_or_flag_is_another_compiler(monkeypatch):
    identities = set()
    monkeypatch.setenv("CC", "./cc")
    for script, flags in ("gcc", ""), ("gcc ", ""), ("gcc ", "-DX"):
        Path("cc").write_text(f'#!/bin/sh\n{script} "$@"')
        Path("cc").chmod(0o755)
        monkeypatch.setenv("CFLAGS", flags)
        identities.add(find_compiler().identity)
    assert len(identities) == 3


def test_an_object_depends_on_what_its_source_includes(monkeypatch):
    def digests(changed):
        sources = dict(files.contents(files.RUNTIME))
        sources[changed] += b"/* changed */"
        monkeypatch.setattr(objects, "contents", lambda root: sources)
        objects._file_digest.cache_clear()
        found = [objects._digest(name) for name in ("host/main.c", "host/python/callable.c")]
        objects._file_digest.cache_clear()
        return found

    plain = digests("__init__.py")
    for changed, affected in [
        ("host/main.c", [True, False]),
        ("host/python/callable.h", [False, True]),
        ("heap/value.h", [True, True]),
    ]:
        assert [new != old for new, old in zip(digests(changed), plain, strict=True)] == affected


def test_concurrent_builds_from_cold_and_then_from_a_damaged_cache():
    for number in range(3):
        Path(f"{number}.scm").write_text(f"(display {number})")
    builds = [
        subprocess.Popen([*SCHEMEOPT, f"{number}.scm"], stdout=subprocess.PIPE)
        for number in (0, 1, 2, 2)
    ]
    assert [build.communicate()[0] for build in builds] == [b"0", b"1", b"2", b"2"]

    # Every entry but most of the runtime's objects, which would only take longer.
    entries = sorted(cache.folder().glob("*/*"))
    runtime = [entry for entry in entries if entry.read_bytes()[16:18] == b"\1\0"]
    for entry in set(entries) - set(runtime[4:]):
        entry.write_bytes(entry.read_bytes()[:100])
    assert schemeopt("build", "2.scm").stderr == ""
    assert run(["./2"]).stdout == "2"
