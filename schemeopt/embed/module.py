"""A compiled program's exports, by attribute and by subscript; and finding them after pickling.

Like a function, an export is pickled by reference. The reference is its module's Origin, which is
also enough to load the module in a process that lacks it.
"""

from __future__ import annotations

import itertools
import os
import threading
import weakref
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from types import ModuleType
from typing import TYPE_CHECKING, Any

from schemeopt.base import cache
from schemeopt.base.options import Build, Options
from schemeopt.base.source import Source
from schemeopt.embed.binary import RuntimeBase
from schemeopt.embed.handles import Procedure
from schemeopt.embed.runtime import PROTOCOL, Runtime
from schemeopt.embed.settings import NO_LIMITS, Limits
from schemeopt.toolchain.products import build_product


@dataclass(frozen=True, slots=True)
class Origin:
    """What a module was made from."""

    name: str
    # The binary's digest, which is its key in the cache.
    key: str
    protocol: int = PROTOCOL
    # With the options to build it by; or without, the file of a built module.
    source: Source | None = None
    options: Options | None = None
    limits: Limits = NO_LIMITS
    # How many copies of the binary its process had loaded before, with these limits. A child that
    # runs the same script numbers its copies alike, so a reference finds the script's module there.
    number: int = 0

    def __call__(self, name: str) -> Any:
        """The export of this name, in this process."""
        return _living.get(self.address(name)) or self._module()[name]

    def address(self, export: str | None = None) -> Hashable:
        """The key in `_living` of an export, or of the module."""
        return self.key, self.limits, self.number, export

    def _module(self) -> Module:
        with _loading:
            if (module := _living.get(self.address())) is None:
                module = Module(self.name, self._binary(), self)
                _unpickled.append(module)
            return module

    def _binary(self) -> bytes:
        if self.protocol == PROTOCOL and (cached := cache.read(self.key)):
            return cached
        if self.source and self.options:
            return build_product(self.source, Build(self.options)).content
        if self.source and cache.key(binary := self.source.path.read_bytes()) == self.key:
            return binary
        raise ImportError(f"the Scheme module {self.name} has changed since it was pickled")

    def for_new_copy(self) -> Origin:
        """With the next number, and with paths that hold in any current folder."""
        options = self.options and replace(
            self.options, include=tuple([folder.absolute() for folder in self.options.include])
        )
        source = self.source and self.source._replace(path=self.source.path.absolute())
        numbers = _numbers.setdefault((self.key, self.limits), itertools.count())
        copies = (replace(self, source=source, options=options, number=each) for each in numbers)
        return next(copy for copy in copies if copy.address() not in _living)


# The modules, and their fixed exports, which may outlive them.
_living: weakref.WeakValueDictionary[Hashable, Any] = weakref.WeakValueDictionary()
# A worker drops each task's procedure, and must not have to load its module again for the next.
_unpickled: list[Module] = []
_numbers: dict[Hashable, Iterator[int]] = {}
_loading = threading.RLock()


def _renew_lock() -> None:
    global _loading
    _loading = threading.RLock()


os.register_at_fork(after_in_child=_renew_lock)


class _Exports:
    """The exports of one running copy of a module.

    `entries` maps each Scheme name to (is_fixed, procedure), as in an Export. `names` maps each
    Python attribute to its Scheme name.
    """

    def __init__(self, origin: Origin, binary: bytes) -> None:
        self.origin = origin
        self.runtime: RuntimeBase
        if origin.protocol == 1 and origin.options is None:
            from schemeopt.embed.first_protocol import FirstRuntime

            self.runtime = FirstRuntime(binary)
        else:
            self.runtime = Runtime(binary, origin.limits)
        self.entries = {
            name: (is_fixed, self._labelled(name, procedure) if is_fixed else procedure)
            for name, is_fixed, procedure in self.runtime.run_top_level()
        }
        self.names = attribute_names(list(self.entries))

    def _labelled(self, name: str, value: Any) -> Any:
        # A variable may hold another module's procedure, which keeps its own label.
        if isinstance(value, Procedure) and value._runtime() is self.runtime:  # type: ignore[comparison-overlap]
            value._export = self.origin, name
        return value

    def value(self, name: str) -> Any:
        is_fixed, procedure = self.entries[name]
        return procedure if is_fixed else self._labelled(name, procedure())

    def attribute(self, attribute: str) -> Any:
        if attribute not in self.names:
            raise AttributeError(f"the module {self.origin.name!r} has no export {attribute!r}")
        return self.value(self.names[attribute])


def attribute_names(exports: list[str]) -> dict[str, str]:
    """The export that each attribute gives. If both a-b and a_b are exported, a_b is the latter."""
    spellings = {name.replace("-", "_"): name for name in exports}
    spellings.update({name: name for name in exports})
    return {key: name for key, name in spellings.items() if not key.startswith("__")}


class Module(ModuleType):
    """Each lookup gives a variable's current value. It has no methods, to leave all names free."""

    __module__ = "schemeopt"

    def __init__(self, name: str, binary: bytes, origin: Origin | None = None) -> None:
        super().__init__(name)
        origin = origin or Origin(name, cache.key(binary)).for_new_copy()
        self.__exports__ = exports = _Exports(origin, binary)
        self.__all__ = [attribute for attribute in exports.names if attribute.isidentifier()]
        # A __getattr__ on the class would slow every lookup down; the module's own does not.
        vars(self)["__getattr__"] = exports.attribute
        for attribute, export in exports.names.items():
            is_fixed, procedure = exports.entries[export]
            if is_fixed:
                vars(self)[attribute] = _living[origin.address(export)] = procedure
        _living[origin.address()] = self

    if TYPE_CHECKING:

        def __getattr__(self, attribute: str) -> Any: ...

    def __getitem__(self, name: str) -> Any:
        return self.__exports__.value(name)

    def __setattr__(self, attribute: str, value: object) -> None:
        if not attribute.startswith("__"):
            raise AttributeError(f"cannot set {attribute!r}: only Scheme can assign its variables")
        super().__setattr__(attribute, value)

    def __iter__(self) -> Iterator[str]:
        return iter(self.__exports__.entries)

    def __contains__(self, name: object) -> bool:
        return name in self.__exports__.entries

    def __dir__(self) -> list[str]:
        spelled = set(self.__all__)
        return [*spelled, *[name for name in self if name.replace("-", "_") not in spelled]]

    def __repr__(self) -> str:
        return f"<Scheme module {self.__name__!r}>"
