"""What a round of cp0 did and declined to do, turned into remarks for `explain`.

Remarks wait until the round has ended. An inlining or a fold is reported only if no attempt around
it was abandoned, and a refusal only if its call is still in the output. Nothing here affects the
code that cp0 produces.
"""

from __future__ import annotations

from schemeopt.base.datum import UNSPECIFIED
from schemeopt.base.notation import write_datum
from schemeopt.base.options import Options
from schemeopt.base.remarks import Bearing, Remark, Remarks
from schemeopt.base.source import Site
from schemeopt.core.cp0.meters import Attempt, Obstacle
from schemeopt.core.cp0.results import constant_of
from schemeopt.core.forms import let_clause, subexpressions
from schemeopt.core.ir import (
    Call,
    Clause,
    Const,
    Expr,
    If,
    Lambda,
    Letrec,
    PrimRef,
    Ref,
    Set,
    Variable,
)
from schemeopt.primitives.row import Primitive

_NOT_INLINED = "not-inlined"
_MAX_CONSTANT_LENGTH = 40
# Recursion is no obstacle that a user can remove, and an unknown callee has a remark of its own.
_REMOVABLE = (Obstacle.TOO_BIG, Obstacle.TOO_MUCH_EFFORT, Obstacle.ASSIGNED)


class Journal:
    def __init__(self, options: Options) -> None:
        self._options = options
        # Each inlining and fold, with the innermost attempt that it was part of.
        self._done: list[tuple[Remark, Attempt | None]] = []
        # The latest reason for leaving each call alone, and the clause that was tried, if any.
        self._refusals: dict[Site, tuple[Obstacle, Clause | None]] = {}

    def inlined(
        self,
        site: Site,
        callee: Lambda,
        name: str,
        result: Expr,
        attempt: Attempt | None,
        moved: bool,
    ) -> None:
        """Note an inlined call. `moved` says that it was the only use of the procedure."""
        text = f"inlined {_shown(callee.name or name)}"
        if moved and not callee.position.library:
            text += " at its only call"
        if type(result) is Const and (value := _constant_text(result)):
            text += f", giving {value}"
        self._note(site, "inlined", text, attempt)

    def folded(
        self, site: Site, row: Primitive, result: Expr, how: str, attempt: Attempt | None
    ) -> None:
        """Note a folded call. With no `how` to explain it, only a constant result is worth it."""
        if row.name.startswith("%"):
            # The user did not write this call, but perhaps that of the procedure around it.
            if how:
                self._note(site.caller or site, "folded", how, attempt)
        elif how:
            self._note(site, "folded", f"folded {row.name}: {how}", attempt)
        elif value := _constant_text(result):
            self._note(site, "folded", f"folded {row.name} to {value}", attempt)

    def refused(self, site: Site, obstacle: Obstacle, clause: Clause | None = None) -> None:
        if not site.position.library:
            self._refusals[site] = (obstacle, clause)

    def _note(self, site: Site, kind: str, text: str, attempt: Attempt | None) -> None:
        if not site.position.library:
            self._done.append((Remark(site.position, kind, text + _copy_text(site)), attempt))

    def report(self, output: Expr, remarks: Remarks) -> None:
        """Add the remarks on what was done, and one for each remaining call but a loop's."""
        # Only the latest round knows which calls remain.
        remarks.retract(_NOT_INLINED)
        for remark, attempt in self._done:
            if not _was_discarded(attempt):
                remarks.add(*remark)
        loops = _loops(output)
        for node in subexpressions(output):
            if type(node) is Call and type(node.operator) is not PrimRef and not let_clause(node):
                callee = _callee(node)
                if not (type(callee) is Ref and callee.variable in loops):
                    remarks.add(*self._refusal(node))

    def _refusal(self, call: Call) -> Remark:
        """Why the call remains. One with no recorded refusal has an unknown operator."""
        obstacle, clause = self._refusals.get(call.site, (Obstacle.UNKNOWN, None))
        if type(call.operator) is Lambda:
            obstacle = Obstacle.ARGUMENT_COUNT
        callee = _callee(call)
        name = _shown(callee.variable.name) if type(callee) is Ref else "this call"
        text = f"did not inline {name}: {self._reason(obstacle, clause, len(call.operands))}"
        bearing = Bearing.REMOVABLE if obstacle in _REMOVABLE else Bearing.NONE
        return Remark(call.site.position, _NOT_INLINED, text, bearing)

    def _reason(self, obstacle: Obstacle, clause: Clause | None, count: int) -> str:
        if obstacle is Obstacle.ARGUMENT_COUNT:
            return f"it does not take {count} argument{'' if count == 1 else 's'}"
        if obstacle is Obstacle.TOO_BIG and clause:
            limit = self._options.score_limit + count
            # The attempt stopped at the limit, so the size is an estimate from the whole body.
            size = max(_size(clause.body), limit + 1)
            return f"too big by {size - limit} (size {size}, limit {limit})"
        if obstacle is Obstacle.TOO_MUCH_EFFORT:
            return f"too much effort (over {self._options.effort_limit} steps)"
        if obstacle is Obstacle.RECURSIVE:
            return "it is recursive"
        if obstacle is Obstacle.NO_ROOM:
            return "the program has grown enough"
        if obstacle is Obstacle.RUNS_ONCE:
            return "the call runs once"
        if obstacle is Obstacle.ASSIGNED:
            return "the variable is assigned"
        return "the procedure is unknown to cp0"


def _callee(call: Call) -> Expr:
    callee = call.operator
    while type(callee) is Letrec:
        callee = callee.body
    return callee


def _loops(program: Expr) -> set[Variable]:
    """The variables of named `let`s and of `do`s. No one expects their calls to be inlined."""
    return {
        variable
        for node in subexpressions(program)
        if type(node) is Letrec
        for variable, value in node.bindings
        if type(value) is Lambda and value.inner
    }


def _was_discarded(attempt: Attempt | None) -> bool:
    """Was this attempt abandoned, or any attempt around it?"""
    while attempt and not attempt.abandoned:
        attempt = attempt.outer
    return attempt is not None


def _shown(name: str) -> str:
    """The libraries define the primitive `map` as `$map`, which the user never wrote."""
    return name.removeprefix("$")


def _copy_text(site: Site) -> str:
    """Names the user's call that this copy of the code replaced, if there is one."""
    caller = site.caller
    while caller and caller.position.library:
        caller = caller.caller
    if caller is None or caller.position[:2] == site.position[:2]:
        return ""
    where = caller.position
    place = (
        f"line {where.line}" if where.file == site.position.file else f"{where.file}:{where.line}"
    )
    return f" (for the call at {place})"


def _constant_text(expr: Expr) -> str:
    value = constant_of(expr)
    if value is None or value is UNSPECIFIED:
        return ""
    text = write_datum(value)
    return text if len(text) <= _MAX_CONSTANT_LENGTH else text[:_MAX_CONSTANT_LENGTH] + "..."


def _size(body: Expr) -> int:
    """What a scorer would count for an unchanged copy."""
    nodes = list(subexpressions(body))
    lets = sum([let_clause(node) is not None for node in nodes])
    return sum([isinstance(node, Ref | PrimRef | Set | If | Lambda) for node in nodes]) - lets
