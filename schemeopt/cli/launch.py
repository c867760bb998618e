"""Becoming a compiled program, which so gets this process's input, signals and exit status."""

from __future__ import annotations

import os
import signal
from typing import NoReturn

from schemeopt.base import cache
from schemeopt.base.files import BuildError
from schemeopt.toolchain.receipts import Product


def launch(product: Product, arguments: list[str]) -> NoReturn:
    # Python ignores these, and the program would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    program = cache.path(product.key)
    try:
        os.execv(program, arguments)
    except OSError as fault:
        raise BuildError(f"cannot run {program}: {fault.strerror}") from None
