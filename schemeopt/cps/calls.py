"""The call graph of a program whose functions are still nested.

A procedure *escapes* if its variable has any use but as the operator of a known call. A function
can run if its procedure escapes, or if a function that can run calls it. So for a procedure that
does not escape, the graph has every call that could ever be made, and a pass may change how it is
called. The search starts from the main procedure and visits each function once.
"""

from __future__ import annotations

from dataclasses import field
from typing import NamedTuple

from schemeopt.base.plain import plain
from schemeopt.cps.graph import continuations, nested_functions, nodes, variables_read
from schemeopt.cps.ir import Call, Fix, Function, Procedure, Program
from schemeopt.kform.ir import Var


class KnownCall(NamedTuple):
    caller: Function
    call: Call


@plain
class CallGraph:
    # Every function that can run, in order of discovery, with the known calls of it whose operator
    # is its procedure's own variable.
    callers: dict[Function, list[KnownCall]] = field(default_factory=dict)
    escaping: set[Procedure] = field(default_factory=set)


def find_calls(program: Program) -> CallGraph:
    """Builds the call graph, and drops from the program the functions that cannot run."""
    search = _Search()
    search.escape(program.procedures[0])
    while search.pending:
        search.scan(search.pending.pop())
    graph = search.graph
    for call in search.calls_through_values:
        # Type inference saw the callee flow here, but along a path that has since been removed. So
        # the call never runs, and it must not name a function that may be dropped or reshaped.
        if type(call.callee) is Function and call.callee.procedure not in graph.escaping:
            call.callee = None
    drop_dead_functions(program, graph)
    return graph


class _Search:
    def __init__(self) -> None:
        self.graph = CallGraph()
        # The functions that can run and have not been scanned.
        self.pending: list[Function] = []
        # A Fix dominates the uses of its variables, so the scan meets it before them.
        self.procedures: dict[Var, Procedure] = {}
        # The known calls whose operator is some other variable that holds the callee.
        self.calls_through_values: list[Call] = []

    def reach(self, function: Function) -> None:
        if function not in self.graph.callers:
            self.graph.callers[function] = []
            self.pending.append(function)

    def escape(self, procedure: Procedure) -> None:
        self.graph.escaping.add(procedure)
        for function in procedure.functions:
            self.reach(function)

    def scan(self, function: Function) -> None:
        """Records the function's known calls, and the procedures that it uses as values."""
        for block in continuations(function):
            for node in nodes(block):
                values = variables_read(node)
                if type(node) is Fix:
                    self.procedures.update({each.variable: each for each in node.procedures})
                elif type(node) is Call and type(node.callee) is Function:
                    if node.operator is node.callee.procedure.variable:
                        self.reach(node.callee)
                        self.graph.callers[node.callee].append(KnownCall(function, node))
                        del values[0]  # the operator
                    else:
                        self.calls_through_values.append(node)
                for variable in values:
                    if variable in self.procedures:
                        self.escape(self.procedures[variable])


def drop_dead_functions(program: Program, graph: CallGraph) -> None:
    """Drops each function that the graph lacks, and any procedure or Fix that this empties."""
    for function in nested_functions(program.procedures[0].functions[0]):
        for block in continuations(function):
            for step in block.steps:
                if type(step) is Fix:
                    _drop_from(step, graph)
            block.steps = [step for step in block.steps if type(step) is not Fix or step.procedures]


def _drop_from(fix: Fix, graph: CallGraph) -> None:
    for procedure in fix.procedures:
        procedure.functions = [each for each in procedure.functions if each in graph.callers]
    # A `case-lambda` without clauses is still a value.
    fix.procedures = [each for each in fix.procedures if each.functions or each in graph.escaping]
