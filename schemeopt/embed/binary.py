"""Loading a module's binary, and serving it in the ways that every version of the protocol has."""

from __future__ import annotations

import codecs
import importlib.util
import io
import sys
import tempfile
import threading
from collections.abc import Callable
from fractions import Fraction
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from typing import Any

from schemeopt.embed.values import Place, SchemeError, Symbol, to_frames
from schemeopt.toolchain import NATIVE_MODULE

# (name, is_fixed, procedure). A fixed export is a procedure that is never assigned, and is that
# procedure. For any other, the procedure is a thunk that reads the variable.
Export = tuple[str, bool, Callable[..., Any]]


class RuntimeBase:
    # scm_python_open sets this C function, which runs the top level.
    start: Callable[[], list[Export]]

    def __init__(self) -> None:
        # A buffer may end in the middle of a character.
        decoder = codecs.getincrementaldecoder("utf-8")
        self._decoders = {"stdout": decoder("replace"), "stderr": decoder("replace")}

        class Escape(BaseException):
            """Unwinds Python's frames for a continuation of this module."""

        self._escape_type = Escape

    @staticmethod
    def check_opened(is_open: bool) -> None:
        if not is_open:
            raise RuntimeError("the Scheme runtime could not start; standard error says why")

    def run_top_level(self) -> list[Export]:
        """From here on, only handles keep the heap alive."""
        start = self.start
        del self.start
        return start()

    def facts(self) -> tuple[object, ...]:
        """The types that the C needs, and the main thread's identity."""
        return Symbol, Fraction, SchemeError, self._escape_type, threading.main_thread().ident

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
            to_frames(backtrace),
        )
        error._condition = condition
        return error


def load_copy(binary: bytes) -> Any:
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
