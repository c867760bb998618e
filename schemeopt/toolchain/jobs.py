"""Running tools side by side, in a scratch folder that never outlives the build."""

from __future__ import annotations

import os
import queue
import subprocess
import tempfile
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from schemeopt.toolchain.compiler import Compiler, failure


def processors() -> int:
    return len(os.sched_getaffinity(0))


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    # After an interrupt, a dying compiler may still be writing there.
    return tempfile.TemporaryDirectory(prefix="schemeopt-", ignore_cleanup_errors=True)


@contextmanager
def started_jobs(commands: Sequence[list[str]], compiler: Compiler) -> Iterator[Iterator[int]]:
    """Starts a command for each processor, and gives an iterator that runs them all to the end.

    The iterator yields the index of each command as it succeeds. Leaving the `with` block, as a
    failure or an interrupt does, stops those that still run.
    """
    waiting = deque(range(len(commands)))
    running: dict[int, subprocess.Popen[bytes]] = {}
    finished: queue.SimpleQueue[tuple[int, bytes]] = queue.SimpleQueue()

    def watch(index: int, process: subprocess.Popen[bytes]) -> None:
        """Each command has a thread that reads its output, so that a full pipe never blocks it."""
        finished.put((index, process.communicate()[0]))

    def start_more() -> None:
        while waiting and len(running) < processors():
            index = waiting.popleft()
            running[index] = subprocess.Popen(
                commands[index],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
            threading.Thread(target=watch, args=(index, running[index]), daemon=True).start()

    def successes() -> Iterator[int]:
        while running:
            index, output = finished.get()
            if running.pop(index).returncode:
                raise failure(compiler, output)
            start_more()
            yield index

    try:
        start_more()
        yield successes()
    finally:
        for process in running.values():
            process.terminate()


def run_job(command: list[str], compiler: Compiler) -> None:
    with started_jobs([command], compiler) as jobs:
        next(jobs)
