"""Keeps the prebuilt part in the cache. front/evaluation/part.py says what the part is."""

from __future__ import annotations

import pickle
from collections.abc import Callable
from contextlib import suppress

from schemeopt.base import cache, files
from schemeopt.base.fingerprint import fingerprint
from schemeopt.base.options import Build, Options
from schemeopt.core.ir import Expr
from schemeopt.cps.ir import Program
from schemeopt.emit.units import Part, emit_part
from schemeopt.front.evaluation.part import part_program
from schemeopt.front.expander.features import FEATURES


def prebuilt_part(compile_part: Callable[[Expr, Build], Program]) -> Part:
    """It suits any options: a program with fewer callee-save registers leaves the rest alone."""
    key = cache.key("part", fingerprint(), " ".join(FEATURES))
    content = cache.read(key)
    if content is None:
        # Like a module, it is called by code that it cannot see. Its loops over syntax gain too
        # little from the specializer to be worth the wait. It is built once, so none is plain.
        own = Options(module=True, disable=frozenset({"specialize", "effort"}))
        content = pickle.dumps(emit_part(compile_part(part_program(), Build(own, is_part=True))))
        # `show c` works without a cache.
        with suppress(files.BuildError):
            cache.write(key, content)
    part: Part = pickle.loads(content)
    return part
