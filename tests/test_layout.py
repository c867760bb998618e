"""The compiler's imports form no circle, and both the flags and mypy know its pipeline."""

import ast
import sys
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter

import pytest

from schemeopt.base.options import OPTIONAL_PASS_NAMES, PASS_NAMES
from schemeopt.pipeline import PASSES

from support import ROOT, run

# Each imports only from those before it. A stage makes its IR from the one before, so it imports
# that; but the core tree is made by the front end, so `front` comes after `core`.
LAYERS = (
    *("base", "primitives", "foreign", "core", "interpreter", "front", "kform", "cps", "emit"),
    *("pipeline", "toolchain", "embed", "cli", "__main__"),
)


def imports():
    """For each module, those that it imports: in functions and only for typing too."""
    files = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (ROOT / "schemeopt").rglob("*.py")
    }
    graph = defaultdict(set)
    for module, path in files.items():
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                graph[module] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{module} has a relative import"
                names = [f"{node.module}.{alias.name}" for alias in node.names]
                graph[module] |= {name if name in files else node.module for name in names}
    # The package itself only offers the embedding's names, on first use.
    folders = {module: path.parent for module, path in files.items() if module != "schemeopt"}
    return {module: graph[module] & folders.keys() for module in folders}, folders


def circle_in(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1]
    return None


def test_imports_point_to_earlier_layers():
    def layer(module):
        return LAYERS.index(module.split(".")[1])

    graph, _ = imports()
    edges = [(module, other) for module, imported in graph.items() for other in imported]
    assert ("schemeopt.pipeline", "schemeopt.core.letrec") in edges
    assert [(module, other) for module, other in edges if layer(other) > layer(module)] == []


def test_modules_form_no_circle():
    assert circle_in(imports()[0]) is None


def test_folders_form_no_circle():
    graph, folders = imports()
    # cp0's rules for primitives are part of that pass: they simplify operands, and it calls them.
    cp0 = ROOT / "schemeopt/core/cp0"
    folders = {module: cp0 if cp0 in path.parents else path for module, path in folders.items()}
    between = defaultdict(set)
    for module, imported in graph.items():
        # pipeline.py and __main__.py lie beside the folders, and the layers place them.
        if folders[module].name != "schemeopt":
            between[folders[module]] |= {folders[other] for other in imported} - {folders[module]}
    assert circle_in(between) is None


def test_the_flags_know_the_passes():
    assert tuple(dict.fromkeys(step.name for step in PASSES)) == PASS_NAMES
    assert (
        tuple(dict.fromkeys(step.name for step in PASSES if step.optional)) == OPTIONAL_PASS_NAMES
    )


@pytest.mark.parametrize(
    ("original", "changed"),
    [
        pytest.param('.then("cps", convert, CPS)', "", id="a pass gets the wrong IR"),
        pytest.param('.then("kform",', '.optionally("kform",', id="skipping would change the IR"),
    ],
)
def test_mypy_checks_the_order_of_passes(original, changed, tmp_path):
    text = (ROOT / "schemeopt/pipeline.py").read_text()
    assert original in text
    (tmp_path / "changed.py").write_text(text.replace(original, changed))
    result = run([sys.executable, "-m", "mypy", tmp_path / "changed.py"], cwd=ROOT)
    assert result.returncode == 1
    assert "[arg-type]" in result.stdout
