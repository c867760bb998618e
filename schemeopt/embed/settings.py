"""The keyword arguments of `compile` and `load`: the limits, and the build's options."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

from schemeopt.base.options import MAX_CALLEE_SAVES, OPTIONAL_PASS_NAMES, Options, checks_are_wanted

Folder = str | os.PathLike[str]

# As for SCHEMEOPT_HEAP_LIMIT.
_LEAST_HEAP_LIMIT = 1 << 20
_MOST_HEAP_LIMIT = 1 << 56
_UNITS = ("", "K", "M", "G", "T")


class Settings(TypedDict, total=False):
    timeout: float | None
    heap_limit: int | str | None
    optimize: bool
    include: Folder | Iterable[Folder]
    unsafe: bool
    disable: str | Iterable[str]
    callee_saves: int
    debug: bool
    effort_limit: int
    score_limit: int
    unroll_limit: int


class Limits(NamedTuple):
    """Each is zero if there is none."""

    timeout: float = 0
    heap_limit: int = 0


NO_LIMITS = Limits()


def parse_settings(settings: Settings) -> tuple[Options, Limits]:
    """A bad keyword raises TypeError or ValueError."""
    given: dict[str, Any] = dict(settings)
    if unknown := given.keys() - Settings.__annotations__.keys():
        raise TypeError(
            f"there is no option {min(unknown)!r}; there are {', '.join(Settings.__annotations__)}"
        )
    limits = Limits(_seconds(given.pop("timeout", None)), _bytes(given.pop("heap_limit", None)))
    return _options(given), limits


def _seconds(timeout: object) -> float:
    if timeout is None:
        return 0
    if isinstance(timeout, bool) or not isinstance(timeout, int | float):
        raise TypeError(f"timeout must be a number of seconds, not {type(timeout).__name__}")
    if math.isnan(timeout) or timeout <= 0:
        raise ValueError(f"timeout must be positive, not {timeout}")
    return timeout


def _bytes(limit: object) -> int:
    if limit is None:
        return 0
    if isinstance(limit, bool) or not isinstance(limit, int | str):
        raise TypeError(f"heap_limit must be an int or a str, not {type(limit).__name__}")
    found = re.fullmatch("([0-9]+)([KMGT]?)", str(limit).upper())
    size = int(found[1]) << 10 * _UNITS.index(found[2]) if found else 0
    if size < _LEAST_HEAP_LIMIT:
        raise ValueError(f"heap_limit must be a size of at least 1M, such as '64M', not {limit!r}")
    return min(size, _MOST_HEAP_LIMIT)


def _options(given: dict[str, Any]) -> Options:
    include = tuple(map(Path, _several(given.pop("include", ()))))
    disable = frozenset(_several(given.pop("disable", ())))
    if unknown := set(disable - set(OPTIONAL_PASS_NAMES)):
        raise ValueError(
            f"cannot disable {min(unknown)!r}; the choices are {', '.join(OPTIONAL_PASS_NAMES)}"
        )
    for name, value in given.items():
        if not isinstance(value, int):
            raise TypeError(f"{name} must be a bool or an int, not {type(value).__name__}")
        if value < 0 or (name == "callee_saves" and value > MAX_CALLEE_SAVES):
            raise ValueError(f"{name} cannot be {value}")
    return Options(
        include=include, disable=disable, module=True, check=checks_are_wanted(), **given
    )


def _several(value: Any) -> list[Any]:
    return [value] if isinstance(value, str | os.PathLike) else list(value)
