"""Which parameters recursion never changes, and what knowing the value of one would gain.

    (define (fold f sum items) ... (fold f (f (car items) sum) (cdr items)))

Here `sum` and `items` are *varying*. `f` is *static*, and is called repeatedly.

A *recursive call* is a call of a procedure from within the lambdas of its own `letrec`. A parameter
is static if it is never assigned, and every recursive call passes it either its own value or a
static parameter of another clause in that `letrec`. So a recursion has only as many values for its
static parameters as it was entered with. When in doubt, the analysis says varying.

The other facts only estimate what a copy gains, so an error in them costs speed or size, and never
changes a result. One walk finds the direct facts. They then spread along calls, and that ends
because the sets only grow.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import field

from schemeopt.base.graphs import reachable
from schemeopt.base.plain import plain
from schemeopt.core.forms import children, let_clause
from schemeopt.core.ir import Call, Clause, Expr, If, Lambda, Letrec, PrimRef, Ref, Variable
from schemeopt.core.specialize.census import Census
from schemeopt.primitives.row import Flag

_Edges = dict[Variable, list[Variable]]


@plain
class Parameters:
    # The parameters of the clauses that have recursive calls.
    recursive: set[Variable]
    # Every parameter that is not in this set is static.
    varying: set[Variable]
    # Called anywhere.
    called: set[Variable]
    # Called in what is probably a loop.
    called_repeatedly: set[Variable]
    # Tested, or given to a primitive that cp0 can fold, in what is probably a loop.
    examined_repeatedly: set[Variable]


def classify_parameters(program: Expr, census: Census) -> Parameters:
    """Survey the program, and spread what that finds from one procedure to another."""
    survey = _Survey(census)
    survey.visit(program, None)
    varying = reachable(survey.varying, survey.handed_to)

    # A use is probably repeated if it is in an inner procedure, or if the clause itself recurs.
    calls, tests = survey.calls, survey.tests
    called_repeatedly = calls.in_inner_procedure | (calls.anywhere & survey.recursive)
    examined_repeatedly = tests.in_inner_procedure | (tests.anywhere & survey.recursive)

    # A wrapper that passes its parameter to a static one gains what the procedure it wraps gains.
    to_wrappers = {param: given for param, given in survey.given.items() if param not in varying}
    return Parameters(
        recursive=survey.recursive,
        varying=varying,
        called=reachable(calls.anywhere, to_wrappers),
        called_repeatedly=reachable(called_repeatedly, to_wrappers),
        examined_repeatedly=reachable(examined_repeatedly, to_wrappers),
    )


@plain
class _Uses:
    """The parameters that are used in some one way."""

    anywhere: set[Variable] = field(default_factory=set)
    # An inner procedure is most often a loop, or the body of one.
    in_inner_procedure: set[Variable] = field(default_factory=set)


class _Survey:
    """Collects what each piece of code shows directly.

    In its methods, `owner` is the innermost clause around the code, not counting those of `let`s.
    """

    def __init__(self, census: Census) -> None:
        """The first group of fields holds the findings, and the second the state of the walk."""
        self.census = census
        self.recursive: set[Variable] = set()
        self.varying: set[Variable] = set(census.assigned)
        self.calls = _Uses()
        self.tests = _Uses()
        # For each parameter, the parameters of other clauses that recursive calls pass it to.
        self.handed_to: _Edges = defaultdict(list)
        # For each parameter, the variables that any call passes to it.
        self.given: _Edges = defaultdict(list)

        # The clause of each parameter, and the `letrec` that binds its procedure.
        self.clause_of: dict[Variable, Clause] = {}
        self.group_of: dict[Variable, Letrec] = {}
        # The procedures that a call from here would call recursively, each with its `letrec`.
        self.open_groups: dict[Variable, Letrec] = {}
        # The known procedures around this point, each with the clause that it is in.
        self.open_clauses: dict[Variable, Clause] = {}

    def visit(self, expr: Expr, owner: Clause | None) -> None:
        """Record the calls and tests in `expr`. A `let` is not an inner procedure."""
        if type(expr) is Letrec:
            self.letrec(expr, owner)
        elif type(expr) is Lambda:
            for clause in expr.clauses:
                self.clause(clause)
        elif type(expr) is Call and (let := let_clause(expr)):
            for part in (*expr.operands, let.body):
                self.visit(part, owner)
        else:
            if type(expr) is Call:
                self.call(expr, owner)
            elif type(expr) is If:
                self.use(self.tests, expr.test, owner)
            for child in children(expr):
                self.visit(child, owner)

    def clause(self, clause: Clause) -> None:
        self.clause_of.update(dict.fromkeys(clause.params, clause))
        self.visit(clause.body, clause)

    def letrec(self, letrec: Letrec, owner: Clause | None) -> None:
        variables = [variable for variable, _ in letrec.bindings]
        self.open_groups.update(dict.fromkeys(variables, letrec))
        for variable in variables:
            for clause in self.census.procedures[variable].clauses:
                self.group_of.update(dict.fromkeys(clause.params, letrec))
                self.open_clauses[variable] = clause
                self.clause(clause)
                del self.open_clauses[variable]
        for variable in variables:
            del self.open_groups[variable]
        self.visit(letrec.body, owner)

    def use(self, uses: _Uses, expr: Expr, owner: Clause | None) -> None:
        """Add `expr` to `uses`, if it is a parameter."""
        if type(expr) is Ref and expr.variable in self.clause_of:
            uses.anywhere.add(expr.variable)
            if self.clause_of[expr.variable] is not owner:
                uses.in_inner_procedure.add(expr.variable)

    def call(self, call: Call, owner: Clause | None) -> None:
        """Record the parameters that `call` calls, computes with or passes to a known procedure."""
        self.use(self.calls, call.operator, owner)
        if type(call.operator) is PrimRef:
            row = call.operator.primitive
            if row.has(Flag.CALLS_ARGUMENT):
                self.use(self.calls, call.operands[0], owner)
            elif row.fold is not None:
                for operand in call.operands:
                    self.use(self.tests, operand, owner)
        elif known := self.census.callee(call):
            callee, clause = known
            # A clause that calls another of its own `case-lambda` usually just supplies defaults,
            # so that does not count as recursion.
            recurs = callee in self.open_groups and self.open_clauses.get(callee, clause) is clause
            for param, operand in zip(clause.params, call.operands, strict=False):
                if type(operand) is Ref:
                    self.given[param].append(operand.variable)
                if recurs:
                    self.recur(self.open_groups[callee], clause, param, operand)

    def recur(self, group: Letrec, clause: Clause, param: Variable, operand: Expr) -> None:
        """Record that a recursive call of `clause` passes `operand` for `param`."""
        self.recursive.add(param)
        source = operand.variable if type(operand) is Ref else None
        if source is param:
            return
        # Swapping two parameters of one clause makes both vary.
        if source and self.group_of.get(source) is group and source not in clause.params:
            self.handed_to[source].append(param)
        else:
            self.varying.add(param)
