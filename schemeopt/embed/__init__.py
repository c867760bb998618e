"""Compiled Scheme as Python modules: `compile`, `load`, and the import of a built module.

In reading order:

    settings.py   the keyword arguments of `compile` and `load`
    module.py     the module object, which holds the exports
    runtime.py    loads a copy of the binary, and serves its C, which is in runtime/host/python/
    values.py     the Python classes for symbols and errors
"""

from __future__ import annotations

import os
import warnings
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Unpack

from schemeopt.base.options import Build
from schemeopt.base.source import CompileError, Source
from schemeopt.embed.module import Module
from schemeopt.embed.settings import Settings, to_options
from schemeopt.embed.values import SchemeError, Symbol
from schemeopt.toolchain.products import build_product

__all__ = ["CompileError", "SchemeError", "Symbol", "compile", "load"]

# The version of the protocol between the Runtime class and the C of runtime/host/python/. A built
# module carries its own copy of that C, and passes the version that it was built with.
_PROTOCOL = 1


def compile(text: str, **options: Unpack[Settings]) -> Module:
    """A new module with the exports of a library, or with all of some plain definitions.

    The keywords are the build's options: `optimize`, `include`, `unsafe`, `disable`,
    `callee_saves`, `debug`, `effort_limit`, `score_limit` and `unroll_limit`.
    """
    if not isinstance(text, str):
        raise TypeError(f"compile() takes Scheme source as a str, not {type(text).__name__}")
    return _build(Source(Path("<string>"), text), options)


def load(path: str | os.PathLike[str], **options: Unpack[Settings]) -> Module:
    """Like `compile`, for the source in a file."""
    # A missing file is an OSError, as anywhere in Python.
    os.stat(path)
    return _build(Source(Path(path)), options)


def import_built(spec: ModuleSpec, protocol: int) -> Module:
    """Called by a module from `schemeopt build --module` as it is imported."""
    if protocol != _PROTOCOL or spec.origin is None:
        raise ImportError(f"{spec.name} was built by another version of schemeopt: build it again")
    return Module(spec.name, Path(spec.origin).read_bytes())


def _build(source: Source, settings: Settings) -> Module:
    product = build_product(source, Build(to_options(settings)))
    for warning in product.warnings:
        warnings.warn(warning, SyntaxWarning, stacklevel=3)
    return Module(source.path.stem, product.content)
