"""Where the cache goes when its usual folder cannot be written."""

import os
import shutil
from pathlib import Path

import pytest

from schemeopt.base import cache
from schemeopt.base.files import BuildError

from support import schemeopt

KEY, OTHER_KEY = cache.key("one"), cache.key("other")


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """The home lies under a file, where not even root can write."""
    monkeypatch.chdir(tmp_path)
    Path("file").touch()
    monkeypatch.setenv("HOME", str(tmp_path / "file/home"))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    for name in "SCHEMEOPT_CACHE", "XDG_CACHE_HOME":
        monkeypatch.delenv(name, raising=False)
    return tmp_path / f"schemeopt-cache-{os.geteuid()}"


def test_the_first_write_says_where_the_cache_is(stand_in, capsys):
    assert cache.read(KEY) is None
    cache.offer(KEY, b"not worth a folder")
    assert not stand_in.exists()
    cache.write(KEY, b"one")
    cache.write(OTHER_KEY, b"other")
    [note] = capsys.readouterr().err.splitlines()
    assert f"the cache is in {stand_in};" in note
    assert (cache.read(KEY), stand_in.stat().st_mode & 0o777) == (b"one", 0o700)


def test_commands_share_the_stand_in(stand_in):
    Path("hello.scm").write_text('(display "hello")')
    first, second = [schemeopt("show", "expand", "hello.scm") for _ in range(2)]
    assert (first.returncode, first.stderr.count("\n")) == (0, 1)
    assert (second.stdout, second.stderr) == (first.stdout, "")
    assert schemeopt("cache").stdout.startswith(f"{stand_in}: ")


def test_a_home_that_can_be_written_has_no_use_for_it(stand_in, tmp_path, monkeypatch):
    cache.write(KEY, b"one")
    monkeypatch.setenv("HOME", str(tmp_path / "new home"))
    cache.write(KEY, b"one")
    assert cache.path(KEY).is_relative_to(tmp_path / "new home")


def test_entries_in_the_usual_folder_are_still_read(stand_in, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "caches"))
    cache.write(KEY, b"one")
    # Permissions would not stop root.
    monkeypatch.setattr(os, "access", lambda name, mode: "caches" not in Path(name).parts)
    cache.write(OTHER_KEY, b"other")
    assert (cache.read(KEY), cache.read(OTHER_KEY)) == (b"one", b"other")
    assert [stand_in in cache.path(key).parents for key in (KEY, OTHER_KEY)] == [False, True]


@pytest.mark.parametrize("fault", ["open to others", "a link"])
def test_a_stand_in_that_is_not_private_is_not_used(stand_in, fault):
    cache.write(KEY, b"one")
    if fault == "a link":
        stand_in.symlink_to(shutil.move(stand_in, "elsewhere"))
    else:
        stand_in.chmod(0o777)
    cache._with_stand_in.cache_clear()
    assert cache.read(KEY) is None
    with pytest.raises(BuildError, match="set SCHEMEOPT_CACHE"):
        cache.write(KEY, b"one")
