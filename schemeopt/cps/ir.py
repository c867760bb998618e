"""Continuation-passing style, as a graph of continuations for each function.

    program      = procedure*
    procedure    = variable function*
    function     = its entry continuation, and all that can be reached from there
    continuation = (params) step* end
    step         = Op | Check | Fix | Move | Poll
    end          = Jump | Branch | Call | Return | Abort
    atom         = Var | Const | Global | Label

The atoms, Op and Check are K-normal form's: `kform/ir.py` defines them, and `kform/notation.py`
prints them.

Continuations are second class (Kennedy, "Compiling with continuations, continued"): they are not
values, so each is a basic block with parameters, and the passes often call one a block. A *join*
is a continuation that several edges lead to. A function's own return continuation is implicit:
Return invokes it, and a Call without `then` passes it on.

Invariants at every stage:
- A continuation belongs to one function, and no edge leads to a function's entry.
- Every path to a use of a variable passes a binding of it.
- A jump, known call or return passes as many values as are received, and a raw double exactly
  where one is expected. A flonum constant may stand for either representation.

The stages:
- *Nested*, from `cps` on. A Fix defines procedures inside a function, and they may have free
  variables. Each variable is bound once in the program.
- *Closed*, from `environments` on. There is no Fix and no free variable, and the program lists all
  its procedures. A variable may be bound in several functions, but only once in each.
- From `numbers` on, a function may bind a variable on several paths, like a C variable.
- *Framed*, after `closure`. Only this stage has Moves, Polls and Frames. A call that returns loses
  every variable that its Frame does not keep: see `closure/checker.py`.

Passes rewrite the program in place.
"""

from __future__ import annotations

from dataclasses import field
from enum import Enum
from typing import NamedTuple, TypeAlias, final

from schemeopt.base.options import Effort
from schemeopt.base.plain import plain, plain_without_repr
from schemeopt.base.source import Position, Site
from schemeopt.kform.ir import Atom, Check, Label, Op, Var
from schemeopt.primitives.row import Primitive
from schemeopt.primitives.types import ANY, Type


@final
@plain
class Fix:
    """Makes procedures that may refer to each other."""

    procedures: list[Procedure]


class Place(NamedTuple):
    """A slot of the function's frame, counted from 1, or a callee-save register, from 0."""

    number: int
    is_register: bool = False


@final
@plain
class Move:
    """If `stores`, copies `variable` to `place`. Otherwise loads it from there."""

    variable: Var
    place: Place
    stores: bool


class Frame(NamedTuple):
    """What survives a call or a poll: the variable in each slot, and in each register.

    `registers[i]` is the variable in callee-save register i, or None if none is kept there.
    """

    slots: dict[Var, int]
    registers: tuple[Var | None, ...] = ()


@final
@plain
class Poll:
    """Tests whether the heap is full, if `heap`, and whether the C stack is, if `stack`.

    Only a function's first Poll tests the stack. When a test finds no room, the function stores
    `spilled` in `frame`, calls the runtime to make room, and loads `reloaded` from the frame. It
    first clears the `stale` callee-save registers, whose values are dead.
    """

    site: Site
    heap: bool = True
    stack: bool = False
    frame: Frame | None = None
    spilled: tuple[Var, ...] = ()
    reloaded: tuple[Var, ...] = ()
    stale: tuple[int, ...] = ()


Step: TypeAlias = Op | Check | Fix | Move | Poll


@final
@plain
class Jump:
    target: Continuation
    args: tuple[Atom, ...] = ()


@final
@plain
class Branch:
    """Goes to `then` if the predicate holds of `args`. Neither continuation has parameters.

    A `guard` is a branch whose `otherwise` is expected to be rare. One that `enters_loop` chooses
    between the two versions of a loop.
    """

    predicate: Primitive
    args: tuple[Atom, ...]
    site: Site
    then: Continuation
    otherwise: Continuation
    guard: bool = False
    enters_loop: bool = False


@final
@plain
class Call:
    """Passes the results to `then`, the call's *return point*. Without one it is a tail call.

    `operator` and `callee` are as in K-normal form. In a closed program a known call has no
    operator, and `args` end with whatever the callee needs from its environment.
    """

    operator: Atom | None
    args: tuple[Atom, ...]
    site: Site
    callee: Function | Primitive | None
    then: Continuation | None
    frame: Frame | None = None
    # See self_calls.py.
    by_jump: bool = False


@final
@plain
class Return:
    """With `polls`, the heap limit is tested on the way out, when only the result is live."""

    args: tuple[Atom, ...]
    polls: bool = False


@final
@plain
class Abort:
    """An operation that never returns, such as an error or a throw to a captured continuation."""

    primitive: Primitive
    args: tuple[Atom, ...]
    site: Site


End: TypeAlias = Jump | Branch | Call | Return | Abort


@final
@plain_without_repr
class Continuation:
    params: list[Var]
    steps: list[Step]
    end: End
    name: str = ""
    # It heads a loop that makes so few turns that it need not poll for interrupts.
    is_bounded: bool = False


class Kind(Enum):
    """How a function is called, in the terms of SML/NJ's closure pass. Closing decides it."""

    # Its procedure is used as a value, so unknown code may call it.
    ESCAPING = "escaping"
    KNOWN = "known"
    # Some procedure of its own Fix calls it, and not by a tail call.
    KNOWN_RECURSIVE = "known-recursive"
    # Every call of it is a tail call.
    KNOWN_TAIL = "known-tail"


@final
@plain_without_repr
class Function:
    """One clause of a procedure. Its parameters are those of `entry`, to which nothing jumps."""

    procedure: Procedure
    entry: Continuation
    # A call through the closure passes this many arguments, and with `rest` the list of others.
    required: int
    rest: bool
    # The type of each result. An escaping function has exactly one, which is not a DOUBLE.
    results: tuple[Type, ...] = (ANY,)
    kind: Kind = Kind.ESCAPING
    # Both are estimates by large/effort.py. A function that runs once may still have hot loops.
    effort: Effort = Effort.FULL
    runs_once: bool = False
    # Set by contify.py, so that its later rounds do not merge this either.
    stays_apart: bool = False

    @property
    def site(self) -> Site:
        return self.procedure.site


@final
@plain_without_repr
class Procedure:
    """A `case-lambda`, with a function for each clause."""

    variable: Var
    name: str
    position: Position
    # Not a procedure to the user, but a loop or a `let`: see core.ir.Lambda.
    inner: bool = False
    functions: list[Function] = field(default_factory=list)
    # Closing gives a label to each procedure that escapes.
    label: Label | None = None
    # No closure is allocated for it. Otherwise each function's last parameter is the closure.
    static: bool = True

    @property
    def site(self) -> Site:
        return Site(self.position, self.name)


@final
@plain
class Program:
    """The first procedure runs the program. Until it is closed, the others are nested in it."""

    procedures: list[Procedure]

    @property
    def functions(self) -> list[Function]:
        """Those of the listed procedures. For nested ones, see `graph.nested_functions`."""
        return [function for procedure in self.procedures for function in procedure.functions]
