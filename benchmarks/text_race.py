"""Regular expressions, string search and JSON, beside Python's and Guile's."""

from __future__ import annotations

import json
import random
import shutil
import sys
from pathlib import Path

from benchmarks.measure import Command, Failure
from benchmarks.report import table
from benchmarks.workbench import Workbench

_FOLDER = Path(__file__).with_name("text")
_TASKS = (
    *("literal", "words", "alternatives", "addresses", "look-around", "fields", "replace"),
    *("search-rare", "search-common", "json-read", "json-write"),
)
_WORDS = (
    *("the", "request", "for", "a", "page", "was", "served", "from", "cache", "after", "client"),
    *("connection", "opened", "by", "user", "with", "session", "token", "and", "closed", "in"),
)
_INCIDENTS = ("timeout after 30", "connection lost", "refused", "denied", "ada@example.org")


def sample_texts(count: int) -> tuple[bytes, bytes]:
    """The same made-up requests as an ASCII log, and as a JSON array of objects."""
    chance = random.Random(0)
    lines, records = [], []
    for number in range(count):
        host = ".".join(str(chance.randrange(256)) for _ in range(4))
        method, path = chance.choice(["GET", "POST"]), "/".join(["", *chance.sample(_WORDS, 2)])
        status, milliseconds = chance.choice([200, 304, 404]), chance.randrange(1000)
        words = chance.sample(_WORDS, 7)
        if chance.random() < 0.05:
            words[3] = chance.choice(_INCIDENTS)
        note = " ".join(words)
        lines.append(f"{host} {method} {path} {status} {milliseconds} ms {note}\n")
        request = {"method": method, "path": path, "cached": status == 304, "user": None}
        records.append(
            {"id": number, "host": host, "request": request, "seconds": milliseconds / 1000}
            | {"tags": words[:3], "note": note}
        )
    return "".join(lines).encode(), json.dumps(records).encode()


def report(bench: Workbench, count: int = 100_000) -> str:
    log, document = sample_texts(count)
    commands: dict[str, Command] = {
        "schemeopt": [bench.build(_FOLDER / "tasks.scm").executable],
        "Python": [sys.executable, _FOLDER / "tasks.py"],
    }
    if shutil.which("guile"):
        commands["Guile"] = ["guile", "-s", _FOLDER / "tasks.guile"]
    rows = []
    for task in _TASKS:
        times = _race(bench, commands, task, document if task.startswith("json") else log)
        ours = times["schemeopt"]
        rivals = [times.get(name) for name in list(commands)[1:]]
        rows.append([task, f"{ours * 1000:.1f}", *[f"{t / ours:.1f}" if t else "" for t in rivals]])
    heading = ["text task", "ms", *[f"{name}'s time over ours" for name in list(commands)[1:]]]
    sizes = f"The log has {len(log) / 1e6:.1f} MB, and the JSON {len(document) / 1e6:.1f} MB."
    return f"{table(heading, rows)}\n\n{sizes}"


def _race(
    bench: Workbench, commands: dict[str, Command], task: str, text: bytes
) -> dict[str, float]:
    """The least seconds of each system that can do the task. Each times its own work."""
    # Guile compiles its script into this cache, and its patterns are fastest in the C locale.
    environment = {"XDG_CACHE_HOME": str(bench.folder), "LC_ALL": "C"}
    times: dict[str, float] = {}
    answers = {}
    for _ in range(bench.runs):
        for name, command in commands.items():
            run = bench.meter.run([*command, task], text, environment)
            if run.status:
                raise Failure(f"the task {task} failed in {name}:\n{run.stderr}")
            if run.stdout:
                answers[name], seconds = run.stdout.split()
                times[name] = min(float(seconds), times.get(name, float("inf")))
    if len(set(answers.values())) > 1:
        raise Failure(f"the systems disagree on the task {task}: {answers}")
    return times
