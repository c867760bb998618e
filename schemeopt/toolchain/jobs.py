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


class Jobs:
    """Runs one command for each processor, and starts the next as soon as one has ended.

    Commands may be added from any thread. Leaving the `with` block, as a failure or an interrupt
    does, stops those that still run.
    """

    def __init__(self, compiler: Compiler) -> None:
        self.count = 0
        self._compiler = compiler
        self._lock = threading.Lock()
        self._waiting: deque[tuple[int, list[str]]] = deque()
        self._running: set[subprocess.Popen[bytes]] = set()
        self._is_stopped = False
        self._finished: queue.SimpleQueue[int | Exception] = queue.SimpleQueue()

    def __enter__(self) -> Jobs:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._is_stopped = True
            for process in self._running:
                process.terminate()

    def add(self, command: list[str]) -> None:
        self._waiting.append((self.count, command))
        self.count += 1
        self._start_more()

    def successes(self) -> Iterator[int]:
        """Waits for every command, and yields the index of each as it succeeds."""
        for _ in range(self.count):
            outcome = self._finished.get()
            if isinstance(outcome, Exception):
                raise outcome
            yield outcome

    def _start_more(self) -> None:
        with self._lock:
            while self._waiting and len(self._running) < processors() and not self._is_stopped:
                index, command = self._waiting.popleft()
                try:
                    process = subprocess.Popen(
                        command,
                        stdin=subprocess.DEVNULL,
                        stdout=subprocess.PIPE,
                        stderr=subprocess.STDOUT,
                    )
                except OSError as fault:
                    self._finished.put(fault)
                    return
                self._running.add(process)
                threading.Thread(target=self._watch, args=(index, process), daemon=True).start()

    def _watch(self, index: int, process: subprocess.Popen[bytes]) -> None:
        """Each command has a thread that reads its output, so that a full pipe never blocks it."""
        output = process.communicate()[0]
        self._finished.put(failure(self._compiler, output) if process.returncode else index)
        with self._lock:
            self._running.remove(process)
            self._is_stopped |= process.returncode != 0
        self._start_more()


@contextmanager
def started_jobs(commands: Sequence[list[str]], compiler: Compiler) -> Iterator[Iterator[int]]:
    with Jobs(compiler) as jobs:
        for command in commands:
            jobs.add(command)
        yield jobs.successes()


def run_job(command: list[str], compiler: Compiler) -> None:
    with started_jobs([command], compiler) as jobs:
        next(jobs)
