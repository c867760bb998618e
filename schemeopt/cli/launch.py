"""Replace this process by a compiled program.

The program thereby gets the command's input and signals, and gives it its exit status.
"""

from __future__ import annotations

import os
import signal

from schemeopt.base import cache
from schemeopt.base.files import BuildError
from schemeopt.toolchain.receipts import Product

# Importing `typing` would slow every cached run.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn


def launch(product: Product, arguments: list[str]) -> NoReturn:
    # Python ignores these signals, and the program would inherit that setting.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    program = cache.path(product.key)
    try:
        os.execv(program, arguments)
    except OSError as fault:
        raise BuildError(f"cannot run {program}: {fault.strerror}") from None
