"""The build's options as keyword arguments."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypedDict

from schemeopt.base.options import MAX_CALLEE_SAVES, OPTIONAL_PASS_NAMES, Options, checks_are_wanted

Folder = str | os.PathLike[str]


class Settings(TypedDict, total=False):
    optimize: bool
    include: Folder | Iterable[Folder]
    unsafe: bool
    disable: str | Iterable[str]
    callee_saves: int
    debug: bool
    effort_limit: int
    score_limit: int
    unroll_limit: int


def to_options(settings: Settings) -> Options:
    """The options for building a module. A bad keyword raises TypeError or ValueError."""
    given: dict[str, Any] = dict(settings)
    if unknown := given.keys() - Settings.__annotations__.keys():
        raise TypeError(
            f"there is no option {min(unknown)!r}; there are {', '.join(Settings.__annotations__)}"
        )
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
