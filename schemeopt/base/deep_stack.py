"""Running the passes with room to recurse: a tree can be as deep as its program is long."""

from __future__ import annotations

import gc
import sys
import threading
from collections.abc import Callable
from types import FunctionType
from typing import TypeVar

Result = TypeVar("Result")

_RECURSION_LIMIT = 10_000_000


def _call(function: Callable[[], Result]) -> Result:
    return function()


# CPython keeps frames in chunks of memory, and maps or unmaps one whenever the depth of recursion
# crosses a chunk's end, which is slow. This copy of `_call` claims a frame of just over 32 MB.
# CPython rounds the chunk for it up to 64 MB, and the frames of the calls that follow use the rest.
_call_in_one_chunk = FunctionType(_call.__code__.replace(co_stacksize=(1 << 22) + 1024), globals())
_deep_stack_lock = threading.RLock()


def allow_deep_recursion() -> None:
    """For a process that must stay on its main thread, to be interrupted or called back there.

    Calls between Python functions take no room on the C stack, so the limit alone is enough.
    """
    sys.setrecursionlimit(_RECURSION_LIMIT)


def with_deep_stack(function: Callable[[], Result]) -> Result:
    """Call a function that may recurse as deep as the program is long.

    It runs in a thread of its own, since only a new thread's stack size can be chosen. The limits
    that are raised for it belong to the whole process, so one such call runs at a time.
    """
    if threading.current_thread().name == "schemeopt":
        # This is a nested call, which has the deep stack already.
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
        sys.setrecursionlimit(_RECURSION_LIMIT)
        # The passes leave little cyclic garbage, and looking for it triples their time.
        gc.disable()
        thread = threading.Thread(target=work, name="schemeopt", daemon=True)
        try:
            thread.start()
            thread.join()
        finally:
            threading.stack_size(size)
            # After an interrupt the thread may still be deep in recursion, and need the limit.
            if not thread.is_alive():
                sys.setrecursionlimit(limit)
            if collecting:
                gc.enable()
    if faults:
        raise faults[0]
    return results[0]
