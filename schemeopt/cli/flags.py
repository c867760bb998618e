"""The flags that every compiling command takes."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from schemeopt.base.options import MAX_CALLEE_SAVES, OPTIONAL_PASS_NAMES, Options, checks_are_wanted

Command = TypeVar("Command", bound=Callable[..., None])


def _limit(flag: str, description: str) -> Callable[[Command], Command]:
    return click.option(flag, type=click.IntRange(min=0), metavar="N", help=description)


def build_flags(command: Command) -> Command:
    """A decorator that adds the flags to a command, which passes them on to `to_options`."""
    flags: list[Callable[[Command], Command]] = [
        click.option(
            "-O",
            "level",
            type=click.Choice(["0", "2"]),
            default="2",
            help="-O0 turns off every optional pass; -O2 is the default.",
        ),
        click.option(
            "-I",
            "include",
            type=click.Path(file_okay=False, path_type=Path),
            multiple=True,
            metavar="DIR",
            help="Look for libraries in DIR too.",
        ),
        click.option("--unsafe", is_flag=True, help="Drop run-time checks, regroup arithmetic."),
        click.option(
            "--disable",
            type=click.Choice(OPTIONAL_PASS_NAMES),
            multiple=True,
            metavar="PASS",
            help=f"Skip one of: {', '.join(OPTIONAL_PASS_NAMES)}.",
        ),
        click.option(
            "--callee-saves",
            type=click.IntRange(0, MAX_CALLEE_SAVES),
            metavar="N",
            help="Registers that keep variables across calls.",
        ),
        click.option("-g", "debug", is_flag=True, help="Let gdb and perf show Scheme source."),
        _limit("--effort-limit", "The work that cp0 may spend on inlining one call."),
        _limit("--score-limit", "The size that an inlined call may have."),
        _limit("--unroll-limit", "How often cp0 may unroll a recursive call."),
    ]
    for flag in reversed(flags):
        command = flag(command)
    return command


def to_options(level: str, disable: tuple[str, ...], **settings: Any) -> Options:
    """Each of `settings` is named after a field of Options, and is None for its default."""
    return Options(
        optimize=level != "0",
        disable=frozenset(disable),
        check=checks_are_wanted(),
        **{name: value for name, value in settings.items() if value is not None},
    )
