"""Building a source into a binary, unless the cache has one made from the very same inputs."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from schemeopt.base import cache
from schemeopt.base.options import Build, Options, checks_are_wanted
from schemeopt.base.source import Source
from schemeopt.toolchain import receipts
from schemeopt.toolchain.receipts import Product


def build_product(
    source: Source,
    build: Build,
    starting: Callable[[str, str], None] = lambda step, progress: None,
    reuse: bool = True,
    import_name: str | None = None,
) -> Product:
    """An executable, or with `options.module` a Python module.

    `import` can load a module only if it is given its `import_name` here. `starting` is told of
    each step. Without `reuse` the passes run even if a receipt names a product that is up to date.
    """
    receipt_key = _receipt_key(source, build.options, import_name)
    if reuse and (product := receipts.find(receipt_key)):
        return product

    # Imported late, so that a cached product does not wait for them to load.
    from schemeopt.toolchain.binaries import make_executable, make_module
    from schemeopt.toolchain.compiler import find_compiler
    from schemeopt.toolchain.jobs import scratch_folder
    from schemeopt.toolchain.objects import Workshop

    began = time.time_ns()
    with scratch_folder() as folder:
        shop = Workshop(find_compiler(receipts.is_interpreter(source.path)), Path(folder), starting)
        if build.options.module:
            content = make_module(source, build, shop, import_name)
        else:
            content = make_executable(source, build, shop)
    own_file = [source.path] if source.text is None else []
    inputs = list(dict.fromkeys(own_file + build.inputs))
    product = Product(cache.key(content), content, inputs, build.warnings, build.interface)
    cache.write(product.key, content)
    if build.is_repeatable:
        receipts.leave(receipt_key, product, shop.compiler.programs, began)
    return product


def _receipt_key(source: Source, options: Options, import_name: str | None) -> str:
    """A file built with the default options has a key that can be computed from its path alone."""
    if source.text is None and options == Options(check=checks_are_wanted()):
        return receipts.key(source.path)
    # A set prints in a different order in each process.
    settings = replace(options, disable=frozenset()), sorted(options.disable)
    return receipts.key(source.path, repr((source.text, settings, import_name)))
