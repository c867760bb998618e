"""Infers types over the whole program, and removes the checks and tests that they decide.

    procedure sum(v, i)                       procedure sum(v: vector, i: fixnum)
      check vector?(v)                  =>      n: fixnum = vector-length(v)
      n = vector-length(v)                      ...

Every variable gets a `type`, which holds all its values, and a `hint`, which is a guess at the
usual ones. A check goes if no value that reaches it can fail it, or if bounds.py proves its index
in bounds. A call that only one procedure can reach becomes a known call, and code that no run
reaches is removed.

The pass assumes the program as `normalize` leaves it. The analysis is Shivers's 0CFA, restricted to
reachable code after Wegman and Zadeck: see flow.py.
"""

from __future__ import annotations

from schemeopt.base.options import Build
from schemeopt.base.remarks import Remarks
from schemeopt.kform.ir import Check, Program, Var
from schemeopt.kform.sweep import sweep
from schemeopt.kform.types import values
from schemeopt.kform.types.bounds import indexes_in_bounds
from schemeopt.kform.types.filling import drop_first_fills
from schemeopt.kform.types.flow import Flow
from schemeopt.kform.types.graph import Graph, Node
from schemeopt.kform.types.hints import Hints
from schemeopt.kform.types.rewrite import Rewriter
from schemeopt.kform.types.storable import find_storable
from schemeopt.primitives.types import INLINE_TESTS, PROCEDURE, type_name


def infer_types(program: Program, build: Build) -> Program:
    """Bounds are proved on the rewritten program, since the proof follows only known calls."""
    drop_first_fills(program)
    flow = Flow(program, build.options.module)
    _annotate(flow, Hints(flow))
    program.storable = find_storable(flow, build.remarks)
    program.body = Rewriter(flow, build.remarks).walk_block(program.body)
    proven = indexes_in_bounds(program, flow)
    proven.update([check for check in flow.failures if not flow.can_fail(check)])
    sweep(program, proven)
    if build.remarks.wanted:
        _remark_on_procedures(flow, build.remarks)
        _remark_on_checks(flow, proven, build.remarks)
    return program


def _annotate(flow: Flow, hints: Hints) -> None:
    type_of = flow.graph.type_of
    for variable, node in flow.nodes.items():
        # A variable that never gets a value keeps its declared type. The empty type would be
        # right too, but it is within every other, so it would seem to pass every test.
        variable.type = variable.type & type_of(node.value) or variable.type
        variable.hint = hints.of(node, variable.type, variable)
    for operator in {call.operator for call in flow.operators if isinstance(call.operator, Var)}:
        if len(procedures := _procedures_in(flow.nodes[operator], flow.graph)) > 1:
            operator.procedures = procedures
    for clause, node in flow.results.items():
        clause.result = type_of(node.value)
        clause.result_hint = hints.of(node, clause.result)


def _procedures_in(node: Node, graph: Graph) -> tuple[Var, ...]:
    """Nothing if the node may hold an unknown procedure."""
    value = node.value & graph.masks[PROCEDURE]
    found = [] if values.plain_type(value) else [each.procedure for each in graph.objects_in(value)]
    return tuple([procedure.variable for procedure in reversed(found) if procedure])


def _remark_on_procedures(flow: Flow, remarks: Remarks) -> None:
    for procedure in flow.procedures:
        for clause in procedure.clauses:
            if clause in flow.results:
                params = ", ".join([f"{p.name}: {type_name(p.type)}" for p in clause.params])
                signature = f"({params}) -> {type_name(clause.result)}"
                remarks.add(procedure.position, "types", f"{procedure.name or 'lambda'}{signature}")


def _remark_on_checks(flow: Flow, proven: set[Check], remarks: Remarks) -> None:
    for check in flow.failures:
        if check in proven:
            kind, verb = "check-removed", "needs no check"
        else:
            kind, verb = "check-kept", "checks"
        remarks.add(check.site.position, kind, f"{check.operation} {verb} for {_demand(check)}")


def _demand(check: Check) -> str:
    row = check.predicate
    if row.tests in INLINE_TESTS:
        return INLINE_TESTS[row.tests][1]
    return row.demand or row.name
