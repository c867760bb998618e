"""K-normal form, after MinCaml (Sumii) and Ficus (Pisarevsky).

    block = step* end
    step  = Op | Check | Let | Fix
    end   = Return | Call | If | Abort
    atom  = Var | Const | Global

Operands are atoms, no variable is assigned, and an Op relies on the Checks before it. Each
variable is bound once and compares by identity. Passes rewrite the program in place.
"""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field
from typing import TypeAlias, final

from schemeopt.base.source import Position, Site
from schemeopt.core.ir import Const as Const
from schemeopt.primitives.row import Primitive
from schemeopt.primitives.types import ANY, Type

# The site of an operation that the compiler adds and that cannot fail.
NOWHERE = Site(Position("", 0, 0, library=True))


@final
@dataclass(slots=True, eq=False)
class Var:
    """`type` holds every value the variable can have, and gives its representation: a tagged
    word, unless it is DOUBLE. `hint` is a guess at the usual values, and promises nothing."""

    name: str
    type: Type = ANY
    hint: Type = ANY
    # Orders sets of variables, so that the same source always gives the same C.
    serial: int = field(default_factory=itertools.count().__next__)


@final
@dataclass(slots=True, eq=False)
class Global:
    """A static root slot. It appears only as the first operand of %global and %set-global!."""

    name: str


@final
@dataclass(slots=True, eq=False)
class Label:
    """An escaping procedure's code, and as a value its static closure."""

    name: str


Atom: TypeAlias = Var | Const | Global | Label


@final
@dataclass(slots=True, eq=False)
class Op:
    """A primitive's C function, or its open-coded form. Without `target` the result is unused."""

    target: Var | None
    primitive: Primitive
    args: tuple[Atom, ...]
    site: Site


@final
@dataclass(slots=True, eq=False)
class Check:
    """Unless the predicate holds, `operation` fails with `cause` and the first `shown` operands."""

    predicate: Primitive
    args: tuple[Atom, ...]
    site: Site
    operation: str
    cause: str
    shown: int = 1


@final
@dataclass(slots=True, eq=False)
class Let:
    target: Var | None
    value: Call | If


@final
@dataclass(slots=True, eq=False)
class Fix:
    """Procedures that may refer to each other."""

    procedures: list[Procedure]


@final
@dataclass(slots=True, eq=False)
class Return:
    value: Atom


@final
@dataclass(slots=True, eq=False)
class Call:
    """With a Clause as `callee` the call is known: `args` match its parameters, the rest list
    included. Then `operator` is the procedure's own variable, or another that is sure to hold it.
    With a Primitive (a CONTROL row) there is no operator."""

    operator: Atom | None
    args: tuple[Atom, ...]
    site: Site
    callee: Clause | Primitive | None = None


@final
@dataclass(slots=True, eq=False)
class If:
    """The variables that `test` binds are its own; what it returns matters only as #f or not."""

    test: Block
    then: Block
    otherwise: Block


@final
@dataclass(slots=True, eq=False)
class Abort:
    """An operation that never returns."""

    op: Op


Step: TypeAlias = Op | Check | Let | Fix
End: TypeAlias = Return | Call | If | Abort


@final
@dataclass(slots=True, eq=False)
class Block:
    steps: list[Step]
    end: End


@final
@dataclass(slots=True, eq=False, repr=False)
class Clause:
    """With `rest`, the last parameter is the list of further arguments."""

    params: list[Var]
    rest: bool
    body: Block
    result: Type = ANY
    result_hint: Type = ANY


@final
@dataclass(slots=True, eq=False)
class Procedure:
    variable: Var
    clauses: list[Clause]
    name: str
    position: Position
    # Not a procedure to the user, but a loop or a `let`: see core.ir.Lambda.
    inner: bool = False


@final
@dataclass(slots=True, eq=False)
class Program:
    body: Block
    position: Position
