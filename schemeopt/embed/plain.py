"""`to_python`: a copy of a value in which handles are replaced by plain data.

Values may nest to any depth, so nothing here recurses. A list or dict is made empty when it is
first met and filled later, which also takes care of sharing and cycles. A tuple has to wait for its
items, but only for those that are tuples too.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from schemeopt.embed.handles import Handle, Improper, NumericVector, Record, Table

# Strings as long as this are kept once, however many records hold them.
_BULKY = 64


def to_python(value: Any) -> Any:
    """The value as plain data, to any depth. Hash tables and records become dicts.

    A numeric vector becomes a list, a character a str, and (a b . c) the tuple (a, b, c). Anything
    else, such as a symbol or a procedure, stays as it is.
    """
    return _Copier().copy(value)


def _is_tuple(value: object) -> bool:
    return type(value) is tuple or isinstance(value, Improper)


def _identity(value: object) -> object:
    return value if isinstance(value, Handle) else id(value)


class _Copier:
    def __init__(self) -> None:
        # Each container with its copy. Keeping the container keeps its id from being used again.
        self._copies: dict[object, tuple[Any, Any]] = {}
        self._unfilled: list[tuple[Any, Any]] = []
        self._texts: dict[str | bytes, str | bytes] = {}

    def copy(self, value: Any) -> Any:
        result = self._begin(value)
        while self._unfilled:
            source, copy = self._unfilled.pop()
            if type(source) is list:
                copy += [self._begin(item) for item in source]
            else:
                self._fill_dict(copy, source.items() if type(source) is dict else source._entries())
        return result

    def _fill_dict(self, copy: dict[Any, Any], entries: Collection[tuple[Any, Any]]) -> None:
        for key, item in entries:
            copy[_as_key(key)] = self._begin(item)
        if len(copy) < len(entries):
            raise ValueError("the table has keys that are equal in Python, such as 1 and 1.0")

    def _begin(self, value: Any) -> Any:
        """The copy of a value. The lists and dicts in it may still be empty."""
        if type(value) in (str, bytes) and len(value) >= _BULKY:
            return self._texts.setdefault(value, value)
        if not (type(value) in (list, dict, tuple) or isinstance(value, Handle)):
            return value
        if known := self._copies.get(_identity(value)):
            return known[1]
        if _is_tuple(value):
            return self._copy_tuple(value)
        copy: Any
        if type(value) in (list, dict) or isinstance(value, Record | Table):
            copy = [] if type(value) is list else {}
            self._unfilled.append((value, copy))
        elif isinstance(value, NumericVector):
            copy = list(value)
        else:
            copy = _character_or_itself(value)
        self._copies[_identity(value)] = value, copy
        return copy

    def _copy_tuple(self, outermost: Any) -> Any:
        stack = [(outermost, iter(_items(outermost)), list[Any]())]
        unfinished = {_identity(outermost)}
        while True:
            source, rest, done = stack[-1]
            for item in rest:
                if _is_tuple(item) and _identity(item) not in self._copies:
                    if _identity(item) in unfinished:
                        raise _cycle_error()
                    unfinished.add(_identity(item))
                    stack.append((item, iter(_items(item)), []))
                    break
                done.append(self._begin(item))
            else:
                copy = tuple(done)
                self._copies[_identity(source)] = source, copy
                stack.pop()
                if not stack:
                    return copy
                stack[-1][2].append(copy)


def _items(value: Any) -> Sequence[Any]:
    items: Sequence[Any] | None = value._parts() if isinstance(value, Improper) else value
    if items is None:
        raise _cycle_error()
    return items


def _cycle_error() -> ValueError:
    return ValueError("a list or vector that contains itself has no plain form")


def _character_or_itself(handle: Handle) -> Any:
    parts = handle._parts()
    return parts if type(parts) is str else handle


def _as_key(key: Any) -> Any:
    """A key must be hashable, so its lists become tuples, and its records stay handles."""
    if type(key) is list or _is_tuple(key):
        return tuple([_as_key(item) for item in _items(key)])
    if isinstance(key, Handle) and not isinstance(key, Record | Table | NumericVector):
        return _character_or_itself(key)
    return key
