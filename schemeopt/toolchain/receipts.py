"""Finding an earlier build's product without running a pass, or even importing one.

Which libraries and includes a source needs is known only after a build. So each build leaves a
receipt that lists them with their digests, and the next compares those.
"""

# Every cached run imports this file, so it does without `json` and `typing`, which take 6 ms.

import marshal
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from schemeopt.base import cache
from schemeopt.base.files import RUNTIME
from schemeopt.base.fingerprint import fingerprint
from schemeopt.toolchain import COMPILER_SETTINGS, stamp


class Product:
    """An executable or an extension module, which the cache holds under `key`."""

    def __init__(
        self, key: str, content: bytes, inputs: list[Path], warnings: list[str], interface: str = ""
    ) -> None:
        self.key = key
        self.content = content
        self.inputs = inputs
        self.warnings = warnings
        # For a module: its Interface, as JSON.
        self.interface = interface


def is_interpreter(source: Path) -> bool:
    """It is the only module that is built from the compiler's own files."""
    return str(source).startswith(f"{RUNTIME}/")


def key(source: Path, *particulars: str) -> str:
    """The key of a receipt: it covers all that a build depends on but the files that it reads.

    `particulars` describe the options. A build of a file with the default ones has none.
    """
    settings = []
    # The interpreter serves in any folder, for any target, and where there is no C compiler.
    if not is_interpreter(source):
        names = (*COMPILER_SETTINGS, "PATH", "SCHEMEOPT_CHECK")
        settings = [os.getcwd(), *[os.environ.get(name, "") for name in names]]
    return cache.key(fingerprint(), sys.version, *settings, str(source), *particulars)


def leave(key: str, product: Product, tools: Iterable[str], began: int) -> None:
    """Stores the receipt of a build that started at the time `began`, in nanoseconds.

    The digests are taken after the build, so there is no receipt if an input may have changed
    since it started. `tools` are the executables of the C compiler.
    """
    receipt = {
        "product": product.key,
        "inputs": {str(path): _digest(path) for path in product.inputs},
        "tools": {tool: stamp(tool) for tool in tools},
        "warnings": product.warnings,
        "interface": product.interface,
    }
    if all(_is_settled(path, began) for path in product.inputs):
        cache.write(key, marshal.dumps(receipt))


def find(key: str) -> Product | None:
    """The product that a receipt names, if its inputs and its tools are all unchanged."""
    stored = cache.read(key)
    if stored is None:
        return None
    receipt = marshal.loads(stored)
    inputs = {Path(name): digest for name, digest in receipt["inputs"].items()}
    if any(_digest(path) != digest for path, digest in inputs.items()):
        return None
    if any(stamp(tool) != earlier for tool, earlier in receipt["tools"].items()):
        return None
    content = cache.read(receipt["product"])
    if content is None:
        return None
    return Product(
        receipt["product"], content, list(inputs), receipt["warnings"], receipt["interface"]
    )


def _digest(path: Path) -> str:
    """An input may also be a path that was looked for in vain, which must then stay absent."""
    try:
        return cache.key(path.read_bytes()) if path.is_file() else str(path.exists())
    except OSError:
        return "unreadable"


def _is_settled(path: Path, began: int) -> bool:
    """Whether the input is absent, or is a regular file that has not changed since `began`."""
    if os.path.isfile(path):
        return path.stat().st_ctime_ns < began
    return not os.path.exists(path)
