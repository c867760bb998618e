"""What keeps a small build and a cached run quick, and that it changes no result."""

import os
import pickle
import sys
from dataclasses import field
from pathlib import Path

import pytest

from schemeopt.base import fingerprint as fingerprints
from schemeopt.base.files import Contents
from schemeopt.base.plain import plain

from support import run


def imported(*words):
    command = [sys.executable, "-X", "importtime", "-m", "schemeopt", *words]
    result = run(command, env={"SCHEMEOPT_CHECK": "0"})
    assert result.returncode == 0, result.stderr
    return {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}


def test_a_build_and_a_cached_run_import_only_what_they_use(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hello.scm").write_text('(display "hello")')
    building = imported("build", "hello.scm")
    assert "schemeopt.pipeline" in building
    assert [name for name in building if name.endswith((".checker", ".printer"))] == []
    running = imported("run", "hello.scm")
    assert "schemeopt.toolchain.receipts" in running
    assert running & {"click", "dataclasses", "json", "typing", "schemeopt.pipeline"} == set()


@pytest.fixture
def fingerprint_of_folder(tmp_path, monkeypatch):
    """Takes tmp_path/files for the compiler. Gives its fingerprint, and whether a file was read."""
    for name in "cache", "files/inner":
        (tmp_path / name).mkdir(parents=True)
    monkeypatch.setenv("SCHEMEOPT_CACHE", str(tmp_path / "cache"))

    def take():
        files = Contents(tmp_path / "files")
        monkeypatch.setattr(fingerprints, "contents", lambda root: files)
        return fingerprints.fingerprint.__wrapped__(), bool(files._read)

    return take


def test_the_fingerprint_follows_content(fingerprint_of_folder, tmp_path, monkeypatch):
    file = tmp_path / "files/inner/a.py"
    file.write_text("one")
    first, _ = fingerprint_of_folder()
    monkeypatch.setattr(fingerprints, "_TICK_IN_NANOSECONDS", -(10**9))
    fingerprint_of_folder()
    assert fingerprint_of_folder() == (first, False)

    # The same size and time of modification, as after unpacking another version.
    before = file.stat()
    while file.stat().st_ctime_ns == before.st_ctime_ns:
        file.write_text("two")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert fingerprint_of_folder()[0] != first
    file.write_text("one")
    assert fingerprint_of_folder()[0] == first
    file.rename(file.with_name("b.py"))
    assert fingerprint_of_folder()[0] != first


def test_a_file_that_may_still_change_unseen_is_read_again(
    fingerprint_of_folder, tmp_path, monkeypatch
):
    monkeypatch.setattr(fingerprints, "_TICK_IN_NANOSECONDS", 3600 * 10**9)
    (tmp_path / "files/a.py").write_text("one")
    first, _ = fingerprint_of_folder()
    assert fingerprint_of_folder() == (first, True)


@plain
class Node:
    name: str
    size: int = 1
    parts: list = field(default_factory=list)


def test_a_plain_class():
    first, second = Node("a"), Node("a")
    assert first != second
    first.parts.append(first)
    assert repr(first) == "Node(name='a', size=1, parts=[...])"
    assert second.parts == []
    match pickle.loads(pickle.dumps(Node("b", parts=[2], size=3))):
        case Node(name, size, parts):
            assert (name, size, parts) == ("b", 3, [2])
        case _:
            pytest.fail("no match")
    with pytest.raises(AttributeError):
        first.misspelled = 1
    with pytest.raises(TypeError, match=r"Node.__init__\(\) missing"):
        Node()
