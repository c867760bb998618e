"""One running copy of a compiled module, and what its C (runtime/host/python/) asks of Python."""

from __future__ import annotations

import os
import sys
import weakref
from array import array
from collections.abc import Callable
from functools import cached_property
from typing import Any

from schemeopt.base.interface import Interface
from schemeopt.embed import adapt, services
from schemeopt.embed.binary import RuntimeBase, load_copy
from schemeopt.embed.handles import KINDS
from schemeopt.embed.settings import Limits
from schemeopt.embed.values import SchemeError, to_frames

# The version of the protocol between the Runtime class and the C. A built module carries its own
# copy of that C, and passes the version that it was built with.
PROTOCOL = 2

# The most types whose kinds are remembered, and so kept alive.
_MOST_KINDS = 256
_OPENED, _OUT_OF_MEMORY = 1, -1

_running: weakref.WeakValueDictionary[int, Runtime] = weakref.WeakValueDictionary()


class Runtime(RuntimeBase):
    """One copy of a module's binary, with a heap of its own.

    Every handle (a Python object that stands for a Scheme value) keeps the heap and this object
    alive. The C calls the methods below by name, and modules that were built earlier still do, so
    their names, arguments and results are a protocol.
    """

    # scm_python_open sets these C functions, and `start`.
    set_timeout: Callable[[float], None]  # for later calls; zero for none
    before_fork: Callable[[], None]
    after_fork_in_parent: Callable[[], None]
    after_fork_in_child: Callable[[], None]

    # One word, in which all modules keep the address of their reserve: see memory.c.
    _reserve = array("Q", [0])

    def __init__(self, binary: bytes, limits: Limits) -> None:
        super().__init__()
        self._limits = limits
        self._kinds: dict[type, int] = {}
        self._native = native = load_copy(binary)
        status = native.lib.scm_python_open(native.ffi.cast("void *", id(self)))
        if status == _OUT_OF_MEMORY:
            raise MemoryError("there is no room for a Scheme heap")
        self.check_opened(status == _OPENED)
        _running[id(self)] = self

    @cached_property
    def interface(self) -> Interface:
        text = self._native.ffi.string(self._native.lib.scm_python_interface())
        return Interface.from_json(text.decode())

    def describe(self) -> tuple[object, ...]:
        """What C's ScmPython holds, in the order of its fields."""
        *types, main_thread = self.facts()
        return *types, self._kinds, main_thread, *self._limits, self._reserve.buffer_info()[0]

    def handle_types(self, native: type, native_procedure: type) -> tuple[type, ...]:
        self._native_type = native
        return tuple([kind._combine(native, native_procedure) for kind in KINDS])

    def kind_of(self, type_: type, has_buffer: int) -> int:
        if len(self._kinds) >= _MOST_KINDS:
            self._kinds.clear()
        kind = self._kinds[type_] = adapt.kind_of(type_, bool(has_buffer))
        return kind

    entries_of = staticmethod(adapt.entries_of)
    pins_buffer = staticmethod(adapt.pins_buffer)
    adapt = staticmethod(adapt.adapt)

    def service(self, name: object) -> Callable[..., object]:
        """The function behind an operation of (schemeopt python)."""
        if str(name) == "is-foreign":
            return lambda procedure: not isinstance(procedure, self._native_type)
        return services.BY_NAME[str(name)]

    def parts_of(self, exception: BaseException) -> list[Any]:
        """The message and the irritants of the error object that stands for `exception`.

        A SchemeError of this module that may not hold on to its condition has the escape type in
        that place. It gets an error object with the original's contents.
        """
        if isinstance(exception, SchemeError) and exception._condition is self._escape_type:
            return [exception.message, *exception.irritants]
        return [self.message_of(exception)]

    @staticmethod
    def task() -> int:
        """A number for the current greenlet. That of a thread's first is 0, as if it were none."""
        find_current = getattr(sys.modules.get("greenlet"), "getcurrent", None)
        current = find_current and find_current()
        return 0 if current is None or current.parent is None else id(current)

    @staticmethod
    def note_frames(exception: BaseException, backtrace: list[Any]) -> None:
        """Tells of the Scheme calls that a callback's exception has passed through."""
        lines = ["Scheme frames, innermost first:", *map(str, to_frames(backtrace))]
        note = "\n  ".join(lines)
        # One exception object may be raised again and again.
        if backtrace and note not in getattr(exception, "__notes__", ()):
            exception.add_note(note)


def _tell_all(event: str) -> Callable[[], None]:
    def tell() -> None:
        for reference in _running.valuerefs():
            if runtime := reference():
                getattr(runtime, event)()

    return tell


os.register_at_fork(
    before=_tell_all("before_fork"),
    after_in_parent=_tell_all("after_fork_in_parent"),
    after_in_child=_tell_all("after_fork_in_child"),
)
