"""The limit that stops a macro which would expand for ever.

The rule: each macro use that is written in the source has a budget of its own, and all the work
that follows from that use is charged to it. So the limit does not depend on the program's size.
The work is of three kinds:

- Steps. A step rewrites one use of a macro, and also pays for what it matches and copies.
- Expanding the forms that the steps introduce. These have the position of the original use, which
  is how their budget is found.
- Expanding further copies of the user's own forms. A copy is the same object as its original, so
  it is recognized by being visited again. It is charged to the budget that paid most recently.

Without the third kind, this macro would run for minutes on a long body before it was stopped:

    (define-syntax while (syntax-rules () ((_ test x ...) (when test x ... (while test x ...)))))
"""

from __future__ import annotations

from schemeopt.base.plain import plain
from schemeopt.base.source import Position
from schemeopt.front.expander.faults import Fatal
from schemeopt.front.reader.syntax import Form

MAX_MACRO_STEPS = 100_000

# The unit of work is copying one item of a list, so that the limit bounds both time and memory.
# A part is an element of a pattern or template, which is matched or built on its own.
PART_WORK = 10
_EXPANDED_ITEM_WORK = 40
_STEP_WORK = 200
_MAX_WORK = MAX_MACRO_STEPS * _STEP_WORK

# A form in a body is looked at once when definitions are sought, and again when it is expanded.
_VISITS_OF_ONE_COPY = 2


@plain
class Budget:
    """The work done so far for the use of `macro` at `position`."""

    macro: str
    position: Position
    work: int = 0

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > _MAX_WORK:
            cause = f"the macro `{self.macro}` keeps expanding, and seems never to stop"
            raise Fatal(self.position, cause)


class Budgets:
    """The budgets of one program or library."""

    def __init__(self) -> None:
        self._by_position: dict[Position, Budget] = {}
        self._visits: dict[Form, int] = {}
        # The budget that paid most recently. Its macro is taken to have made any copy that follows.
        self._latest: Budget | None = None

    def charge_form(self, form: Form) -> None:
        """Charge for expanding a form that is not a use of a macro, if a macro produced it."""
        if self._latest is not None and (budget := self._payer(form)):
            budget.spend(_EXPANDED_ITEM_WORK * len(form.items))

    def charge_step(self, form: Form, macro: str) -> Budget:
        """Charge for one step, and give the budget that pays. A use in the source opens one."""
        budget = self._payer(form) or Budget(macro, form.position)
        self._latest = self._by_position[form.position] = budget
        if form.position == budget.position:
            # If one macro expands into another that never stops, blame the latter.
            budget.macro = macro
        budget.spend(_STEP_WORK)
        return budget

    def _payer(self, form: Form) -> Budget | None:
        """Count a visit to `form`, and find its budget. The user's own text has none at first."""
        visits = self._visits[form] = self._visits.get(form, 0) + 1
        if visits > _VISITS_OF_ONE_COPY:
            return self._latest
        budget = self._by_position.get(form.position)
        self._latest = budget or self._latest
        return budget
