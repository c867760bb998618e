"""Continuation-passing style, as a graph of continuations for each function.

    continuation = (params) step* end
    step         = Op | Check | Fix | Move | Poll
    end          = Jump | Branch | Call | Return | Abort

Continuations are second class (Kennedy, "Compiling with continuations, continued"): each belongs
to one function, and a variable's scope is what its binding dominates. A function's own return
continuation is implicit: Return invokes it, and a Call without `then` passes it on.

The closure pass removes every Fix, which leaves a flat list of closed functions whose variables
may be assigned more than once; its last stage adds Moves, Polls and Frames.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple, TypeAlias, final

from schemeopt.base.source import Position, Site
from schemeopt.kform.ir import Atom, Check, Label, Op, Var
from schemeopt.primitives.row import Primitive
from schemeopt.primitives.types import ANY, Type


@final
@dataclass(slots=True, eq=False)
class Fix:
    procedures: list[Procedure]


class Place(NamedTuple):
    """A slot of the function's frame, counted from 1, or a callee-save register, from 0."""

    number: int
    is_register: bool = False


@final
@dataclass(slots=True, eq=False)
class Move:
    """Stores `variable` in `place`, or loads it from there."""

    variable: Var
    place: Place
    stores: bool


class Frame(NamedTuple):
    """What a continuation keeps: variables by slot, and in each claimed callee-save register."""

    slots: dict[Var, int]
    registers: tuple[Var, ...] = ()


@final
@dataclass(slots=True, eq=False)
class Poll:
    """Collects if the heap is full. A function's first Poll may also guard the C stack.

    Only if it does either, it stores `spilled` in the frame first and loads `reloaded` after.
    """

    site: Site
    heap: bool = True
    stack: bool = False
    frame: Frame | None = None
    spilled: tuple[Var, ...] = ()
    reloaded: tuple[Var, ...] = ()


Step: TypeAlias = Op | Check | Fix | Move | Poll


@final
@dataclass(slots=True, eq=False)
class Jump:
    target: Continuation
    args: tuple[Atom, ...] = ()


@final
@dataclass(slots=True, eq=False)
class Branch:
    """Neither continuation has parameters. `guard` says that `otherwise` is rare."""

    predicate: Primitive
    args: tuple[Atom, ...]
    site: Site
    then: Continuation
    otherwise: Continuation
    guard: bool = False


@final
@dataclass(slots=True, eq=False)
class Call:
    """`operator` and `callee` are as in K-normal form; a closed known call has no operator."""

    operator: Atom | None
    args: tuple[Atom, ...]
    site: Site
    callee: Function | Primitive | None
    then: Continuation | None
    frame: Frame | None = None


@final
@dataclass(slots=True, eq=False)
class Return:
    """With `polls`, the heap limit is tested on the way, when only the result is live."""

    args: tuple[Atom, ...]
    polls: bool = False


@final
@dataclass(slots=True, eq=False)
class Abort:
    primitive: Primitive
    args: tuple[Atom, ...]
    site: Site


End: TypeAlias = Jump | Branch | Call | Return | Abort


@final
@dataclass(slots=True, eq=False, repr=False)
class Continuation:
    params: list[Var]
    steps: list[Step]
    end: End
    name: str = ""


class Kind(Enum):
    """How a function is called, in the terms of SML/NJ's closure pass."""

    ESCAPING = "escaping"
    KNOWN = "known"
    KNOWN_RECURSIVE = "known-recursive"
    KNOWN_TAIL = "known-tail"


@final
@dataclass(slots=True, eq=False, repr=False)
class Function:
    """One clause of a procedure. Its parameters are those of `entry`, to which nothing jumps."""

    procedure: Procedure
    entry: Continuation
    # A call through the closure passes this many arguments, and with `rest` the list of others.
    required: int
    rest: bool
    # Only a function that never escapes may have other than one result, or a DOUBLE one.
    results: tuple[Type, ...] = (ANY,)
    kind: Kind = Kind.ESCAPING

    @property
    def site(self) -> Site:
        return self.procedure.site


@final
@dataclass(slots=True, eq=False, repr=False)
class Procedure:
    variable: Var
    name: str
    position: Position
    inner: bool = False
    functions: list[Function] = field(default_factory=list)
    # Set once closed, if it escapes. Unless it is static, each function's last parameter is
    # the closure.
    label: Label | None = None
    static: bool = True

    @property
    def site(self) -> Site:
        return Site(self.position, self.name)


@final
@dataclass(slots=True, eq=False)
class Program:
    """The first procedure runs the program. Until it is closed, the others are nested in it."""

    procedures: list[Procedure]

    @property
    def functions(self) -> list[Function]:
        return [function for procedure in self.procedures for function in procedure.functions]
