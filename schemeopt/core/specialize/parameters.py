"""Which parameters recursion never changes, and what knowing one's value would gain."""

from __future__ import annotations

from collections import defaultdict

from schemeopt.core.forms import children, let_clause
from schemeopt.core.ir import Call, Clause, Expr, If, Lambda, Letrec, PrimRef, Ref, Variable
from schemeopt.core.specialize.census import Census
from schemeopt.primitives.row import Flag

_Edges = dict[Variable, list[Variable]]


class Parameters:
    """Each of the last three sets also holds whatever is passed on to one of its static members."""

    def __init__(self, program: Expr, census: Census) -> None:
        # Of clauses that are called from within their own `letrec`.
        self.recursive: set[Variable] = set()
        # Some such call passes a new value. Every other parameter is static.
        self.varying: set[Variable] = set(census.assigned)
        self.called: set[Variable] = set()
        self.called_repeatedly: set[Variable] = set()
        # Tested, or given to a primitive that cp0 can fold, in a loop.
        self.examined_repeatedly: set[Variable] = set()

        self._census = census
        self._examined: set[Variable] = set()
        self._owners: dict[Variable, Clause] = {}
        # The procedures whose `letrec` bindings we are in, and where each parameter's is.
        self._open: dict[Variable, Letrec] = {}
        self._groups: dict[Variable, Letrec] = {}
        self._enclosing: dict[Variable, Clause] = {}
        self._copied_to: _Edges = defaultdict(list)
        self._passed_from: _Edges = defaultdict(list)
        self._visit(program, None)

        _spread(self.varying, self._copied_to)
        self.called_repeatedly |= self.called & self.recursive
        self.examined_repeatedly |= self._examined & self.recursive
        static = {to: each for to, each in self._passed_from.items() if to not in self.varying}
        for gains in (self.called, self.called_repeatedly, self.examined_repeatedly):
            _spread(gains, static)

    def _visit(self, expr: Expr, owner: Clause | None) -> None:
        if type(expr) is Letrec:
            self._letrec(expr, owner)
        elif type(expr) is Lambda:
            for clause in expr.clauses:
                self._clause(clause)
        elif type(expr) is Call and (let := let_clause(expr)):
            for part in (*expr.operands, let.body):
                self._visit(part, owner)
        else:
            if type(expr) is Call:
                self._call(expr, owner)
            elif type(expr) is If:
                self._use(expr.test, owner, self._examined, self.examined_repeatedly)
            for child in children(expr):
                self._visit(child, owner)

    def _clause(self, clause: Clause) -> None:
        self._owners.update(dict.fromkeys(clause.params, clause))
        self._visit(clause.body, clause)

    def _letrec(self, letrec: Letrec, owner: Clause | None) -> None:
        variables = [variable for variable, _ in letrec.bindings]
        self._open.update(dict.fromkeys(variables, letrec))
        for variable in variables:
            for clause in self._census.procedures[variable].clauses:
                self._groups.update(dict.fromkeys(clause.params, letrec))
                self._enclosing[variable] = clause
                self._clause(clause)
                del self._enclosing[variable]
        for variable in variables:
            del self._open[variable]
        self._visit(letrec.body, owner)

    def _use(
        self, expr: Expr, owner: Clause | None, once: set[Variable], repeatedly: set[Variable]
    ) -> None:
        if type(expr) is Ref and expr.variable in self._owners:
            once.add(expr.variable)
            # An inner procedure is most often a loop, or the body of one.
            if self._owners[expr.variable] is not owner:
                repeatedly.add(expr.variable)

    def _call(self, call: Call, owner: Clause | None) -> None:
        self._use(call.operator, owner, self.called, self.called_repeatedly)
        if type(call.operator) is PrimRef:
            row = call.operator.primitive
            if row.has(Flag.CALLS_ARGUMENT):
                self._use(call.operands[0], owner, self.called, self.called_repeatedly)
            elif row.fold is not None:
                for operand in call.operands:
                    self._use(operand, owner, self._examined, self.examined_repeatedly)
        elif known := self._census.callee(call):
            callee, clause = known
            # A clause that calls another of its own `case-lambda` only supplies defaults.
            recurs = callee in self._open and self._enclosing.get(callee, clause) is clause
            for param, operand in zip(clause.params, call.operands, strict=False):
                if type(operand) is Ref:
                    self._passed_from[param].append(operand.variable)
                if recurs:
                    self._recur(self._open[callee], clause, param, operand)

    def _recur(self, group: Letrec, clause: Clause, param: Variable, operand: Expr) -> None:
        self.recursive.add(param)
        source = operand.variable if type(operand) is Ref else None
        if source is param:
            return
        if source and self._groups.get(source) is group and source not in clause.params:
            self._copied_to[source].append(param)
        else:
            self.varying.add(param)


def _spread(members: set[Variable], edges: _Edges) -> None:
    pending = list(members)
    while pending:
        for neighbour in edges.get(pending.pop(), ()):
            if neighbour not in members:
                members.add(neighbour)
                pending.append(neighbour)
