"""One running copy of the module (schemeopt internal interpreter), and its global variables.

The compiler gets the module as any Python program would, from `schemeopt.load`. So it is compiled
on first use, and comes from the cache after that.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import schemeopt
from schemeopt.base.files import RUNTIME
from schemeopt.core.forms import VOID
from schemeopt.core.ir import Definition, Expr, Variable
from schemeopt.interpreter.translate import Global, Translation, Unit

SOURCE = RUNTIME / "lib/schemeopt/internal/interpreter.sld"
# How long one call of a transformer may take.
MACRO_SECONDS = 10


class Machine:
    def __init__(self, heap_limit: int | None = None) -> None:
        self.module: Any = schemeopt.load(SOURCE, heap_limit=heap_limit)
        self._seconds: float = 0
        self._numbers: dict[Global, int] = {}

    def has(self, variable: Variable) -> bool:
        return variable in self._numbers

    def unit(self, definitions: Sequence[Definition], result: Expr = VOID) -> Unit:
        """Code for the module to run. The next unit may use its variables, so it must be run."""
        # A copy, so that an interrupted translation leaves no trace.
        numbers = dict(self._numbers)
        unit = Translation(numbers).unit(definitions, result)
        self._numbers = numbers
        return unit

    def define_for_macros(self, definitions: Sequence[Definition]) -> None:
        with self._limited():
            self.module.run_aside(self.unit(definitions))

    def transformer_kind(self, variable: Variable) -> str | None:
        kind = self.module.transformer_kind(self._numbers[variable])
        return kind.name if kind else None

    def transform(self, variable: Variable, syntax: Any, hooks: Sequence[object]) -> Any:
        with self._limited():
            return self.module.transform(self._numbers[variable], syntax, *hooks)

    @contextmanager
    def _limited(self) -> Iterator[None]:
        """A transformer's hooks may call another transformer, so these may nest."""
        set_timeout, former = self.module.__exports__.runtime.set_timeout, self._seconds
        self._seconds = MACRO_SECONDS
        set_timeout(MACRO_SECONDS)
        try:
            yield
        finally:
            self._seconds = former
            set_timeout(former)

    @staticmethod
    def describe(error: schemeopt.SchemeError) -> tuple[str, list[str]]:
        """The cause of an error, without its place, and the lines of its backtrace."""
        first, *_ = str(error).split("\n")
        cause = first.removeprefix(f"{error.position}: ").removeprefix("error: ")
        return cause, [str(frame) for frame in error.backtrace if frame.procedure]
