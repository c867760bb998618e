"""Makes a failing program small. Every step keeps it well typed, terminating and order-free."""

import time
from dataclasses import replace

from fuzz.compare import differences
from fuzz.terms import Term, simplest

# Candidates are tried this many to a build.
_BATCH = 24


def shrink(difference, seconds):
    deadline, start = time.monotonic() + seconds, 0
    count = 1 if difference.program.kind.alone else _BATCH
    while time.monotonic() < deadline:
        candidates = _simpler(difference.program)[start : start + count]
        if not candidates:
            break
        found = differences(candidates, difference.configuration)
        difference, start = (found[0], 0) if found else (difference, start + count)
    return difference


def _simpler(program):
    """The smallest first."""
    programs = list(_without_a_definition(program))
    for root in (program.body, *(each.term for each in program.definitions)):
        for old in root.walk():
            programs += [_replacing(program, old, new) for new in _replacements(old)]
    candidates = {each.text(0): each for each in (each.pruned() for each in programs)}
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
    definitions = [
        each._replace(term=each.term.replacing(old, new)) for each in program.definitions
    ]
    return replace(program, definitions=tuple(definitions), body=program.body.replacing(old, new))


def _without_a_definition(program):
    for dropped in program.definitions:
        rest = replace(program, definitions=tuple(d for d in program.definitions if d != dropped))
        if not any(name.replace("@", "-0") in rest.text(0) for name in dropped.names):
            yield rest
