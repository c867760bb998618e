"""The limit that stops a macro which would expand for ever.

Each use in the source has a budget of its own, so the limit does not depend on the program's size.
It pays for the use's steps, and for expanding what they make: the forms that they introduce, which
have the use's position, and further copies of the user's own forms. Without the latter, this would
run for minutes on a long body:

    (define-syntax while (syntax-rules () ((_ test x ...) (when test x ... (while test x ...)))))
"""

from __future__ import annotations

from dataclasses import dataclass

from schemeopt.base.source import CompileError, Position
from schemeopt.front.reader.syntax import Form

MAX_MACRO_STEPS = 100_000

# Work is counted in items copied, so that the limit bounds both time and memory.
PART_WORK = 10
_EXPANDED_ITEM_WORK = 40
_STEP_WORK = 200
_MAX_WORK = MAX_MACRO_STEPS * _STEP_WORK

# A form in a body is looked at once when definitions are sought, and again when it is expanded.
_VISITS_OF_ONE_COPY = 2


@dataclass(slots=True, eq=False)
class Budget:
    macro: str
    position: Position
    work: int = 0

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > _MAX_WORK:
            cause = f"the macro `{self.macro}` keeps expanding, and seems never to stop"
            raise CompileError(self.position, cause)


class Budgets:
    def __init__(self) -> None:
        self._by_position: dict[Position, Budget] = {}
        self._visits: dict[Form, int] = {}
        # It paid for the latest form that a macro introduced, so it made any copies that follow.
        self._latest: Budget | None = None

    def charge_form(self, form: Form) -> None:
        """For a form that is not a macro's use."""
        if self._latest is not None and (budget := self._payer(form)):
            budget.spend(_EXPANDED_ITEM_WORK * len(form.items))

    def charge_step(self, form: Form, macro: str) -> Budget:
        budget = self._payer(form) or Budget(macro, form.position)
        self._latest = self._by_position[form.position] = budget
        if form.position == budget.position:
            budget.macro = macro
        budget.spend(_STEP_WORK)
        return budget

    def _payer(self, form: Form) -> Budget | None:
        visits = self._visits[form] = self._visits.get(form, 0) + 1
        if visits > _VISITS_OF_ONE_COPY:
            return self._latest
        budget = self._by_position.get(form.position)
        self._latest = budget or self._latest
        return budget
