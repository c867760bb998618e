"""The tasks of tasks.scm, with Python's `re`, `json` and `str.count`."""

import json
import re
import sys
import time
from collections.abc import Callable

Work = Callable[[], int]


def count_matches(pattern: str, text: str) -> Work:
    compiled = re.compile(pattern)
    return lambda: len(compiled.findall(text))


def count_occurrences(part: str, text: str) -> Work:
    return lambda: text.count(part)


def sum_fields(text: str) -> Work:
    lines = text.split("\n")
    search = re.compile(r"\A([0-9]+)(?:\.[0-9]+){3} ([A-Z]+) ([^ ]+) ([0-9]+)").search
    return lambda: sum(len(match[3]) for match in map(search, lines) if match)


def write_json(text: str) -> Work:
    data = json.loads(text)
    return lambda: len(json.dumps(data, ensure_ascii=False, separators=(",", ":")))


def main() -> None:
    text = sys.stdin.buffer.read().decode()
    tasks: dict[str, Callable[[], Work]] = {
        "literal": lambda: count_matches("timeout after [0-9]+", text),
        "words": lambda: count_matches("[a-zA-Z]+", text),
        "alternatives": lambda: count_matches("refused|denied|missing|expired|broken", text),
        "addresses": lambda: count_matches(r"[a-z]+@[a-z]+\.[a-z]+", text),
        "look-around": lambda: count_matches("(?<= )[0-9]+(?= ms)", text),
        "fields": lambda: sum_fields(text),
        "replace": lambda: lambda: len(re.sub("[0-9]+", "#", text)),
        "search-rare": lambda: count_occurrences("connection lost", text),
        "search-common": lambda: count_occurrences("GET /", text),
        "json-read": lambda: lambda: len(json.loads(text)),
        "json-write": lambda: write_json(text),
    }
    work = tasks[sys.argv[1]]()
    start = time.perf_counter()
    print(work(), time.perf_counter() - start, sep="\n")


if __name__ == "__main__":
    main()
