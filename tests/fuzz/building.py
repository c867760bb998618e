"""Builds a source with the compiler that is loaded, without starting Python again."""

import functools
import multiprocessing
import os
import shlex
import traceback
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from fuzz.tight import ROOMY, TIGHT, set_limits
from schemeopt.base import cache
from schemeopt.base.options import Build, Options
from schemeopt.base.source import Source
from schemeopt.toolchain.products import build_product

_SECONDS = 600
_QUICK_CC = shlex.quote(str(Path(__file__).with_name("quick_cc.sh")))


class Recipe(NamedTuple):
    options: Options
    tight: bool = False
    quick_c: bool = False


class BuildFailed(Exception):
    pass


@functools.lru_cache(maxsize=2)
def build(text, recipe):
    """The bytes of the binary. A forked process makes it, so a recipe may change the compiler."""
    _warm_up(recipe.options.module, recipe.quick_c)
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_build_and_send, args=(text, recipe, sender))
    process.start()
    sender.close()
    try:
        result = receiver.recv() if receiver.poll(_SECONDS) else "the compiler did not end"
    except EOFError:
        result = "the compiler died"
    finally:
        process.kill()
        process.join()
    if isinstance(result, str):
        raise BuildFailed(result)
    return result


def _product(text, options, quick_c):
    with mock.patch.dict(os.environ, {"CC": _QUICK_CC} if quick_c else {}):
        return build_product(Source(Path("batch.scm"), text), Build(options), reuse=False).content


@functools.cache
def _warm_up(module, quick_c):
    """Loads the passes and the templates, and puts the runtime in the cache."""
    _product("(define one 1)", Options(module=module), quick_c)


def _build_and_send(text, recipe, sender):
    # Nothing built here is wanted again, and it would push out what is.
    cache.write = lambda key, content: None
    try:
        set_limits(TIGHT if recipe.tight else ROOMY)
        sender.send(_product(text, recipe.options, recipe.quick_c))
    except Exception:
        sender.send(traceback.format_exc())
