"""The examples, and the sessions that the README and the docs show."""

import doctest
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from support import ROOT, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def pages_with(language):
    pages = [page for page in PAGES if f"```{language}\n" in page.read_text()]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pages_with("console")
def test_shell_sessions(page, tmp_path):
    """Each `$ command` in a `console` block prints the lines after it."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    env = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.M | re.S):
        for step in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, _, expected = step.partition("\n")
            result = run(["bash", "-c", f"exec 2>&1; {command}"], env=env, cwd=tmp_path)
            assert result.stdout == expected, command


@pages_with("pycon")
def test_python_sessions(page):
    results = doctest.testfile(str(page), module_relative=False)
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_embedding_example():
    assert run([sys.executable, ROOT / "examples/hull.py"]).stdout.splitlines() == [
        "hull: [(0, 0), (3, 0), (3, 2), (0, 1)]",
        "area: 9/2",
        "integral: 2.0000",
        "scaled: [2.0, 5.0]",
        "refused in convex-hull: a hull needs three points [[(0, 0)]]",
    ]
