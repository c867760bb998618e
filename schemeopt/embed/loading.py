"""Making modules: from text, from a file, and by `import`."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Sequence
from dataclasses import replace
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Unpack

from schemeopt.base import cache
from schemeopt.base.options import Build, Options
from schemeopt.base.source import Source
from schemeopt.embed.module import Module, Origin
from schemeopt.embed.runtime import PROTOCOL
from schemeopt.embed.settings import Limits, Settings, parse_settings
from schemeopt.toolchain.products import build_product

_SUFFIXES = (".sld", ".scm")


def compile(text: str, **options: Unpack[Settings]) -> Module:
    """A new module with the exports of a library, or with all of some plain definitions.

    `timeout` is the most seconds that a call may take, and `heap_limit` the most data that the
    module may hold: a number of bytes, or a text such as "64M". The other keywords are the build's
    options: `optimize`, `include`, `unsafe`, `disable`, `callee_saves`, `debug`, `effort_limit`,
    `score_limit` and `unroll_limit`.
    """
    if not isinstance(text, str):
        raise TypeError(f"compile() takes Scheme source as a str, not {type(text).__name__}")
    return _build("<string>", Source(Path("<string>"), text), *parse_settings(options))


def load(path: str | os.PathLike[str], **options: Unpack[Settings]) -> Module:
    """Like `compile`, for the source in a file."""
    # A missing file is an OSError, as anywhere in Python.
    os.stat(path)
    return _build(Path(path).stem, Source(Path(path)), *parse_settings(options))


def import_built(spec: ModuleSpec, protocol: int) -> Module:
    """Called by a module from `schemeopt build --module` as it is imported."""
    if not 1 <= protocol <= PROTOCOL or spec.origin is None:
        raise ImportError(f"{spec.name} was built by another version of schemeopt: build it again")
    source = Source(Path(spec.origin))
    binary = source.path.read_bytes()
    origin = Origin(spec.name, cache.key(binary), protocol, source)
    return Module(spec.name, binary, origin.for_new_copy())


def _build(name: str, source: Source, options: Options, limits: Limits) -> Module:
    product = build_product(source, Build(options))
    for warning in product.warnings:
        warnings.warn(warning, SyntaxWarning, stacklevel=3)
    origin = Origin(name, product.key, PROTOCOL, source, options, limits)
    return Module(name, product.content, origin.for_new_copy())


def enable_imports(**options: Unpack[Settings]) -> None:
    """Lets `import geometry` find geometry.sld or geometry.scm on sys.path, or in a package.

    The keywords are those of `compile`. They replace those of any earlier call.
    """
    importer = _Importer(*parse_settings(options))
    finders = [finder for finder in sys.meta_path if not isinstance(finder, _Importer)]
    # After it, a folder of the same name would be found first, as a namespace package.
    finders.insert(finders.index(PathFinder) if PathFinder in finders else len(finders), importer)
    sys.meta_path[:] = finders


class _Importer:
    """A finder and its loader."""

    def __init__(self, options: Options, limits: Limits) -> None:
        self._options = options
        self._limits = limits

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """The first Scheme file on the path, unless a Python module is before it or beside it."""
        stem = name.rpartition(".")[2]
        stems = dict.fromkeys([stem, stem.replace("_", "-")])
        folders = [each for each in (sys.path if path is None else path) if isinstance(each, str)]
        for index, folder in enumerate(folders):
            for file in [os.path.join(folder, each + end) for each in stems for end in _SUFFIXES]:
                if os.path.isfile(file):
                    rival = PathFinder.find_spec(name, folders[: index + 1])
                    if rival and rival.origin:
                        return None
                    spec = ModuleSpec(name, self, origin=os.path.abspath(file))  # type: ignore[arg-type]
                    spec.has_location = True
                    return spec
        return None

    def create_module(self, spec: ModuleSpec) -> Module:
        assert spec.origin is not None
        file = Path(spec.origin)
        # So that shapes/circle.sld can import the library (shapes point).
        roots = file.parents[spec.name.count(".") :][:1]
        options = replace(self._options, include=(*self._options.include, *roots))
        return _build(spec.name, Source(file), options, self._limits)

    def exec_module(self, module: ModuleType) -> None:
        """Its top level has already run."""
