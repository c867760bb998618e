"""Classes of plain data, such as the nodes of the IRs.

`@plain` means `@dataclass(slots=True, eq=False)`, and takes a tenth of the time. Every build
defines about a hundred of these classes, so that is a tenth of a small build. A class that needs
more, such as equality or `dataclasses.replace`, is a dataclass.
"""

from dataclasses import Field, field
from reprlib import recursive_repr
from typing import Any, TypeVar, cast, dataclass_transform

T = TypeVar("T")


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def plain(cls: type[T]) -> type[T]:
    """Makes a slot and a parameter of each annotated name. Instances compare by identity.

    A default is a value or a `field(default_factory=...)`. Fields are not inherited.
    """
    names = tuple(cls.__annotations__)
    members = {"__repr__": _show, **vars(cls), "__slots__": names, "__match_args__": names}
    # Slots take the place of these.
    members.pop("__dict__", None)
    members.pop("__weakref__", None)
    defaults = {name: members.pop(name) for name in names if name in members}

    def initialize_first(self: T, /, *args: Any, **keywords: Any) -> None:
        """A small build makes no instance of most classes, so the first compiles `__init__`."""
        made.__init__ = initialize = _initializer(names, defaults)
        initialize.__qualname__ = f"{made.__qualname__}.__init__"
        initialize(self, *args, **keywords)

    members.update(__init__=initialize_first, __qualname__=cls.__qualname__)
    made: Any = type(cls.__name__, cls.__bases__, members)
    return cast(type[T], made)


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def plain_without_repr(cls: type[T]) -> type[T]:
    """For a class whose fields lead to too much to print."""
    made: Any = plain(cls)
    del made.__repr__
    return cast(type[T], made)


def _initializer(names: tuple[str, ...], defaults: dict[str, Any]) -> Any:
    """An `__init__` compiled for these names, since a loop over them would slow every pass."""
    parameters = [f"{name}=_{name}" if name in defaults else name for name in names]
    lines = [f"def __init__(self, {', '.join(parameters)}):", " pass"]
    for name in names:
        is_made = isinstance(defaults.get(name), Field)
        made = f"_{name}.default_factory() if {name} is _{name} else " if is_made else ""
        lines.append(f" self.{name} = {made}{name}")
    scope = {f"_{name}": default for name, default in defaults.items()}
    exec("\n".join(lines), scope)
    return scope["__init__"]


@recursive_repr()
def _show(self: Any) -> str:
    fields = [f"{name}={getattr(self, name)!r}" for name in self.__slots__]
    return f"{type(self).__qualname__}({', '.join(fields)})"
