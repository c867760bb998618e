"""Parameter lists, as `lambda` and the forms that bind several values write them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from schemeopt.core.ir import Clause, Expr, Variable
from schemeopt.front.expander.faults import expect_distinct, expect_identifier
from schemeopt.front.reader.syntax import Form, Identifier, Syntax


class Formals(NamedTuple):
    """(required ... [. rest])"""

    required: list[Identifier]
    rest: Identifier | None

    @staticmethod
    def parse(syntax: Syntax) -> Formals:
        if type(syntax) is not Form:
            return Formals([], expect_identifier(syntax))
        required = [expect_identifier(item) for item in syntax.items]
        formals = Formals(required, syntax.tail and expect_identifier(syntax.tail))
        expect_distinct(formals.names())
        return formals

    def names(self) -> list[Identifier]:
        return self.required if self.rest is None else [*self.required, self.rest]

    def clause(self, variables: Sequence[Variable], body: Expr) -> Clause:
        """A clause of this shape. `variables` holds one variable for each of `names()`."""
        count = len(self.required)
        return Clause(tuple(variables[:count]), variables[count] if self.rest else None, body)
