"""Makes a failing program small. Every step keeps it well typed, terminating and order-free."""

import time
from dataclasses import replace

from fuzz.compare import differences
from fuzz.terms import Term, simplest

# Candidates are tried this many to a build.
_BATCH = 24


def shrink(difference, seconds):
    deadline, start = time.monotonic() + seconds, 0
    while time.monotonic() < deadline:
        candidates = _simpler(difference.program)[start : start + _BATCH]
        if not candidates:
            break
        found = differences(candidates, difference.configuration)
        difference, start = (found[0], 0) if found else (difference, start + _BATCH)
    return difference


def _simpler(program):
    """The smallest first."""
    candidates = {}
    for root in (program.body, *(term for _, term in program.definitions)):
        for old in root.walk():
            for new in _replacements(old):
                candidate = _replacing(program, old, new)
                candidates[candidate.text(0)] = candidate
    size = len(program.text(0))
    return [candidates[text] for text in sorted(candidates, key=len) if len(text) < size]


def _replacements(old):
    if old.type is None:
        return
    yield Term(simplest(old.type), (), old.type, old.place)
    for inner in old.walk():
        if inner is not old and inner.type == old.type and inner.place.inert >= old.place.inert:
            bound_between = {each.name for each in inner.place.scope if each not in old.place.scope}
            if not inner.names() & bound_between:
                yield inner


def _replacing(program, old, new):
    body = program.body.replacing(old, new)
    kept, text = [], str(body)
    for names, term in reversed(program.definitions):
        if any(name in text for name in names):
            kept.append((names, term.replacing(old, new)))
            text += str(kept[-1][1])
    return replace(program, definitions=tuple(reversed(kept)), body=body)
