"""What every rewrite of the specializer first needs to know about a program."""

from __future__ import annotations

from collections import Counter

from schemeopt.core.forms import subexpressions
from schemeopt.core.ir import Call, Clause, Const, Expr, Lambda, Letrec, PrimRef, Ref, Set, Variable
from schemeopt.primitives.row import Flag


class Census:
    def __init__(self, program: Expr) -> None:
        self.procedures: dict[Variable, Lambda] = {}
        self.assigned: set[Variable] = set()
        self.references: Counter[Variable] = Counter()
        # Can some expression return twice?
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

    def callee(self, call: Call) -> tuple[Variable, Clause] | None:
        """The procedure that is called and its clause that runs, if they are known."""
        if type(call.operator) is Ref and call.operator.variable in self.procedures:
            variable = call.operator.variable
            for clause in self.procedures[variable].clauses:
                if clause.accepts(len(call.operands)):
                    return variable, clause
        return None

    def private_clauses(self) -> dict[Variable, Clause]:
        """The procedures whose parameters and results may change, as every call is in sight."""
        private = {}
        for variable, procedure in self.procedures.items():
            calls = self.calls[variable]
            if len(procedure.clauses) == 1 and len(calls) == self.references[variable]:
                [clause] = procedure.clauses
                if clause.rest is None and all(clause.accepts(len(c.operands)) for c in calls):
                    private[variable] = clause
        return private

    def is_atom(self, expr: Expr) -> bool:
        """Is its value the same whenever it is evaluated?"""
        return type(expr) is Const or (type(expr) is Ref and expr.variable not in self.assigned)
