"""The examples, and the manual: the sessions that it shows, its links and the paths it names."""

import doctest
import os
import re
import shutil
import sys
from pathlib import Path

import numpy
import pytest

from support import ROOT, run, schemeopt

README = ROOT / "README.md"
MANUAL = sorted(ROOT.glob("docs/**/*.md"))
PAGES = [README, *MANUAL]

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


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
def test_python_sessions(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    results = doctest.testfile(str(page), module_relative=False)
    assert results.attempted
    assert not results.failed


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.S)


def links(page, text):
    """The file and the anchor, which may be empty, of each link in `text` that is not a URL."""
    found = re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", text))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page):
    """As GitHub makes them from headings: lower case, no punctuation, and hyphens for spaces."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_links_lead_somewhere(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links(page, prose(page))
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


@every_page
def test_named_paths_exist(page):
    paths = re.findall(r"`((?:schemeopt|runtime|tests|benchmarks|examples)/[\w./-]*)`", prose(page))
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_readme_lists_every_page():
    rows = "\n".join(re.findall(r"^\| \[.*", prose(README), re.M))
    assert sorted(target for target, _ in links(README, rows)) == [
        page.resolve() for page in MANUAL
    ]


def test_the_rules_example():
    assert run([sys.executable, "examples/rules.py"], cwd=ROOT).stdout.splitlines() == [
        'yes {"approved": true, "fired-rules": ["bulk", "nordic"], "discount": 10}',
        'no  {"approved": false, "fired-rules": ["in debt"], "discount": 0}',
        'no  {"approved": false, "fired-rules": ["no address"], "discount": 0}',
        "no such customer: 'eve'",
    ]


def test_the_heat_example():
    """NumPy finds the same temperatures."""
    plate = numpy.zeros((5, 7))
    plate[0] = 100
    for _ in range(200):
        neighbours = plate[:-2, 1:-1] + plate[2:, 1:-1] + plate[1:-1, :-2] + plate[1:-1, 2:]
        plate[1:-1, 1:-1] = neighbours / 4
    assert run([sys.executable, "examples/heat.py"], cwd=ROOT).stdout.splitlines() == [
        f"middle row: {plate[2].round(1).tolist()}",
        f"row means: {plate.mean(axis=1).round(1).tolist()}",
        f"column means: {plate.mean(axis=0).round(1).tolist()}",
        "refused: f64vector-set!: the array is read-only",
    ]


def test_the_hull_example():
    assert run([sys.executable, ROOT / "examples/hull.py"]).stdout.splitlines() == [
        "hull: [(0, 0), (3, 0), (3, 2), (0, 1)]",
        "area: 9/2",
        "integral: 2.0000",
        "scaled: [2.0, 5.0]",
        "refused in convex-hull: a hull needs three points [[(0, 0)]]",
    ]


def test_the_inventory_example():
    assert schemeopt("run", ROOT / "examples/inventory.scm").stdout.splitlines() == [
        '(("MASS" 3) ("ÉCROU" 8))',
        "UNIQUE constraint failed: stock.item",
    ]
