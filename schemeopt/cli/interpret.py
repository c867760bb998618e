"""`run --interpret`: expand a program, and hand this process over to the interpreter."""

from __future__ import annotations

import os
import signal
from collections.abc import Sequence
from typing import NoReturn

from schemeopt.base.deep_stack import allow_deep_recursion
from schemeopt.base.options import Build
from schemeopt.base.source import Source
from schemeopt.front.expander.expander import make_sequence
from schemeopt.front.interactive.session import Session
from schemeopt.front.program import expand_own_code
from schemeopt.toolchain.loading import load_c_at_once


def run_interpreted(source: Source, build: Build, arguments: Sequence[str]) -> NoReturn:
    allow_deep_recursion()
    load_c_at_once(build)
    libraries, own = expand_own_code(source, build, interpreted=True)
    environment, definitions, expressions, _ = own
    session = Session(libraries, environment, is_program=True)
    unit = session.unit(definitions, make_sequence(expressions))
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)
    words = [os.fsencode(argument).decode(errors="replace") for argument in arguments]
    session.machine.module.run_as_program(unit, words)
    raise AssertionError("the interpreter ends the process")
