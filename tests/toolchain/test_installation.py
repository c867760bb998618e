"""The compiler works when installed outside the checkout."""

import shutil
import sys
from pathlib import Path

import pytest

from support import ROOT, run


def succeed(*command, **settings):
    result = run(command, **settings)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def checkout(tmp_path):
    """A copy, since building a wheel leaves files in the source folder."""
    copy = tmp_path / "checkout"
    skipped = shutil.ignore_patterns(".*", "build", "tests", "*.egg-info", "__pycache__")
    return shutil.copytree(ROOT, copy, ignore=skipped)


def install_and_use(requirement, checkout):
    """The dependencies are this Python's, so that the test needs no network."""
    folder = checkout.parent
    python = folder / "venv/bin/python"
    succeed(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    [packages] = folder.glob("venv/lib/*/site-packages")
    borrowed = [path for path in sys.path if Path(path).name in ("site-packages", "dist-packages")]
    (packages / "borrowed.pth").write_text("\n".join(borrowed))
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    succeed(python, "-m", "pip", "install", *options, requirement, cwd=folder)
    shutil.rmtree(checkout)

    (folder / "sum.scm").write_text("(import (scheme write) (srfi 1)) (display (iota 3))")
    succeed(folder / "venv/bin/schemeopt", "build", "sum.scm", cwd=folder)
    assert succeed(folder / "sum") == "(0 1 2)"
    script = "import schemeopt as s; print(s.compile('(define x 42)').x, s.__file__)"
    assert succeed(python, "-c", script, cwd=folder) == f"42 {packages}/schemeopt/__init__.py\n"


def test_from_a_wheel(checkout):
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--wheel-dir", checkout.parent]
    succeed(sys.executable, "-m", "pip", "wheel", *options, checkout)
    [wheel] = checkout.parent.glob("*.whl")
    install_and_use(wheel, checkout)


def test_from_a_git_url(checkout):
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in ["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "--message", "All"]:
        succeed("git", *step, cwd=checkout)
    install_and_use(f"git+{checkout.as_uri()}", checkout)
