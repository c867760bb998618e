"""Reading the file that runtime/host/profile/sampler.c fills."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from array import array
from collections.abc import Iterable
from typing import NamedTuple

from schemeopt.base.files import BuildError
from schemeopt.emit.probes import SITES_FILE

_WORD_BYTES = 8
_HEADER_WORDS = 4
_SAMPLE_WORDS = 7

# The runtime's own work, which no line asks for: polls, and returns to frames in the heap.
_STACK_UPKEEP = re.compile(r"^scm_(drive|poll\w*|restore_large_frame)\b", re.MULTILINE)


class Sample(NamedTuple):
    """A state that the program was in at `ticks` interrupts. Sites are indexes; 0 is unknown."""

    ticks: int
    site: int = 0
    # The sites of the pending calls, innermost first. If `is_cut`, the outermost are missing.
    calls: tuple[int, ...] = ()
    is_cut: bool = False
    # The user's latest call of a library procedure.
    library_call: int = 0
    # The name of the runtime's work, if no line is to be charged for it.
    apart: str = ""


class Recording(NamedTuple):
    seconds: float
    samples: list[Sample]
    bytes_by_site: dict[int, int]


def check_tools() -> None:
    if not shutil.which("addr2line"):
        raise BuildError("profiling needs addr2line: please install binutils")


def read_recording(descriptor: int, executable: bytes) -> Recording | None:
    """None if the program ended before its sampler had started."""

    def read(offset: int, size: int) -> array[int]:
        return array("Q", os.pread(descriptor, size, offset))

    header = read(0, _HEADER_WORDS * _WORD_BYTES)
    if not any(header):
        return None
    log_bytes, used_words, nanoseconds, lost = header
    words = read(_HEADER_WORDS * _WORD_BYTES, used_words * _WORD_BYTES)
    counters = read(log_bytes, os.fstat(descriptor).st_size - log_bytes)
    records, start = [], 0
    while start < len(words):
        end = start + _SAMPLE_WORDS + words[start + 2]
        records.append(words[start:end])
        start = end
    places = _describe({record[3] for record in records}, executable)
    samples = [_sample(record, places[record[3]]) for record in records]
    if lost:
        samples.append(Sample(lost, apart="not recorded"))
    allocated = {site: size for site, size in enumerate(counters) if size}
    return Recording(nanoseconds / 1e9, samples, allocated)


def _sample(record: array[int], place: str) -> Sample:
    ticks, _, _, address, marked, library_call, is_cut, *calls = record
    if not address:
        return Sample(ticks, apart="collection")
    if _STACK_UPKEEP.search(place):
        return Sample(ticks, apart="stack")
    # The lines of the runtime's inline functions come before that of the code which uses them.
    line = re.search(rf"\b{SITES_FILE}:(\d+)", place)
    return Sample(ticks, int(line[1]) if line else marked, tuple(calls), bool(is_cut), library_call)


def _describe(addresses: Iterable[int], executable: bytes) -> dict[int, str]:
    """For each address, the names and lines of the C functions around it."""
    with tempfile.NamedTemporaryFile() as file:
        file.write(executable)
        file.flush()
        result = subprocess.run(
            ["addr2line", "--addresses", "--functions", "--inlines", "-e", file.name],
            input="".join([f"{address:#x}\n" for address in addresses]),
            capture_output=True,
            text=True,
            errors="replace",
        )
    if result.returncode:
        raise BuildError(f"addr2line failed: {result.stderr.strip()}")
    _, *parts = re.split(r"^(0x[0-9a-f]+)$", result.stdout, flags=re.MULTILINE)
    return {int(address, 16): text for address, text in zip(parts[::2], parts[1::2], strict=True)}
