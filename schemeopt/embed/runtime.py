"""One running copy of a compiled module, and what its C (runtime/host/python/) asks of Python."""

from __future__ import annotations

import codecs
import importlib.util
import io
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
    """One copy of a module's binary, with a heap of its own, which is freed when this object dies.

    Every handle (a Python object that stands for a Scheme value) keeps it alive. The C calls the
    methods below by name, and modules that were built earlier still do, so their names, arguments
    and results are a protocol.
    """

    # scm_python_open sets this C function. It runs the top level, and returns each export as
    # (name, is_fixed, procedure).
    start: Callable[[], list[tuple[str, bool, Callable[..., Any]]]]

    def __init__(self, binary: bytes) -> None:
        # A buffer may end in the middle of a character.
        decoder = codecs.getincrementaldecoder("utf-8")
        self._decoders = {"stdout": decoder("replace"), "stderr": decoder("replace")}
        native = _load_copy(binary)
        if not native.lib.scm_python_open(native.ffi.cast("void *", id(self))):
            raise RuntimeError("the Scheme runtime could not start; standard error says why")
        # The heap is not freed at exit, when a daemon thread may still be in a call.
        weakref.finalize(self, native.lib.scm_python_close).atexit = False

    def facts(self) -> tuple[object, ...]:
        """The types and the main thread's identity, in the order of the fields of C's ScmPython."""

        class Escape(BaseException):
            """Unwinds Python's frames for a continuation of this module."""

        main_thread = threading.main_thread().ident
        return Symbol, Fraction, SchemeError, Escape, main_thread

    def write(self, descriptor: int, data: bytes) -> None:
        """Passes what Scheme wrote to descriptor 1 or 2 on to sys.stdout or sys.stderr.

        A file in UTF-8 gets the very bytes, which need not be text. Any other stream gets text.
        """
        name = "stdout" if descriptor == 1 else "stderr"
        stream = getattr(sys, name)
        if isinstance(stream, io.TextIOWrapper) and codecs.lookup(stream.encoding).name == "utf-8":
            stream.flush()
            # An unbuffered file may take only a part.
            while data:
                data = data[stream.buffer.write(data) :]
            stream.buffer.flush()
        elif stream is not None:
            print(self._decoders[name].decode(data), end="", file=stream, flush=True)

    @staticmethod
    def adapt(value: Any) -> int | float | complex | memoryview:
        """Turns a value whose type the C does not know into one that it does, or raises TypeError.

        A number of another library, such as NumPy, becomes a plain one. A buffer becomes a view,
        if Scheme can use its memory in place as a numeric vector.
        """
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
        """The message of the error object that stands for `exception`. It has no surrogates."""
        kind, text = type(exception).__name__, str(exception)
        return (f"{kind}: {text}" if text else kind).encode(errors="backslashreplace").decode()

    @staticmethod
    def error(condition: object, parts: list[Any]) -> SchemeError:
        """The exception for an uncaught condition, whose `parts` come from scm_python_failure."""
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
    """Loads the binary as an extension module that shares no static data with any other.

    The system's loader maps a given file only once, so each copy is loaded from a new file.
    """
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
