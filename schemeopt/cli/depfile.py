"""The file that `build --depfile` writes: a rule that tells make which sources a binary needs."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from schemeopt.base.files import BuildError


def make_rules(output: Path, inputs: Sequence[Path]) -> bytes:
    """`inputs` are a product's: the program's file first, and also paths that were not found.

    Each later source gets an empty rule, so that make goes on if the program stops using it and it
    is deleted.
    """
    sources = [path for path in inputs if os.path.isfile(path)]
    lines = [" \\\n  ".join([_target(output), *[_escape(path) for path in sources]])]
    lines += [_target(path) for path in sources if path != inputs[0]]
    return os.fsencode("\n\n".join(lines) + "\n")


def _target(path: Path) -> str:
    """Only in a target does % make a pattern."""
    return _escape(path).replace("%", r"\%") + ":"


def _escape(path: Path) -> str:
    if found := re.search(r"[\t\n\r;=|\\]", str(path)):
        cause = f"make cannot take the {found[0]!r} in the name {str(path)!r}"
        raise BuildError(f"cannot write the dependencies: {cause}")
    return re.sub(r"[ #:]", r"\\\g<0>", str(path)).replace("$", "$$")
