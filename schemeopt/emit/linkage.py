"""The C names and signatures of a program's functions, and how their arguments travel."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from schemeopt.cps.graph import continuations
from schemeopt.cps.ir import Call, Function, Procedure, Program
from schemeopt.emit.constants import Constants
from schemeopt.emit.naming import name_procedures
from schemeopt.emit.tables import FrameRow, Tables
from schemeopt.kform.ir import Label
from schemeopt.primitives.types import DOUBLE, LANES, Type

# How many arguments C passes in registers. With one on the C stack, a tail call would grow it.
_WORD_REGISTERS = 6
_DOUBLE_REGISTERS = 8
# A call through a closure uses one of the registers for the closure itself.
CLOSURE_CALL_REGISTERS = 5
# The count of arguments travels in a byte. This value means "see scm.argument_count".
MANY_ARGUMENTS = 255


class CFunction(NamedTuple):
    """What the template needs of a function. `locals` has the variables' names by C type."""

    title: str
    signature: str
    locals: dict[str, list[str]]
    body: list[str]
    # With -g, the `#line` of its prologue and epilogue.
    line_directive: str
    # The rows of its sites and of its return points, in the order in which it numbers them.
    sites: Sequence[int] = ()
    frames: Sequence[FrameRow] = ()


def c_type(type_: Type) -> str:
    return {DOUBLE: "double", LANES: "ScmLanes"}.get(type_, "Value")


def to_word(value: str, type_: Type) -> str:
    return f"scm_double_to_bits({value})" if type_ == DOUBLE else value


def from_word(word: str, type_: Type) -> str:
    return f"scm_bits_to_double({word})" if type_ == DOUBLE else word


def in_registers(types: Sequence[Type]) -> list[bool]:
    """For each argument of a known call, whether it is passed as a C argument.

    Words and doubles have separate registers. If argument i finds none, it is in scm.arguments[i].
    """
    room = {"Value": _WORD_REGISTERS, "double": _DOUBLE_REGISTERS}
    fits = []
    for type_ in types:
        room[c_type(type_)] -= 1
        fits.append(room[c_type(type_)] >= 0)
    return fits


def describe_arity(procedure: Procedure) -> str:
    counts = [f"{'at least ' * each.rest}{each.required}" for each in procedure.functions]
    return " or ".join(dict.fromkeys(counts))


class Linkage:
    """What all the functions of a program share: names, static data and tables."""

    def __init__(self, program: Program, prefix: str = "proc_", debug: bool = False) -> None:
        """Names every function first, since any may call any other."""
        self.constants = Constants()
        self.blocks = {function: continuations(function) for function in program.functions}
        self.procedure_names = name_procedures(program.procedures, self.blocks, prefix, debug)
        self.names = {
            function: f"{name}_clause{index + 1}" if index else name
            for procedure, name in self.procedure_names.items()
            for index, function in enumerate(procedure.functions)
        }
        ends = [block.end for order in self.blocks.values() for block in order]
        self.called = {end.callee for end in ends if type(end) is Call}
        self.procedures: dict[Label, Procedure] = {}
        # The code that each closure points to. A lone clause with no rest list can be that code
        # itself, unless known calls enter it too: they pass their arguments differently.
        self.entries: dict[Procedure, str] = {}
        for procedure in program.procedures:
            if procedure.label is not None:
                self.procedures[procedure.label] = procedure
                match procedure.functions:
                    case [only] if not only.rest and only not in self.called:
                        self.entries[procedure] = self.names[only]
                    case _:
                        self.entries[procedure] = f"{self.name_of(procedure)}_entry"

    @property
    def tables(self) -> Tables:
        return self.constants.tables

    def name_of(self, procedure: Procedure) -> str:
        return self.procedure_names[procedure]

    def is_own_entry(self, function: Function) -> bool:
        return self.entries.get(function.procedure) == self.names[function]

    def prototypes(self) -> dict[str, str]:
        """The declaration of each function and static closure, for units that do not define it."""
        found = {}
        for function, name in self.names.items():
            types = [param.type for param in function.entry.params]
            fitting = [t for t, fits in zip(types, in_registers(types), strict=True) if fits]
            found[name] = f"Value {name}({', '.join(map(c_type, fitting)) or 'void'})"
        for procedure, name in self.entries.items():
            # It is only ever called through a closure.
            found[name] = f"void {name}(void)"
            found[self.closure_name(procedure)] = f"extern Value {self.closure_name(procedure)}[]"
        return found

    def site_of(self, procedure: Procedure) -> int:
        """The site in a closure's header, from which messages get its name and arity."""
        return self.tables.site(procedure.site, procedure.name, describe_arity(procedure))

    def closure_name(self, procedure: Procedure) -> str:
        return f"{self.entries[procedure]}_closure"

    def static_closure(self, procedure: Procedure) -> str:
        return f"SCM_TAGGED({self.closure_name(procedure)}, SCM_TAG_PROCEDURE)"

    def buffer(self, index: int) -> str:
        """A word of the buffer for arguments and results. The runtime makes it large enough."""
        self.tables.largest_call = max(self.tables.largest_call, index + 1)
        return f"scm.arguments[{index}]"

    def known_call(self, callee: Function, args: Sequence[str]) -> tuple[list[str], str]:
        """The statements that store the arguments which fit in no register, and the C call."""
        types = [param.type for param in callee.entry.params]
        stores, passed = [], []
        for index, fits in enumerate(in_registers(types)):
            if fits:
                passed.append(args[index])
            else:
                stores.append(f"{self.buffer(index)} = {to_word(args[index], types[index])};")
        return stores, f"{self.names[callee]}({', '.join(passed)})"
