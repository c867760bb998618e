"""K-normal form, after MinCaml (Sumii) and Ficus (Pisarevsky).

    program   = block
    block     = step* end
    step      = Op | Check | Let | Fix
    end       = Return | Call | If | Abort
    Let       = [target =] Call | [target =] If
    If        = if block then block else block
    Fix       = procedure*
    procedure = variable clause*
    clause    = (param*) block
    atom      = Var | Const | Global | Label

A block runs its steps in order, and its end gives its value. That value goes to whatever holds the
block: the Let around its If, the choice between an If's branches, or the caller of a clause.

Invariants:
- Every operand is an atom, so the order of evaluation is the order of the steps.
- Each variable is bound once, is never assigned, and compares by identity. An assigned variable
  of the source lives in a box or a static slot.
- A variable's scope is the rest of the block that binds it. That of a procedure includes its Fix.
- An Op trusts the Checks before it, so it must not be moved ahead of them.
- Every value is a tagged word. Raw doubles and Labels appear only in continuation-passing style,
  which shares the atoms, Op and Check.

Passes rewrite the program in place.
"""

from __future__ import annotations

import itertools
from dataclasses import field
from typing import NamedTuple, TypeAlias, final

from schemeopt.base.datum import RecordType
from schemeopt.base.plain import plain, plain_without_repr
from schemeopt.base.source import Position, Site
from schemeopt.core.ir import Const as Const
from schemeopt.primitives.row import Primitive
from schemeopt.primitives.types import ANY, Type

# The site of an operation that the compiler adds and that cannot fail.
NOWHERE = Site(Position("", 0, 0, library=True))


@final
@plain
class Var:
    """`type` is a proof: it includes every value that the variable can have. `hint` is a guess at
    the usual values, and promises nothing.

    The variable holds a tagged word, unless its type is DOUBLE: then it holds a raw C double.
    """

    name: str
    type: Type = ANY
    hint: Type = ANY
    # Also a proof, unless it is empty: the variables of all the procedures that this one can hold.
    procedures: tuple[Var, ...] = ()
    # Orders sets of variables, so that the same source always gives the same C.
    serial: int = field(default_factory=itertools.count().__next__)


@final
@plain
class Global:
    """A static slot: a C global that the collector treats as a root. `usage.py` says who gets one.

    It appears only as the first operand of %global and %set-global!.
    """

    name: str


@final
@plain
class Label:
    """The code of an escaping procedure. As a value, it is that procedure's static closure."""

    name: str


Atom: TypeAlias = Var | Const | Global | Label


@final
@plain
class Op:
    """Applies a primitive, by its C function or by code in line. It calls no Scheme procedure.

    `target` is None if the result is unused.
    """

    target: Var | None
    primitive: Primitive
    args: tuple[Atom, ...]
    site: Site


@final
@plain
class Check:
    """Raises an error unless the predicate holds of `args`.

    The message names `operation` and `cause`, as in "car: not a pair", and shows the first `shown`
    of the arguments.
    """

    predicate: Primitive
    args: tuple[Atom, ...]
    site: Site
    operation: str
    cause: str
    shown: int = 1


@final
@plain
class Let:
    """Runs a Call or an If that is not the end of its block. Without `target`, for its effects."""

    target: Var | None
    value: Call | If


@final
@plain
class Fix:
    """Makes procedures that may refer to each other."""

    procedures: list[Procedure]


@final
@plain
class Return:
    """Gives the block's value. Only in a clause's tail position does it leave the procedure."""

    value: Atom


@final
@plain
class Call:
    """A call of one of three kinds, told apart by `callee`.

    - None: an unknown call. `operator` is a procedure, which checks the number of arguments.
    - A Clause: a known call. `args` match the clause's parameters, with any rest list already
      made. `operator` is the procedure's own variable, or another that is sure to hold it.
    - A Primitive with the flag CONTROL, such as %apply. There is no operator.
    """

    operator: Atom | None
    args: tuple[Atom, ...]
    site: Site
    callee: Clause | Primitive | None = None


@final
@plain
class If:
    """Runs `otherwise` if the value of `test` is #f, and else `then`.

    The test is a whole block, so that `and` and `or` nest in it and later become plain branches.
    The variables that it binds are not in scope in the branches.
    """

    test: Block
    then: Block
    otherwise: Block


@final
@plain
class Abort:
    """An operation that never returns."""

    op: Op


Step: TypeAlias = Op | Check | Let | Fix
End: TypeAlias = Return | Call | If | Abort


@final
@plain
class Block:
    steps: list[Step]
    end: End


@final
@plain_without_repr
class Clause:
    """One case of a procedure. With `rest`, the last parameter lists the further arguments.

    `result` and `result_hint` say of the returned value what `type` and `hint` say of a Var.
    """

    params: list[Var]
    rest: bool
    body: Block
    result: Type = ANY
    result_hint: Type = ANY


@final
@plain
class Procedure:
    """A `case-lambda`: a call runs the first clause that accepts its number of arguments."""

    variable: Var
    clauses: list[Clause]
    name: str
    position: Position
    # Not a procedure to the user, but a loop or a `let`: see core.ir.Lambda.
    inner: bool = False


class Storable(NamedTuple):
    """What holds only flonums. The `types` pass finds this for the `storage` pass."""

    # All the operations that make or look into such vectors.
    vector_operations: list[Op]
    # The indexes of such fields.
    fields: dict[RecordType, frozenset[int]]


@final
@plain
class Program:
    body: Block
    position: Position
    storable: Storable | None = None
