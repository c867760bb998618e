"""What a build was asked to do, and what its passes share."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Any

from schemeopt.base.remarks import Remarks
from schemeopt.base.source import Position, Site

MAX_CALLEE_SAVES = 3

# What `show` and `--disable` accept. The names stand here as well as in pipeline.py, so that flags
# can be read, and a cached build found, without importing any pass. A test holds the two alike.
PASS_NAMES = (
    *("expand", "warn", "prune", "validate", "redefine"),
    *("cp0", "letrec", "link", "inline", "split"),
    *("specialize", "kform", "types", "storage", "lift"),
    *("cps", "contify", "escapes", "environments", "pack"),
    *("variables", "results", "lists", "leaves", "closure-calls", "loop-calls", "complexes"),
    *("subdivide", "effort", "numbers", "loops", "outline", "self-calls", "closure", "c"),
)
OPTIONAL_PASS_NAMES = (
    *("cp0", "inline", "specialize", "types", "storage", "lift", "contify", "escapes"),
    *("variables", "results", "lists", "leaves", "closure-calls", "loop-calls", "complexes"),
    *("effort", "numbers", "loops", "self-calls"),
)


class Effort(IntEnum):
    """How much of the build's time a function is worth. Only a large program has any but FULL."""

    # It runs once, and has no loop.
    LEAST = 0
    # Other functions seem to run more often, and have used up the budget.
    PLAIN = 1
    FULL = 2


@dataclass(frozen=True, slots=True)
class Options:
    optimize: bool = True
    include: tuple[Path, ...] = ()
    unsafe: bool = False
    disable: frozenset[str] = frozenset()
    callee_saves: int = MAX_CALLEE_SAVES
    debug: bool = False
    effort_limit: int = 200
    score_limit: int = 20
    unroll_limit: int = 0
    # The program's value goes to a host, which may call any procedure in it with anything.
    module: bool = False
    # An executable that needs no shared library.
    static: bool = False
    # An executable that samples itself, for `profile`. It needs `debug` too.
    profile: bool = False
    # The program ends by printing the values of its last expression.
    print_result: bool = False
    # Check the IR after every pass.
    check: bool = False


def checks_are_wanted() -> bool:
    return os.environ.get("SCHEMEOPT_CHECK", "") not in ("", "0")


@dataclass(slots=True)
class Build:
    """The second argument of every pass."""

    options: Options = field(default_factory=Options)
    remarks: Remarks = field(default_factory=Remarks)
    # Complete messages, for standard error.
    warnings: list[str] = field(default_factory=list)
    # Every user's file that was read, or looked for in vain: the build cache depends on them.
    inputs: list[Path] = field(default_factory=list)
    # The text of each of the user's files, by the name that positions give it.
    sources: dict[str, str] = field(default_factory=dict)
    # For a profiled build: the site and the operation that each index in the program stands for.
    sites: dict[int, tuple[Site, str]] = field(default_factory=dict)
    # The calls that a round of cp0 has failed to inline, each with the position of its callee.
    refused_calls: dict[tuple[Site, Position], Any] = field(default_factory=dict)
    # Called with the text of each unit of C, as soon as that is written, and what it is worth.
    unit_is_ready: Callable[[str, Effort], None] = lambda text, effort: None
    # The names that the binary should show in place of some of those in the C.
    shown_names: dict[str, str] = field(default_factory=dict)
    # For a module: its Interface, as JSON.
    interface: str = ""
    # False once a macro may have read something else, such as a data file or a clock.
    is_repeatable: bool = True
    # The C that the program declares, if it does: an Interface of schemeopt/foreign/.
    foreign: object = None
    # For the interpreter: builds and loads one declaration of C, and gives its address.
    load_c: Callable[[Any], int] | None = None
    # This build makes the prebuilt part that programs which evaluate share.
    is_part: bool = False
