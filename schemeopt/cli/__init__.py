"""The `schemeopt` command."""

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
        gc.freeze()


def _run_if_cached(words: list[str]) -> None:
    """`[run] FILE ARG...`, for a script that should not wait for click to load."""
    arguments = words[1:] if words[:1] == ["run"] else words
    # A bare word may be a command.
    if not arguments or arguments[0].isalpha() or arguments[0].startswith("-"):
        return
    if os.path.isfile(arguments[0]) and (
        product := receipts.find(receipts.key(Path(arguments[0])))
    ):
        for warning in product.warnings:
            print(warning, file=sys.stderr, flush=True)
        launch(product, arguments)


def _stop(number: int, frame: object) -> None:
    """Unwinds, so that the compilers are stopped and the scratch files removed."""
    sys.exit(128 + number)
