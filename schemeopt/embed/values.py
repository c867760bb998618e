"""Symbols and errors. The types of handles are native: see runtime/host/python/handles.c."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self


@dataclass(frozen=True, slots=True)
class Symbol:
    """A Scheme symbol. It equals only a symbol of the same name."""

    name: str

    def __post_init__(self) -> None:
        if not isinstance(self.name, str):
            raise TypeError(f"a symbol's name is a str, not {type(self.name).__name__}")

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"Symbol({self.name!r})"


class Place(NamedTuple):
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class Frame(NamedTuple):
    """One line of a backtrace. `procedure` is "" at top level."""

    procedure: str
    position: Place

    def __str__(self) -> str:
        return f"{self.position}: {f'in {self.procedure}' if self.procedure else 'at top level'}"


class SchemeError(Exception):
    """A condition that no handler caught. Its text is what an executable would have printed.

    An object that is not an error object is the one irritant. The backtrace is innermost first.
    """

    # A handle to what was raised, to raise again if this exception passes out of a callback.
    _condition: object = None

    def __init__(
        self,
        text: str = "",
        message: str | None = None,
        irritants: Sequence[Any] = (),
        position: Place | None = None,
        backtrace: Sequence[Frame] = (),
    ) -> None:
        super().__init__(text)
        self.message = text if message is None else message
        self.irritants = list(irritants)
        self.position = position
        self.backtrace = list(backtrace)

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), (str(self), self.message, self.irritants, self.position, self.backtrace)
