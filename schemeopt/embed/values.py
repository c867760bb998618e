"""Symbols and errors."""

from __future__ import annotations

import reprlib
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


def to_frames(backtrace: list[Any]) -> list[Frame]:
    """From what scm_backtrace made."""
    return [Frame(procedure, Place(*place)) for procedure, *place in backtrace]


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

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...], dict[str, Any]]:
        irritants = [_picklable(irritant) for irritant in self.irritants]
        state = {name: value for name, value in vars(self).items() if name != "_condition"}
        return type(self), (str(self),), {**state, "irritants": irritants}


def _picklable(irritant: object) -> object:
    """The irritant, or its `repr` if it cannot leave this process, as a handle cannot."""
    import pickle

    try:
        pickle.loads(pickle.dumps(irritant))
    except Exception:
        return reprlib.repr(irritant) if isinstance(irritant, list | tuple) else repr(irritant)
    return irritant
