"""A compiled program's exports, by attribute and by subscript."""

from __future__ import annotations

from collections.abc import Iterator
from types import ModuleType
from typing import Any

from schemeopt.embed.runtime import Runtime
from schemeopt.embed.values import Procedure


class Module(ModuleType):
    """Each lookup gives a variable's current value. It has no methods, to leave all names free."""

    __slots__ = ("__names", "__procedures", "__readers")

    def __init__(self, name: str, binary: bytes) -> None:
        super().__init__(name)
        # Its native functions do not keep it alive; the handles among the exports will.
        runtime = Runtime(binary)
        exports = runtime.start()
        self.__readers = {name: (assigned, read) for name, assigned, read in exports}
        # Those that can never change, once they have been read.
        self.__procedures: dict[str, Procedure] = {}
        # A name that is spelled with `_` in Scheme too comes first.
        self.__names = {name.replace("-", "_"): name for name in self.__readers}
        self.__names.update({name: name for name in self.__readers})
        self.__all__ = [name for name in self.__names if name.isidentifier()]

    def __getitem__(self, name: str) -> Any:
        if name in self.__procedures:
            return self.__procedures[name]
        assigned, read = self.__readers[name]
        value = read()
        if not assigned and isinstance(value, Procedure):
            self.__procedures[name] = value
        return value

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("_Module__") or attribute not in self.__names:
            raise AttributeError(f"the Scheme module {self.__name__!r} has no export {attribute!r}")
        value = self[self.__names[attribute]]
        if self.__names[attribute] in self.__procedures:
            vars(self)[attribute] = value
        return value

    def __setattr__(self, attribute: str, value: object) -> None:
        if not attribute.startswith(("__", "_Module__")):
            raise AttributeError(f"cannot set {attribute!r}: only Scheme can assign its variables")
        super().__setattr__(attribute, value)

    def __iter__(self) -> Iterator[str]:
        return iter(self.__readers)

    def __contains__(self, name: object) -> bool:
        return name in self.__readers

    def __dir__(self) -> list[str]:
        return [
            *self.__all__,
            *[name for name in self if not name.replace("-", "_").isidentifier()],
        ]

    def __repr__(self) -> str:
        return f"<Scheme module {self.__name__!r}>"
