"""Who calls whom, in a program that is not closed yet."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from schemeopt.cps.graph import continuations, nested_functions, nodes, variables_read
from schemeopt.cps.ir import Call, Fix, Function, Procedure, Program
from schemeopt.kform.ir import Var


class KnownCall(NamedTuple):
    caller: Function
    call: Call


@dataclass(slots=True)
class CallGraph:
    # Every function that can run, with the calls that name its procedure's own variable.
    callers: dict[Function, list[KnownCall]] = field(default_factory=dict)
    escaping: set[Procedure] = field(default_factory=set)


def find_calls(program: Program) -> CallGraph:
    """Also drops the functions that cannot run."""
    main = program.procedures[0]
    graph = CallGraph()
    procedures: dict[Var, Procedure] = {}
    pending: list[Function] = []
    through_values: list[Call] = []

    def reach(function: Function) -> list[KnownCall]:
        if function not in graph.callers:
            graph.callers[function] = []
            pending.append(function)
        return graph.callers[function]

    def escape(procedure: Procedure) -> None:
        graph.escaping.add(procedure)
        for function in procedure.functions:
            reach(function)

    escape(main)
    while pending:
        function = pending.pop()
        for block in continuations(function):
            for node in nodes(block):
                values = variables_read(node)
                if type(node) is Fix:
                    procedures.update({each.variable: each for each in node.procedures})
                elif type(node) is Call and type(node.callee) is Function:
                    if node.operator is node.callee.procedure.variable:
                        reach(node.callee).append(KnownCall(function, node))
                        del values[0]
                    else:
                        through_values.append(node)
                for variable in values:
                    if variable in procedures:
                        escape(procedures[variable])
    for call in through_values:
        # Inference saw the procedure flow here, but only along a path that has since been cut.
        if type(call.callee) is Function and call.callee.procedure not in graph.escaping:
            call.callee = None
    drop_dead_functions(program, graph)
    return graph


def drop_dead_functions(program: Program, graph: CallGraph) -> None:
    def keep(procedure: Procedure) -> bool:
        procedure.functions = [each for each in procedure.functions if each in graph.callers]
        # A `case-lambda` without clauses is still a value.
        return bool(procedure.functions) or procedure in graph.escaping

    for function in nested_functions(program.procedures[0].functions[0]):
        for block in continuations(function):
            for step in block.steps:
                if type(step) is Fix:
                    step.procedures = [each for each in step.procedures if keep(each)]
            block.steps = [step for step in block.steps if type(step) is not Fix or step.procedures]
