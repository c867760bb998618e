"""Building a source into a binary, unless the cache has one made from the very same inputs.

Which libraries and includes a source needs is known only after a build. So each build leaves a
receipt that lists them with their digests, and the next compares those without running a pass.
"""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from schemeopt import cache
from schemeopt.files import fingerprint
from schemeopt.options import Build, Options
from schemeopt.source import Source
from schemeopt.toolchain.compiler import Compiler, find_compiler


class Product(NamedTuple):
    """An executable or an extension module, which the cache holds under `key`."""

    key: str
    content: bytes
    inputs: list[Path]
    warnings: list[str]


def build_product(
    source: Source,
    build: Build,
    starting: Callable[[str, str], None] = lambda step, progress: None,
    reuse: bool = True,
    import_name: str | None = None,
) -> Product:
    """With `options.module`, a module, which `import` finds if it has an `import_name`."""
    compiler = find_compiler()
    receipt_key = cache.key(_describe(source, build.options, compiler), import_name or "")
    if reuse and (product := _find(receipt_key)):
        return product
    began = time.time_ns()
    content = _make(source, build, compiler, starting, import_name)
    own_file = [source.path] if source.text is None else []
    inputs = list(dict.fromkeys(own_file + build.inputs))
    product = Product(cache.key(content), content, inputs, build.warnings)
    cache.write(product.key, content)
    digests = {str(path): _digest(path) for path in inputs}
    if all(_is_settled(path, began) for path in inputs):
        receipt = {"product": product.key, "inputs": digests, "warnings": product.warnings}
        cache.write(receipt_key, json.dumps(receipt).encode())
    return product


def _make(
    source: Source,
    build: Build,
    compiler: Compiler,
    starting: Callable[[str, str], None],
    import_name: str | None,
) -> bytes:
    # Imported here, so that running an unchanged program does not wait for them.
    from schemeopt.toolchain.binaries import make_executable, make_module
    from schemeopt.toolchain.jobs import scratch_folder
    from schemeopt.toolchain.objects import Workshop

    with scratch_folder() as folder:
        shop = Workshop(compiler, Path(folder), starting)
        if build.options.module:
            return make_module(source, build, shop, import_name)
        return make_executable(source, build, shop)


def _describe(source: Source, options: Options, compiler: Compiler) -> str:
    # A set prints in a different order in each process.
    settings = replace(options, disable=frozenset()), sorted(options.disable)
    place = os.getcwd(), str(source.path), source.text
    return cache.key(fingerprint(), compiler.identity, sys.version, repr(settings), repr(place))


def _find(receipt_key: str) -> Product | None:
    stored = cache.read(receipt_key)
    if stored is None:
        return None
    receipt = json.loads(stored)
    if any(_digest(Path(name)) != digest for name, digest in receipt["inputs"].items()):
        return None
    content = cache.read(receipt["product"])
    if content is None:
        return None
    inputs = [Path(name) for name in receipt["inputs"]]
    return Product(receipt["product"], content, inputs, receipt["warnings"])


def _digest(path: Path) -> str:
    try:
        return cache.key(path.read_bytes()) if path.is_file() else str(path.exists())
    except OSError:
        return "unreadable"


def _is_settled(path: Path, began: int) -> bool:
    """Whether the build saw what the file holds now: it is no pipe, and was not saved since."""
    if os.path.isfile(path):
        return path.stat().st_ctime_ns < began
    return not os.path.exists(path)
