"""Which variables of a core program are assigned, and which get static slots.

    (define table (read)) (define (get) table)
        =>  %set-global!(@table, t);  procedure get(): %global(@table)

A static slot is a C global that the collector treats as a root. A procedure reads it directly, so
the variable is not free in the procedure, and a top-level procedure needs no closure. The price is
that the value stays alive until the slot is overwritten, and that there is one slot however often
the binding runs. So only an *outermost* variable, which a `let` binds outside every procedure, can
get one, and only in these cases:

- It is a top-level definition, and a procedure refers to it or it is assigned. One that only
  top-level code reads is an ordinary variable, which dies after its last use.
- It is a local variable, and a procedure that is defined at top level and never replaced refers to
  it, so it lives as long as that definition. Since a continuation could run its `let` twice, and
  the two runs must not share the variable, this case needs a program that captures no continuation.

The analysis trusts `Variable.top_level`: see core/redefine.py for why one slot is enough, and
core/promotion.py for the local variables that earlier passes have marked.
"""

from __future__ import annotations

from enum import Enum, auto

from schemeopt.base.plain import plain
from schemeopt.core import ir as core
from schemeopt.primitives.row import Flag


@plain
class Usage:
    assigned: set[core.Variable]
    static: set[core.Variable]


def find_usage(program: core.Expr) -> Usage:
    survey = _Survey()
    survey.visit(program, _Place.TOP_LEVEL)
    static = {
        variable
        for variable in survey.outermost
        if variable.top_level and (variable in survey.in_procedures or variable in survey.assigned)
    }
    if not survey.captures:
        for defined, needed in survey.in_definitions.items():
            if defined not in survey.assigned:
                static |= needed
    return Usage(survey.assigned, static)


def applied_clause(call: core.Call) -> core.Clause | None:
    """The clause that runs, if the operator is a lambda that accepts the operands.

    Such a call is a `let`: it makes no procedure, and its body belongs to the code around it.
    """
    if isinstance(call.operator, core.Lambda):
        for clause in call.operator.clauses:
            if clause.accepts(len(call.operands)):
                return clause
    return None


class _Place(Enum):
    """Where an expression is. The outermost lambda around it decides."""

    TOP_LEVEL = auto()  # in no procedure
    DEFINITION = auto()  # in a procedure that is the value of a top-level definition
    OTHER_PROCEDURE = auto()


class _Survey:
    def __init__(self) -> None:
        self.assigned: set[core.Variable] = set()
        self.outermost: set[core.Variable] = set()
        # The outermost variables that any procedure refers to, and that each DEFINITION refers to.
        self.in_procedures: set[core.Variable] = set()
        self.in_definitions: dict[core.Variable, set[core.Variable]] = {}
        # The entry of the DEFINITION that is being visited.
        self.in_this_definition: set[core.Variable] = set()
        self.captures = False

    def visit(self, expr: core.Expr, place: _Place) -> None:
        """Records the references, assignments and captures in an expression."""
        if isinstance(expr, core.Ref):
            self.refer(expr.variable, place)
        elif isinstance(expr, core.Call):
            self.visit_call(expr, place)
        elif isinstance(expr, core.If):
            self.visit(expr.test, place)
            self.visit(expr.then, place)
            self.visit(expr.otherwise, place)
        elif isinstance(expr, core.Seq):
            self.visit(expr.first, place)
            self.visit(expr.second, place)
        elif isinstance(expr, core.Lambda):
            inside = _Place.OTHER_PROCEDURE if place is _Place.TOP_LEVEL else place
            for clause in expr.clauses:
                self.visit(clause.body, inside)
        elif isinstance(expr, core.Letrec):
            for variable, value in expr.bindings:
                self.visit_binding(variable, value, place)
            self.visit(expr.body, place)
        elif isinstance(expr, core.Set):
            self.assigned.add(expr.variable)
            self.refer(expr.variable, place)
            self.visit(expr.value, place)
        elif isinstance(expr, core.PrimRef) and expr.primitive.has(Flag.CAPTURES):
            self.captures = True

    def visit_call(self, call: core.Call, place: _Place) -> None:
        clause = applied_clause(call)
        if clause is None:
            self.visit(call.operator, place)
            for operand in call.operands:
                self.visit(operand, place)
            return
        for param, operand in zip(clause.params, call.operands, strict=False):
            self.visit_binding(param, operand, place)
        for operand in call.operands[len(clause.params) :]:
            self.visit(operand, place)
        if place is _Place.TOP_LEVEL:
            self.outermost.update(clause.params)
        self.visit(clause.body, place)

    def visit_binding(self, variable: core.Variable, value: core.Expr, place: _Place) -> None:
        if variable.top_level and isinstance(value, core.Lambda) and place is _Place.TOP_LEVEL:
            place = _Place.DEFINITION
            self.in_this_definition = self.in_definitions[variable] = set()
        self.visit(value, place)

    def refer(self, variable: core.Variable, place: _Place) -> None:
        if variable in self.outermost and place is not _Place.TOP_LEVEL:
            self.in_procedures.add(variable)
            if place is _Place.DEFINITION:
                self.in_this_definition.add(variable)
