"""What cp0 carries as it walks: contexts, operands, variables' usage, and scopes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple, TypeAlias

from schemeopt.base.options import Options
from schemeopt.base.source import Site
from schemeopt.core.cp0.effects import Effects
from schemeopt.core.cp0.journal import Journal
from schemeopt.core.cp0.meters import Attempt, Meter, Obstacle
from schemeopt.core.ir import Clause, Expr, Lambda, Variable

# A site keeps this many inlined frames of its own, so that moving it costs constant time.
_MAX_FRAMES = 12


class Use(Enum):
    """What the surrounding code wants of an expression that it does not call."""

    VALUE = auto()
    TEST = auto()
    EFFECT = auto()


VALUE, TEST, EFFECT = Use.VALUE, Use.TEST, Use.EFFECT


@dataclass(slots=True, eq=False)
class Application:
    """The context of an operator.

    An operator that absorbs the call returns code for all of it, and says here which operands
    that code contains. The others remain only for their effects.
    """

    operands: Sequence[Operand]
    outer: Context
    site: Site
    used: Sequence[Operand] | None = None
    unused: Sequence[Operand] = ()

    def absorb(self, used: Sequence[Operand], unused: Sequence[Operand]) -> None:
        self.used = used
        self.unused = unused


Context: TypeAlias = Use | Application


class Lifted(NamedTuple):
    """Bindings taken off the front of an operand's value, to be placed around its user."""

    bindings: Sequence[tuple[Variable, Expr]]
    ordered: bool


@dataclass(slots=True, eq=False)
class Operand:
    """An argument or initializer. It is simplified at most once, when first needed."""

    expr: Expr
    scope: Scope
    value: Expr | None = None
    # The variable that is bound to it, if any.
    variable: Variable | None = None
    score: int = 0
    lifted: Lifted | None = None
    # Its visit has begun but not ended, so a reference to it is a recursive one.
    being_visited: bool = False
    is_recursive: bool = False
    # How many copies of its body are being inlined now.
    inlining_depth: int = 0
    # Set if its body was moved to its only call.
    moved_score: int | None = None


@dataclass(slots=True, eq=False)
class Usage:
    """A variable's flags. `was_...` describe cp0's input; the others build up with its output."""

    variable: Variable
    was_referenced: bool = False
    was_multiply_referenced: bool = False
    was_assigned: bool = False
    referenced: bool = False
    multiply_referenced: bool = False
    assigned: bool = False
    operand: Operand | None = None
    # An attempt that fails if its copy of a recursive procedure still mentions the procedure.
    forbidden_by: Attempt | None = None


class Failure(NamedTuple):
    obstacle: Obstacle
    # The indexes of the operands that the attempt looked at.
    visited: tuple[int, ...]


Rule: TypeAlias = Callable[[Any, Context, "Scope"], Expr]


@dataclass(slots=True, eq=False)
class Round:
    """One run of cp0 over a program."""

    options: Options
    # Has the library been linked in? See `optimize_linked`.
    linked: bool
    # How to simplify each class of node.
    rules: Mapping[type, Rule]
    usages: dict[Variable, Usage]
    effects: Effects
    journal: Journal | None
    failures: dict[tuple[Clause, Context], Failure] = field(default_factory=dict)
    # How many lambdas are being moved into attempts that may yet fail, and every lambda that has
    # been simplified at that risk.
    speculation_depth: int = 0
    at_risk: set[Lambda] = field(default_factory=set)

    def temporary(self, name: str, *, shared: bool = False, assigned: bool = False) -> Variable:
        """A variable for code that cp0 writes. It is referenced once, or if `shared` more often."""
        variable = Variable(name)
        flags = (True, shared, assigned)
        self.usages[variable] = Usage(variable, *flags, *flags)
        return variable


@dataclass(slots=True, eq=False)
class Scope:
    """Where an expression is simplified, and who pays for it."""

    round: Round
    # From the input's variables to the output's. Each variable is bound once, so one table serves
    # a whole walk. When the input is a procedure being inlined, its free variables are absent.
    renamed: dict[Variable, Usage]
    scorer: Meter
    watchdog: Meter
    attempt: Attempt | None = None
    # The call whose place this code is taking.
    caller: Site | None = None

    def simplify(self, expr: Expr, context: Context) -> Expr:
        self.watchdog.spend(1)
        return self.round.rules[type(expr)](expr, context, self)

    def scored_by(self, scorer: Meter) -> Scope:
        return Scope(self.round, self.renamed, scorer, self.watchdog, self.attempt, self.caller)

    def called_from(self, caller: Site | None) -> Scope:
        return Scope(self.round, self.renamed, self.scorer, self.watchdog, self.attempt, caller)

    def for_output(self) -> Scope:
        """A scope in which to simplify, once more, code that cp0 itself has produced."""
        return Scope(self.round, {}, self.scorer, self.watchdog, self.attempt)

    def bind(self, variable: Variable, operand: Operand | None = None) -> Usage:
        usages = self.round.usages
        old = usages[variable]
        copy = Variable(variable.name, variable.top_level)
        new = Usage(copy, old.referenced, old.multiply_referenced, old.assigned)
        if operand:
            new.operand = operand
            operand.variable = copy
        self.renamed[variable] = usages[copy] = new
        return new

    def place(self, site: Site) -> Site:
        return site if self.caller is None else _append_caller(site, self.caller, _MAX_FRAMES)

    def ready_operand(self, value: Expr) -> Operand:
        """An operand for code that is already simplified."""
        return Operand(value, self, value)


def _append_caller(site: Site, caller: Site, frames: int) -> Site:
    if site.caller is not None and frames > 1:
        caller = _append_caller(site.caller, caller, frames - 1)
    return Site(site.position, site.procedure, caller)
