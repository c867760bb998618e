"""One running copy of a compiled module, and what its C (runtime/host/python/) asks of Python."""

from __future__ import annotations

import codecs
import importlib.util
import numbers
import re
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable
from fractions import Fraction
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from typing import Any

from schemeopt.embed.values import Frame, Place, SchemeError, Symbol
from schemeopt.toolchain import NATIVE_MODULE

# The `struct` formats that have a SRFI 4 vector.
_NUMERIC_FORMAT = re.compile("[@=<]?[bhilqnBHILQNfd]")


class Runtime:
    """It lives as long as any handle does, and then gives its heap back."""

    # Native; opening adds it. It runs the top level and gives the exports.
    start: Callable[[], list[tuple[str, bool, Callable[..., Any]]]]

    def __init__(self, binary: bytes) -> None:
        # A buffer may end in the middle of a character.
        decoder = codecs.getincrementaldecoder("utf-8")
        self._decoders = {"stdout": decoder("replace"), "stderr": decoder("replace")}
        native = _load_copy(binary)
        if not native.lib.scm_python_open(native.ffi.cast("void *", id(self))):
            raise RuntimeError("the Scheme runtime could not start; standard error says why")
        # Not at exit, when a daemon thread may still be in a call.
        weakref.finalize(self, native.lib.scm_python_close).atexit = False

    def facts(self) -> tuple[object, ...]:
        """In the order of ScmPython's fields."""

        class Escape(BaseException):
            """Unwinds Python's frames for a continuation of this module."""

        main_thread = threading.main_thread().ident
        return Symbol, Fraction, SchemeError, Escape, main_thread

    def write(self, descriptor: int, data: bytes) -> None:
        name = "stdout" if descriptor == 1 else "stderr"
        print(self._decoders[name].decode(data), end="", file=getattr(sys, name), flush=True)

    @staticmethod
    def adapt(value: Any) -> int | float | complex | memoryview:
        """A plain number for another library's, or a view for a buffer."""
        kind = type(value).__name__
        if (type(value).__module__, kind) == ("schemeopt", "Handle"):
            raise TypeError("the handle belongs to another Scheme module")
        if isinstance(value, numbers.Integral):
            return int(value)
        if isinstance(value, numbers.Complex):
            return float(value) if isinstance(value, numbers.Real) else complex(value)
        try:
            view = memoryview(value)
        except (TypeError, ValueError):
            raise TypeError(f"a value of type {kind} cannot be passed to Scheme") from None
        if view.ndim == 0 and view.format == "?":
            return bool(value)
        if view.readonly or not view.c_contiguous:
            raise TypeError(f"this {kind} must be writable and contiguous to be passed to Scheme")
        if not _NUMERIC_FORMAT.fullmatch(view.format):
            raise TypeError(f"Scheme has no vector for the items of this {kind}: {view.format!r}")
        return view

    @staticmethod
    def message_of(exception: BaseException) -> str:
        kind, text = type(exception).__name__, str(exception)
        return (f"{kind}: {text}" if text else kind).encode(errors="backslashreplace").decode()

    @staticmethod
    def error(condition: object, parts: list[Any]) -> SchemeError:
        report, position, backtrace, message, irritants = parts
        error = SchemeError(
            report.rstrip("\n"),
            "uncaught exception" if message is None else str(message),
            irritants if isinstance(irritants, list) else [irritants],
            Place(*position) if position else None,
            [Frame(procedure, Place(*place)) for procedure, *place in backtrace],
        )
        error._condition = condition
        return error


def _load_copy(binary: bytes) -> Any:
    """The loader gives a file the same static data each time, so each instance gets a new file."""
    with tempfile.NamedTemporaryFile(prefix="schemeopt-", suffix=".so") as copy:
        copy.write(binary)
        copy.flush()
        loader = ExtensionFileLoader(NATIVE_MODULE, copy.name)
        native = importlib.util.module_from_spec(
            ModuleSpec(NATIVE_MODULE, loader, origin=copy.name)
        )
    for name in NATIVE_MODULE, f"{NATIVE_MODULE}.lib":
        sys.modules.pop(name, None)
    return native
