"""The core tree: what the expander makes and cp0 rewrites.

    expr   = Const | Ref | PrimRef | Set | If | Seq | Lambda | Call | Letrec
    clause = (params [. rest]) expr

As in Chez Scheme, `let` is a call of a one-clause lambda. A whole program is one closed
expression. Each variable is bound once and compares by identity, so code can move without
renaming. A pass builds new expressions instead of changing old ones.
"""

from __future__ import annotations

from typing import TypeAlias, final

from schemeopt.base.datum import Datum
from schemeopt.base.plain import plain
from schemeopt.base.source import Position, Site
from schemeopt.primitives.row import Primitive


@final
@plain
class Variable:
    """The name is only for printing: two variables may have the same one.

    `top_level` marks a definition of the program or of a library. The back end may keep such a
    variable in a static slot, which no closure has to capture. Renaming keeps the mark.
    """

    name: str
    top_level: bool = False


@final
@plain
class Const:
    value: Datum


@final
@plain
class Ref:
    """`site` is where to report reading a `letrec` variable too early."""

    variable: Variable
    site: Site | None = None


@final
@plain
class PrimRef:
    """A primitive as a value or an operator. A program cannot assign to it."""

    primitive: Primitive


@final
@plain
class Set:
    variable: Variable
    value: Expr
    site: Site | None = None


@final
@plain
class If:
    """(if test then otherwise); only #f selects `otherwise`."""

    test: Expr
    then: Expr
    otherwise: Expr


@final
@plain
class Seq:
    """(begin first second)"""

    first: Expr
    second: Expr


@final
@plain
class Clause:
    params: tuple[Variable, ...]
    rest: Variable | None
    body: Expr

    def accepts(self, count: int) -> bool:
        return count == len(self.params) or (self.rest is not None and count > len(self.params))


@final
@plain
class Lambda:
    """A `case-lambda`; the first clause that accepts the arguments runs.

    `name` is "" if anonymous. `inner` marks a lambda that the user did not write as a procedure
    (`let`, named `let`, `do`). A backtrace shows its code as part of the procedure around it.
    """

    clauses: tuple[Clause, ...]
    name: str
    position: Position
    inner: bool = False


@final
@plain
class Call:
    """The operator and the operands may be evaluated in any order."""

    operator: Expr
    operands: tuple[Expr, ...]
    site: Site


@final
@plain
class Letrec:
    """`letrec*` if `ordered`. Once split, it binds only lambdas, to unassigned variables."""

    bindings: tuple[tuple[Variable, Expr], ...]
    body: Expr
    ordered: bool = False


Expr: TypeAlias = Const | Ref | PrimRef | Set | If | Seq | Lambda | Call | Letrec
# One binding of a `letrec`, or of a body or library that will become one.
Definition: TypeAlias = tuple[Variable, Expr]
