"""What the operations of (schemeopt python) do. Each is called as any callback is.

One that may find nothing returns a tuple, which is empty or holds what it found.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from schemeopt.embed.values import Symbol

Name = str | Symbol


def _spell(name: Name) -> str:
    return name if isinstance(name, str) else name.name.replace("-", "_")


def _attribute(owner: object, name: Name) -> Any:
    return getattr(owner, _spell(name))


def _find_attribute(owner: object, name: Name) -> tuple[Any, ...]:
    try:
        return (_attribute(owner, name),)
    except AttributeError:
        return ()


def _find_item(owner: Any, key: object) -> tuple[Any, ...]:
    try:
        return (owner[key],)
    except LookupError:
        return ()


def _call(function: Any, arguments: list[Any], names: list[Name], values: list[Any]) -> Any:
    return function(*arguments, **dict(zip(map(_spell, names), values, strict=True)))


def _stepper(iterable: Iterable[Any]) -> Callable[[], tuple[Any, ...]]:
    iterator = iter(iterable)
    return lambda: tuple(islice(iterator, 1))


BY_NAME: dict[str, Callable[..., Any]] = {
    "attribute": _attribute,
    "find-attribute": _find_attribute,
    "item": lambda owner, key: owner[key],
    "find-item": _find_item,
    "call": _call,
    "method": lambda owner, name, arguments: _attribute(owner, name)(*arguments),
    "stepper": _stepper,
}
