"""What Python can do with a value that stays in the Scheme heap.

Each module combines these classes with native types of its own (runtime/host/python/handles.c),
which give `repr`, `==`, `hash`, calls and the methods that Handle declares. A handle has few public
names, to leave them free for a record's fields.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, KeysView, Mapping
from numbers import Number
from typing import TYPE_CHECKING, Any, NoReturn, Self

from schemeopt.base.interface import Heading, Interface
from schemeopt.embed.values import Symbol

if TYPE_CHECKING:
    from inspect import Signature
    from typing import Protocol

    class _Runtime(Protocol):
        @property
        def interface(self) -> Interface: ...


# The questions of `inspect-table`, in runtime/lib/schemeopt/internal/embed-tables.sld.
_SIZE, _KEYS, _ENTRIES, _CONTAINS, _LOOK_UP = range(5)
# The `struct` format of each type of element.
_FORMATS: dict[str, Any] = {
    "u8": "B", "s8": "b", "u16": "H", "s16": "h", "u32": "I", "s32": "i", "u64": "Q", "s64": "q",
    "f32": "f", "f64": "d",
}  # fmt: skip


class Handle:
    """A Scheme value that Python has no copy of. It keeps the value, and its module, alive."""

    __slots__ = ()
    __module__ = "schemeopt"

    if TYPE_CHECKING:
        # What the value holds, and how it is laid out. Both depend on its kind: see contents.c.
        def _parts(self) -> Any: ...
        def _layout(self) -> Any: ...
        def _field(self, name: str) -> Any: ...
        def _inspect(self, question: int, table: Handle, key: object) -> Any: ...
        def _runtime(self) -> _Runtime: ...

        # An annotation cannot tell which kind it is, so it permits what any kind does.
        def __getattr__(self, name: str) -> Any: ...
        def __getitem__(self, key: Any) -> Any: ...
        def __iter__(self) -> Iterator[Any]: ...
        def __len__(self) -> int: ...
        def __call__(self, *arguments: Any, **keywords: Any) -> Any: ...

    @classmethod
    def _combine(cls, native: type, native_procedure: type) -> type:
        return type(cls.__name__, (native, cls), {"__slots__": (), "__module__": "schemeopt"})

    def __bool__(self) -> bool:
        """As in Scheme, where even an empty table is true."""
        return True

    def _can_change(self) -> bool:
        """Characters and the like are not in the heap. Ports and error objects are."""
        return bool(self._layout())

    def __copy__(self) -> Self:
        if self._can_change():
            self._refuse_copy()
        return self

    def __deepcopy__(self, memo: object) -> Self:
        """A value in which nothing can change is its own copy. Lists and strings count as such."""
        pending: list[Any] = [self]
        seen: dict[object, object] = {}
        while pending:
            value = pending.pop()
            key = value if isinstance(value, Handle) else id(value)
            if key in seen:
                continue
            seen[key] = value
            if isinstance(value, Record | Improper) and not value._can_change():
                pending += value._parts()
            elif isinstance(value, list):
                pending += value
            elif value._can_change() if isinstance(value, Handle) else not _is_atom(value):
                self._refuse_copy()
        return self

    def _refuse_copy(self) -> NoReturn:
        raise TypeError(
            "cannot copy a Scheme value that can change: "
            "copy it in Scheme, or take its data with schemeopt.to_python"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("cannot pickle a Scheme value: take its data with schemeopt.to_python")


def _is_atom(value: object) -> bool:
    return value is None or callable(value) or isinstance(value, Number | str | bytes | Symbol)


class Record(Handle):
    """Its fields are attributes, in which `_` stands for `-`."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        return self._field(name)

    def __dir__(self) -> list[str]:
        return [name.replace("-", "_") for name in self._layout()[1]]

    def _can_change(self) -> bool:
        name, fields = self._layout()
        return (name, *fields) not in self._runtime().interface.immutable_records

    def _entries(self) -> list[tuple[str, Any]]:
        return list(zip(self._layout()[1], self._parts(), strict=True))


class Table(Handle):
    """A hash table, as a mapping that Python can read. Iterating takes a snapshot."""

    __slots__ = ()

    def __getitem__(self, key: Any) -> Any:
        for value in self._inspect(_LOOK_UP, self, key):
            return value
        raise KeyError(key)

    def get(self, key: Any, default: Any = None) -> Any:
        return (self._inspect(_LOOK_UP, self, key) or (default,))[0]

    def __contains__(self, key: object) -> bool:
        return bool(self._inspect(_CONTAINS, self, key))

    def __len__(self) -> int:
        return int(self._inspect(_SIZE, self, None))

    def __iter__(self) -> Iterator[Any]:
        keys: tuple[Any, ...] = self._inspect(_KEYS, self, None)
        return iter(keys)

    def keys(self) -> KeysView[Any]:
        return KeysView(self)

    def values(self) -> list[Any]:
        return list(self._inspect(_ENTRIES, self, None)[1::2])

    def items(self) -> list[tuple[Any, Any]]:
        entries = self._inspect(_ENTRIES, self, None)
        return list(zip(entries[::2], entries[1::2], strict=True))

    _entries = items


Mapping.register(Table)


class NumericVector(Handle):
    """A SRFI 4 vector of Scheme's own. The collector may move it, so Python gets copies."""

    __slots__ = ()

    def __len__(self) -> int:
        return int(self._layout())

    def _can_change(self) -> bool:
        return True

    def _numbers(self) -> memoryview:
        element, content = self._parts()
        return memoryview(content).cast(_FORMATS[element])

    def __iter__(self) -> Iterator[Any]:
        return iter(self._numbers())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy

        if copy is False:
            raise ValueError("a Scheme vector cannot be viewed without a copy")
        return numpy.asarray(self._numbers(), dtype)


class Improper(Handle):
    """A list that does not end in '(), or a list or vector that is on a cycle."""

    __slots__ = ()

    def _can_change(self) -> bool:
        return self._parts() is None


class Procedure(Handle):
    if not TYPE_CHECKING:
        __slots__ = ()
    # For an export: how to find it in another process, and its name in the module. The slot is the
    # combined type's, since only one of its bases can have any.
    _export: tuple[Callable[[str], Any], str]

    @classmethod
    def _combine(cls, native: type, native_procedure: type) -> type:
        members = {
            "__slots__": ("_export",),
            "__module__": "schemeopt",
            "__doc__": property(cls._documentation),
        }
        return type(cls.__name__, (native_procedure, cls), members)

    def _can_change(self) -> bool:
        """Like a Python function, it is its own copy."""
        return False

    def _scheme_name(self) -> str:
        return self._export[1] if hasattr(self, "_export") else str(self._layout()[0])

    def __getattr__(self, name: str) -> Any:
        # A class cannot have properties of these names for its instances alone.
        if name in ("__name__", "__qualname__"):
            return self._scheme_name().replace("-", "_") or "<lambda>"
        raise AttributeError(f"a Scheme procedure has no attribute {name!r}")

    def _heading(self) -> Heading | None:
        name, line, column, _ = self._layout()
        return self._runtime().interface.headings.get((name, line, column))

    def _documentation(self) -> str:
        heading, name = self._heading(), self._scheme_name() or "lambda"
        if heading is None:
            return f"The Scheme procedure {name}."
        uses = [
            f"({' '.join([name, *required, *(['.', rest] if rest else [])])})"
            for required, rest in heading.clauses
        ]
        return heading.documentation or "\n".join(uses)

    @property
    def __signature__(self) -> Signature:
        from schemeopt.embed import signatures

        if heading := self._heading():
            return signatures.signature_of(heading.clauses)
        return signatures.signature_of_arity(self._layout()[-1])

    def _bind(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Any, ...]:
        """The C calls this to put keyword arguments in their places."""
        from schemeopt.embed import signatures

        if heading := self._heading():
            return signatures.bind(self.__name__, heading.clauses, arguments, keywords)
        raise TypeError(f"{self.__name__}() takes no keyword arguments")

    def __reduce__(self) -> tuple[Any, ...]:
        if not hasattr(self, "_export"):
            raise TypeError("cannot pickle a Scheme procedure that its module does not export")
        find, name = self._export
        return find, (name,)


# In the order of Kind, in handles.c.
KINDS = (Handle, Procedure, Record, Table, NumericVector, Improper)
