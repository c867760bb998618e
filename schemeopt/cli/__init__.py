"""The `schemeopt` command.

Running a cached program must be quick. So this file imports only what that needs, and loads click
and the subcommands when the cache has no answer.

    launch.py     replacing this process by a compiled program
    commands.py   the subcommands
    flags.py      the flags that they share
    output.py     the file that `build` writes
    depfile.py    the rules for make that it may write too
    progress.py   the progress line, and `--timings`
    check.py      the `check` command
    explain.py    the `explain` command
    interpret.py  `run --interpret`
    profile.py    the `profile` command
    reports/      what it and `explain` make their reports from
    repl/         the `repl` command
    residual.py   the `optimize` command
"""

from __future__ import annotations

import gc
import os
import signal
import sys
from pathlib import Path

from schemeopt.base.files import BuildError
from schemeopt.cli.launch import launch
from schemeopt.toolchain import receipts


def main() -> None:
    """Run the command line. A failure of the surroundings gets a message, not a traceback."""
    # The process is short, and nearly all that it makes lives until its end.
    gc.disable()
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    try:
        _run_if_cached(sys.argv[1:])
        from schemeopt.cli.commands import commands

        commands(prog_name="schemeopt")
    except BuildError as fault:
        sys.exit(f"schemeopt: {fault}")
    except OSError as fault:
        place = f"{fault.filename}: " if fault.filename else ""
        sys.exit(f"schemeopt: {place}{fault.strerror or fault}")
    except MemoryError:
        sys.exit("schemeopt: out of memory")
    finally:
        # Python collects cycles on exit even when the collector is off. Leave it nothing to scan.
        gc.freeze()


def _run_if_cached(words: list[str]) -> None:
    """If the command is `[run] FILE ARG...` and FILE's build is cached, become that program.

    Otherwise return, and leave the command to click.
    """
    arguments = words[1:] if words[:1] == ["run"] else words
    # A word of letters alone may name a subcommand, and flags need the parser.
    if not arguments or arguments[0].isalpha() or arguments[0].startswith("-"):
        return
    if os.path.isfile(arguments[0]) and (
        product := receipts.find(receipts.key(Path(arguments[0])))
    ):
        for warning in product.warnings:
            print(warning, file=sys.stderr, flush=True)
        launch(product, arguments)


def _stop(number: int, frame: object) -> None:
    """Exit by an exception, so that the C compilers are stopped and scratch files removed."""
    sys.exit(128 + number)
