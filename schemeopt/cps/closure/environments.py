"""The closure pass's first stage: make every function closed.

    (lambda (x) (+ x n))  =>  %closure(&lambda, n), and  lambda(x, self): n = %free(self, 0); ...

`layout` decides what goes where. A function loads all its fields on entry; the last stage moves
each load to where it is needed.
"""

from __future__ import annotations

from schemeopt.base.options import Build
from schemeopt.base.source import Site
from schemeopt.cps.calls import CallGraph, find_calls
from schemeopt.cps.closure.free import find_free_variables
from schemeopt.cps.closure.layout import Contents, Layouts
from schemeopt.cps.graph import continuations, nodes, substitute
from schemeopt.cps.ir import Call, Fix, Function, Kind, Procedure, Program, Step
from schemeopt.cps.tidy import propagate_params, tidy
from schemeopt.kform.ir import Atom, Const, Label, Op, Var
from schemeopt.primitives import lowered


def close_functions(program: Program, build: Build) -> Program:
    graph = find_calls(program)
    main = program.procedures[0]
    closer = _Closer(graph, Layouts(find_free_variables(main), graph.escaping), build)
    closer.declare(main)
    closer.close(main)
    for function in graph.callers:
        propagate_params(function)
        tidy(function)
    return Program(closer.closed)


class _Closer:
    def __init__(self, graph: CallGraph, layouts: Layouts, build: Build) -> None:
        self.graph = graph
        self.layouts = layouts
        self.remarks = build.remarks
        self.closed: list[Procedure] = []
        self.labels: dict[Var, Label] = {}
        self.static: dict[Atom, Atom] = {}
        self.through_values: list[Call] = []

    def classify(self, function: Function, group: list[Procedure]) -> Kind:
        calls = self.graph.callers[function]
        if function.procedure in self.graph.escaping:
            return Kind.ESCAPING
        if all(call.then is None for _, call in calls):
            return Kind.KNOWN_TAIL
        if any(call.then is not None and caller.procedure in group for caller, call in calls):
            return Kind.KNOWN_RECURSIVE
        return Kind.KNOWN

    def declare(self, procedure: Procedure) -> None:
        variable = procedure.variable
        self.closed.append(procedure)
        if procedure in self.graph.escaping:
            procedure.label = self.labels[variable] = Label(variable.name or "lambda")
            procedure.static = variable not in self.layouts.records
            if procedure.static:
                self.static[variable] = procedure.label
        for function in procedure.functions:
            function.entry.params = [*function.entry.params, *self.layouts.needs.get(variable, ())]

    def close(self, procedure: Procedure) -> None:
        own = [] if procedure.static else [procedure.variable]
        held = self.layouts.arguments.get(procedure, Contents(own, own, frozenset()))
        for function in procedure.functions:
            loads, available = self.open_records(held, function.site)
            for block in continuations(function):
                steps = loads if block is function.entry else []
                for step in block.steps:
                    steps += self.fix(step, available) if type(step) is Fix else [step]
                block.steps = steps
                if type(block.end) is Call:
                    self.call(block.end)
                for node in nodes(block):
                    substitute(node, self.static)
        if procedure is self.closed[0]:
            self.pass_closures()

    def open_records(self, held: Contents, site: Site) -> tuple[list[Step], list[Var]]:
        """Loads of all that the held records cover, and those records."""
        loads: list[Step] = []
        defined = set(held.fields)
        opened = list(held.shared)
        for record in opened:
            row = lowered.FREE if record in self.labels else lowered.SHARED
            contents = self.layouts.records[record]
            for index, variable in enumerate(contents.fields):
                if variable not in defined:
                    defined.add(variable)
                    loads.append(Op(variable, row, (record, Const(index)), site))
            opened += [inner for inner in contents.shared if inner not in opened]
        return loads, opened

    def call(self, call: Call) -> None:
        if type(call.callee) is not Function:
            return
        variable = call.callee.procedure.variable
        if call.operator is variable:
            call.operator, call.args = None, (*call.args, *self.layouts.needs[variable])
        else:
            self.through_values.append(call)

    def pass_closures(self) -> None:
        """Only at the end is it known whether a callee defined elsewhere wants its closure."""
        for call in self.through_values:
            assert type(call.callee) is Function and call.operator is not None
            if not call.callee.procedure.static:
                call.args = (*call.args, call.operator)
            call.operator = None

    def fix(self, fix: Fix, available: list[Var]) -> list[Step]:
        for procedure in fix.procedures:
            for function in procedure.functions:
                function.kind = self.classify(function, fix.procedures)
        records = self.layouts.plan(fix.procedures, available)
        for procedure in fix.procedures:
            self.declare(procedure)
            self.remark(procedure)
        for procedure in fix.procedures:
            self.close(procedure)
        return self.allocate(records, Site(fix.procedures[0].position))

    def allocate(self, records: list[Var], site: Site) -> list[Step]:
        steps: list[Step] = []
        patches: list[Step] = []
        unmade = set(records)
        for record in records:
            label = self.labels.get(record)
            fields: list[Atom] = []
            for index, variable in enumerate(self.layouts.records[record].fields):
                fields.append(Const(False) if variable in unmade else variable)
                if variable in unmade:
                    setter = lowered.SET_FREE if label else lowered.SET_SHARED
                    patches.append(Op(None, setter, (record, Const(index), variable), site))
            if label:
                steps.append(Op(record, lowered.CLOSURE, (label, *fields), site))
            else:
                steps.append(Op(record, lowered.ENVIRONMENT, tuple(fields), site))
            unmade.remove(record)
        return steps + patches

    def remark(self, procedure: Procedure) -> None:
        if not self.remarks.wanted:
            return
        name = procedure.name or "this lambda"
        contents = self.layouts.records.get(procedure.variable)
        if contents is not None:
            text = f"a closure is allocated for {name}; it holds {self.describe(contents)}"
            self.remarks.add(procedure.position, "closure", text)
        elif procedure.label is not None:
            self.remarks.add(procedure.position, "no-closure", f"the closure of {name} is static")
        elif self.layouts.arguments[procedure].fields:
            held = self.describe(self.layouts.arguments[procedure])
            text = f"{name} needs no closure: its callers pass {held}"
            self.remarks.add(procedure.position, "no-closure", text)

    def describe(self, contents: Contents) -> str:
        return ", ".join(
            f"a shared record of ({self.describe(self.layouts.records[variable])})"
            if variable in contents.shared
            else variable.name or "a temporary"
            for variable in contents.fields
        )
