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


def strong_components(edges: Mapping[Item, Iterable[Item]]) -> list[list[Item]]:
    """The groups of keys that all reach each other, each after those that it leads to (Tarjan)."""
    components: list[list[Item]] = []
    open_items: list[Item] = []
    depths: dict[Item, int] = {}

    def visit(item: Item) -> int:
        """The least depth of an open item that this one reaches."""
        if item in depths:
            return depths[item]
        depth = depths[item] = len(open_items)
        open_items.append(item)
        reach = min([depth, *[visit(each) for each in edges[item] if each in edges]])
        if reach == depth:
            components.append(open_items[depth:])
            depths.update(dict.fromkeys(components[-1], len(edges)))
            del open_items[depth:]
            return len(edges)
        return reach

    for item in edges:
        visit(item)
    return components
