"""Running the passes with room to recurse: a tree can be as deep as its program is long."""

from __future__ import annotations

import gc
import sys
import threading
from collections.abc import Callable
from types import FunctionType
from typing import TypeVar

Result = TypeVar("Result")


def _call(function: Callable[[], Result]) -> Result:
    return function()


# CPython maps and unmaps a chunk of frames whenever the depth crosses a chunk's end. A frame that
# claims a huge value stack makes it map one chunk with room for all the frames above.
_call_in_one_chunk = FunctionType(_call.__code__.replace(co_stacksize=(1 << 22) + 1024), globals())
_deep_stack_lock = threading.RLock()


def with_deep_stack(function: Callable[[], Result]) -> Result:
    """Call a function that may recurse as deep as the program is long.

    It runs in a thread of its own, since only a new thread's stack size can be chosen. The limits
    that are raised for it belong to the whole process, so one such call runs at a time.
    """
    if threading.current_thread().name == "schemeopt":
        return function()
    results: list[Result] = []
    faults: list[BaseException] = []

    def work() -> None:
        try:
            results.append(_call_in_one_chunk(function))
        except BaseException as fault:
            faults.append(fault)

    with _deep_stack_lock:
        limit, collecting = sys.getrecursionlimit(), gc.isenabled()
        size = threading.stack_size(256 << 20)
        sys.setrecursionlimit(10_000_000)
        # The trees have no cycles worth finding, and looking for them triples a pass's time.
        gc.disable()
        thread = threading.Thread(target=work, name="schemeopt", daemon=True)
        try:
            thread.start()
            thread.join()
        finally:
            threading.stack_size(size)
            if not thread.is_alive():
                sys.setrecursionlimit(limit)
            if collecting:
                gc.enable()
    if faults:
        raise faults[0]
    return results[0]
