"""Running tools side by side, in a scratch folder that never outlives the build."""

from __future__ import annotations

import os
import queue
import subprocess
import tempfile
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from schemeopt.base.files import BuildError
from schemeopt.toolchain.compiler import Compiler, check_packages


def processors() -> int:
    return len(os.sched_getaffinity(0))


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    # After an interrupt, a dying compiler may still be writing there.
    return tempfile.TemporaryDirectory(prefix="schemeopt-", ignore_cleanup_errors=True)


def run_jobs(commands: Sequence[list[str]], compiler: Compiler, workspace: Path) -> Iterator[int]:
    """Runs one command for each processor at a time, and yields the index of each that succeeds.

    A failure raises BuildError, and it or an interrupt terminates the commands still running.
    Each command has a thread that reads its output, so that a full pipe never blocks it.
    """
    waiting = deque(range(len(commands)))
    running: dict[int, subprocess.Popen[bytes]] = {}
    finished: queue.SimpleQueue[tuple[int, bytes]] = queue.SimpleQueue()

    def watch(index: int, process: subprocess.Popen[bytes]) -> None:
        finished.put((index, process.communicate()[0]))

    try:
        while waiting or running:
            while waiting and len(running) < processors():
                index = waiting.popleft()
                running[index] = subprocess.Popen(
                    commands[index],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                )
                threading.Thread(target=watch, args=(index, running[index]), daemon=True).start()
            index, output = finished.get()
            if running.pop(index).returncode:
                check_packages(compiler, workspace)
                message = output.decode(errors="replace").rstrip()
                raise BuildError(f"the C compiler `{compiler.command[0]}` failed:\n{message}")
            yield index
    finally:
        for process in running.values():
            process.terminate()


def run_job(command: list[str], compiler: Compiler, workspace: Path) -> None:
    list(run_jobs([command], compiler, workspace))
