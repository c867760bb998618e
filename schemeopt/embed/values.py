"""The Scheme values that Python has no type of its own for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

if TYPE_CHECKING:
    from schemeopt.embed.runtime import Runtime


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


class Handle:
    """A value that stays in the Scheme heap. It prints as `write` does, and `==` is `eq?`."""

    __slots__ = ("__weakref__", "_reference", "_runtime")

    def __init__(self, runtime: Runtime, reference: object) -> None:
        self._runtime = runtime
        self._reference = reference

    def __repr__(self) -> str:
        return self._runtime.describe(self._reference)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Handle) or other._runtime is not self._runtime:
            return NotImplemented
        return self._runtime.identify(self._reference) == self._runtime.identify(other._reference)

    def __hash__(self) -> int:
        return hash(self._runtime.identify(self._reference))

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __copy__(self) -> Self:
        return self

    def __reduce__(self) -> str:
        raise TypeError(f"cannot pickle {self!r}, which lives in a Scheme module")


class Procedure(Handle):
    __slots__ = ()

    def __call__(self, *arguments: Any) -> Any:
        return self._runtime.call(self._reference, arguments)


class Place(NamedTuple):
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class Frame(NamedTuple):
    """`procedure` is "" at top level."""

    procedure: str
    position: Place

    def __str__(self) -> str:
        return f"{self.position}: {f'in {self.procedure}' if self.procedure else 'at top level'}"


class SchemeError(Exception):
    """A condition that no handler caught. Its text is what an executable would have printed.

    An object that is not an error object is the one irritant. The backtrace is innermost first.
    """

    # What was raised, to raise again if this exception passes out of a callback.
    _condition: Handle | None = None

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
