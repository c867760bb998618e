"""What every rewrite of the specializer first needs to know about a program."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from schemeopt.core.forms import subexpressions
from schemeopt.core.ir import Call, Clause, Const, Expr, Lambda, Letrec, PrimRef, Ref, Set, Variable
from schemeopt.primitives.row import Flag


class Callee(NamedTuple):
    """A known procedure, and the clause of it that a call runs."""

    variable: Variable
    clause: Clause


class Census:
    """A program's known procedures with their calls, and how each variable is used."""

    def __init__(self, program: Expr) -> None:
        """One walk is enough, since it meets a `letrec` before any call of its procedures."""
        self.procedures: dict[Variable, Lambda] = {}
        self.assigned: set[Variable] = set()
        self.references: Counter[Variable] = Counter()
        # Does the program capture continuations? Only then can an expression return twice.
        self.captures = False
        self.calls: dict[Variable, list[Call]] = {}
        for node in subexpressions(program):
            if type(node) is Ref:
                self.references[node.variable] += 1
            elif type(node) is Call:
                if type(node.operator) is Ref and node.operator.variable in self.procedures:
                    self.calls[node.operator.variable].append(node)
            elif type(node) is PrimRef:
                self.captures |= node.primitive.has(Flag.CAPTURES)
            elif type(node) is Set:
                self.assigned.add(node.variable)
            elif type(node) is Letrec:
                for variable, value in node.bindings:
                    assert type(value) is Lambda
                    self.procedures[variable] = value
                    self.calls[variable] = []

    def callee(self, call: Call) -> Callee | None:
        """None unless the operator is a known procedure that accepts the operands."""
        if type(call.operator) is Ref and call.operator.variable in self.procedures:
            variable = call.operator.variable
            for clause in self.procedures[variable].clauses:
                if clause.accepts(len(call.operands)):
                    return Callee(variable, clause)
        return None

    def private_clauses(self) -> dict[Variable, Clause]:
        """The one clause of each private procedure.

        A procedure is private if it has one clause, of fixed arity, and every reference to it is a
        call with that many operands. A rewrite sees all those calls, so it may change the
        parameters and the result.
        """
        private = {}
        for variable, procedure in self.procedures.items():
            calls = self.calls[variable]
            if len(procedure.clauses) == 1 and len(calls) == self.references[variable]:
                [clause] = procedure.clauses
                if clause.rest is None and all(clause.accepts(len(c.operands)) for c in calls):
                    private[variable] = clause
        return private

    def is_atom(self, expr: Expr) -> bool:
        """Is it a constant or an unassigned variable? Then it can be evaluated at any time."""
        return type(expr) is Const or (type(expr) is Ref and expr.variable not in self.assigned)
