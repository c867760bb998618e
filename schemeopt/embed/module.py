"""A compiled program's exports, by attribute and by subscript."""

from __future__ import annotations

from collections.abc import Iterator
from types import ModuleType
from typing import Any

from schemeopt.embed.runtime import Runtime


class _Exports:
    """The exports of one running copy of a module.

    `entries` maps each Scheme name to (is_fixed, procedure). A fixed export is a procedure that is
    never assigned, and is that procedure; for any other, the procedure is a thunk that reads the
    variable. `names` maps each Python attribute to its Scheme name.
    """

    def __init__(self, module_name: str, binary: bytes) -> None:
        # The runtime needs a name until `start` returns; then the exports' handles keep it alive.
        runtime = Runtime(binary)
        self.entries = {
            name: (is_fixed, procedure) for name, is_fixed, procedure in runtime.start()
        }
        self._module_name = module_name
        # If both a-b and a_b are exported, the attribute a_b is the latter.
        spellings = {name.replace("-", "_"): name for name in self.entries}
        spellings.update({name: name for name in self.entries})
        self.names = {key: name for key, name in spellings.items() if not key.startswith("__")}

    def value(self, name: str) -> Any:
        is_fixed, procedure = self.entries[name]
        return procedure if is_fixed else procedure()

    def attribute(self, attribute: str) -> Any:
        if attribute not in self.names:
            raise AttributeError(f"the module {self._module_name!r} has no export {attribute!r}")
        return self.value(self.names[attribute])


class Module(ModuleType):
    """Each lookup gives a variable's current value. It has no methods, to leave all names free."""

    def __init__(self, name: str, binary: bytes) -> None:
        super().__init__(name)
        self.__exports__ = exports = _Exports(name, binary)
        self.__all__ = [attribute for attribute in exports.names if attribute.isidentifier()]
        # A __getattr__ on the class would slow every lookup down; the module's own does not.
        vars(self)["__getattr__"] = exports.attribute
        for attribute, export in exports.names.items():
            is_fixed, procedure = exports.entries[export]
            if is_fixed:
                vars(self)[attribute] = procedure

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
