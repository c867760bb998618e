"""Searching a directed graph that is given as a table of edges."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TypeVar

Item = TypeVar("Item")


def reachable(roots: Iterable[Item], edges: Mapping[Item, Iterable[Item]]) -> set[Item]:
    """`roots`, and every item that a path of edges leads to from one of them."""
    found = set(roots)
    pending = list(found)
    while pending:
        for item in edges.get(pending.pop(), ()):
            if item not in found:
                found.add(item)
                pending.append(item)
    return found
