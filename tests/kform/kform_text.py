"""K-normal form of small programs, for golden tests.

Every optional pass but `types` and `lift` is off, so those two see the program as it is written.
"""

import textwrap
from pathlib import Path

from schemeopt.base.options import OPTIONAL_PASS_NAMES, Build, Options
from schemeopt.base.remarks import Remarks
from schemeopt.base.source import Source
from schemeopt.pipeline import run_passes, show_after

_OTHER_PASSES = frozenset(OPTIONAL_PASS_NAMES) - {"types", "lift"}
# The flags that do the same for a program that a test builds and runs.
AS_WRITTEN = [word for name in ("cp0", "inline", "specialize") for word in ("--disable", name)]


def _inputs(text, **options):
    build = Build(Options(disable=_OTHER_PASSES, check=True, **options), Remarks(wanted=True))
    return Source(Path("program.scm"), text), build


def shown(name, text, **options):
    return show_after(name, *_inputs(text, **options))


def program_after(name, text):
    return run_passes(*_inputs(text), name)


def remarks(name, text, *kinds):
    """The texts of the remarks of these kinds, once the pass `name` has run."""
    source, build = _inputs(text)
    run_passes(source, build, name)
    return [remark.text for remark in build.remarks.found if remark.kind in kinds]


def golden(text):
    return textwrap.dedent(text).strip()
