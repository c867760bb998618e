"""What cp0 carries as it walks: contexts, operands, variables' usage, and scopes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field
from enum import Enum, auto
from typing import Any, NamedTuple, TypeAlias

from schemeopt.base.options import Options
from schemeopt.base.plain import plain
from schemeopt.base.source import Position, Site
from schemeopt.core.cp0.effects import Effects
from schemeopt.core.cp0.journal import Journal
from schemeopt.core.cp0.meters import Attempt, Meter, Obstacle
from schemeopt.core.ir import Call, Clause, Expr, Lambda, Variable


class Use(Enum):
    """What the surrounding code wants of an expression that it does not call.

    Code that is simplified for TEST keeps its effects and its truth, but any true value may become
    any other. Code that is simplified for EFFECT keeps only its effects.
    """

    VALUE = auto()
    TEST = auto()
    EFFECT = auto()


VALUE, TEST, EFFECT = Use.VALUE, Use.TEST, Use.EFFECT


@plain
class Application:
    """The context of an operator: it will be applied to these operands.

    Simplifying the operator has one of two outcomes, which `simplify_call` tells apart by `used`.
    Either the result is only the operator, and the call is built around it. Or the operator has
    *absorbed* the call, by inlining or folding, and the result stands for the whole call. That
    result contains the values of the `used` operands. The `unused` ones are then evaluated before
    it, only for their effects.
    """

    operands: Sequence[Operand]
    # The context of the whole call.
    outer: Context
    site: Site
    # Is it one of the round's `runs_once`?
    runs_once: bool = False
    # None until the call is absorbed.
    used: Sequence[Operand] | None = None
    unused: Sequence[Operand] = ()

    def absorb(self, used: Sequence[Operand], unused: Sequence[Operand]) -> None:
        self.used = used
        self.unused = unused


Context: TypeAlias = Use | Application


class Lifted(NamedTuple):
    """Bindings taken off the front of an operand's value, to be placed around the whole call."""

    bindings: Sequence[tuple[Variable, Expr]]
    ordered: bool


@plain
class Operand:
    """An argument or an initializer, with the scope in which to simplify it when it is needed.

    To *visit* an operand is to simplify it and cache the `value`. That happens at most once, which
    keeps nested calls from costing exponential time. The value may be put in the output at most
    once, so that its effects happen once and its variables are bound once.
    """

    expr: Expr
    scope: Scope
    value: Expr | None = None
    # The output variable that is bound to it, if any.
    variable: Variable | None = None
    # The size of `value`. It is charged to the code that keeps the value.
    score: int = 0
    lifted: Lifted | None = None
    # Its visit has begun but not ended, so a reference to it is a recursive one.
    being_visited: bool = False
    # Its visit met such a reference.
    is_recursive: bool = False
    # For a lambda: how many copies of its body are being inlined now, one inside another.
    inlining_depth: int = 0
    # For a lambda whose body was moved to its only call: the size of that code. It is charged
    # where the lambda was bound, since moving code does not make the program grow.
    moved_score: int | None = None


@plain
class Usage:
    """What cp0 knows about one variable.

    `referenced`, `multiply_referenced` and `assigned` describe the variable's own occurrences. For
    a variable of the output they build up as code is produced, so they are complete only when its
    whole scope has been simplified. Decisions before then use the `was_` flags, which are those of
    the variable that this one renames.

    A flag may be set without need, as when the code that set it is discarded. That only costs an
    optimization. A flag that is wrongly clear can lose a binding or an assignment.
    """

    variable: Variable
    was_referenced: bool = False
    was_multiply_referenced: bool = False
    was_assigned: bool = False
    referenced: bool = False
    multiply_referenced: bool = False
    assigned: bool = False
    # What the variable is bound to, while its scope is being simplified. None if that is unknown.
    operand: Operand | None = None
    # An attempt that fails if its copy of a recursive procedure still mentions the procedure.
    forbidden_by: Attempt | None = None


class Failure(NamedTuple):
    """An entry in the memo that failures.py keeps."""

    obstacle: Obstacle
    # The indexes of the operands that the attempt looked at.
    visited: tuple[int, ...]


Rule: TypeAlias = Callable[[Any, Context, "Scope"], Expr]


@plain
class Round:
    """One run of cp0 over a program."""

    options: Options
    # Has the library been linked in? See `optimize_linked`.
    linked: bool
    # How to simplify each class of node. The rules are passed in because their modules import
    # this one.
    rules: Mapping[type, Rule]
    # For every variable of the input and of the output.
    usages: dict[Variable, Usage]
    effects: Effects
    # None unless remarks are wanted.
    journal: Journal | None
    # The calls of the input that are not worth any growth: see core/once.py.
    runs_once: set[Call]
    # In a large program, the build's memo of failures, which lasts from round to round.
    refused: dict[tuple[Site, Position], Obstacle] | None
    failures: dict[tuple[Clause, Context], Failure] = field(default_factory=dict)
    # The size of the copies that inlining has added.
    growth: int = 0
    # How many speculative moves are in progress: see `_may_speculate` in inlining.py.
    speculation_depth: int = 0
    # The lambdas that a speculative move has taken, or has met on its way.
    at_risk: set[Lambda] = field(default_factory=set)

    def temporary(self, name: str, *, shared: bool = False, assigned: bool = False) -> Variable:
        """A variable for code that cp0 writes. It is referenced once, or if `shared` more often.

        Both sets of flags are filled in, so the code can be output as it is or be simplified.
        """
        variable = Variable(name)
        usage = self.usages[variable] = Usage(variable)
        usage.was_referenced = usage.referenced = True
        usage.was_multiply_referenced = usage.multiply_referenced = shared
        usage.was_assigned = usage.assigned = assigned
        return variable


@plain
class Scope:
    """The environment in which an expression is simplified, and the meters that it charges."""

    round: Round
    # From the input's variables to the output's. Each variable is bound once, so one table serves
    # a whole walk. Inlining walks a lambda of the output again, with a new table. The lambda's free
    # variables are absent from that table, and stand for themselves.
    renamed: dict[Variable, Usage]
    scorer: Meter
    watchdog: Meter
    # The innermost attempt that this code is part of.
    attempt: Attempt | None = None
    # The inlined call whose place this code is taking.
    caller: Site | None = None

    def simplify(self, expr: Expr, context: Context) -> Expr:
        # This is `spend`, written out for speed.
        watchdog = self.watchdog
        watchdog.spent += 1
        if watchdog.spent > watchdog.limit:
            watchdog.spend(0)
        return self.round.rules[type(expr)](expr, context, self)

    def scored_by(self, scorer: Meter) -> Scope:
        return Scope(self.round, self.renamed, scorer, self.watchdog, self.attempt, self.caller)

    def called_from(self, caller: Site | None) -> Scope:
        return Scope(self.round, self.renamed, self.scorer, self.watchdog, self.attempt, caller)

    def for_output(self) -> Scope:
        """A scope in which to simplify, once more, code that cp0 itself has produced."""
        return Scope(self.round, {}, self.scorer, self.watchdog, self.attempt)

    def bind(self, variable: Variable, operand: Operand | None = None) -> Usage:
        """Rename `variable` to a fresh one, which has no uses yet and is bound to `operand`."""
        usages = self.round.usages
        old = usages[variable]
        copy = Variable(variable.name, variable.top_level)
        new = Usage(
            copy,
            was_referenced=old.referenced,
            was_multiply_referenced=old.multiply_referenced,
            was_assigned=old.assigned,
        )
        if operand:
            new.operand = operand
            operand.variable = copy
        self.renamed[variable] = usages[copy] = new
        return new

    def place(self, site: Site) -> Site:
        """The site as it appears in the output: inside the call that is being inlined, if any."""
        return site if self.caller is None else site.inlined_at(self.caller)

    def ready_operand(self, value: Expr) -> Operand:
        """An operand for code that is already simplified."""
        return Operand(value, self, value)
