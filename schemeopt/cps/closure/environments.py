"""The `environments` pass: close every function, so that it reads no variable of another.

    (lambda (x) (+ x n))  =>  %closure(&lambda, n), and  lambda(x, self): n = %free(self, 0); ...

layout.py decides what goes where. Each Fix becomes the allocation of its records, each known call
passes its callee's extra arguments, and the program becomes a flat list of procedures.

Copying a variable is right because none changes: the assigned ones are boxes by now. The copy is
the same `Var` as the original, bound again as a parameter or by a load, so no body needs renaming.
A function loads all its fields on entry, and fields.py later moves each load to its uses.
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
from schemeopt.primitives import lowered, raw


def close_functions(program: Program, build: Build) -> Program:
    graph = find_calls(program)
    main = program.procedures[0]
    stores_raw = build.options.optimize and "storage" not in build.options.disable
    closer = _Closer(graph, Layouts(find_free_variables(main), graph.escaping, stores_raw), build)
    closer.declare(main)
    closer.close(main)
    closer.pass_closures()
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
        # The code of each escaping procedure, by its variable.
        self.labels: dict[Var, Label] = {}
        # The variable of a procedure with a static closure is replaced by its label.
        self.static: dict[Atom, Atom] = {}
        # Calls whose operator is some other variable, but whose callee inference has found.
        self.through_values: list[Call] = []

    def classify(self, function: Function, group: list[Procedure]) -> Kind:
        """It counts as recursive if a procedure of its own Fix makes a non-tail call of it."""
        calls = self.graph.callers[function]
        if function.procedure in self.graph.escaping:
            return Kind.ESCAPING
        if all(call.then is None for _, call in calls):
            return Kind.KNOWN_TAIL
        if any(call.then is not None and caller.procedure in group for caller, call in calls):
            return Kind.KNOWN_RECURSIVE
        return Kind.KNOWN

    def declare(self, procedure: Procedure) -> None:
        """Give a procedure its label, if it escapes, and its closure or extra parameters."""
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
        """Rewrite the bodies of a declared procedure, and so of all the procedures inside it."""
        for function in procedure.functions:
            loads, available = self.open_records(self.received(procedure), function.site)
            function.entry.steps = [*loads, *function.entry.steps]
            for block in continuations(function):
                steps: list[Step] = []
                for step in block.steps:
                    steps += self.close_fix(step, available) if type(step) is Fix else [step]
                block.steps = steps
                if type(block.end) is Call:
                    self.pass_needs(block.end)
                for node in nodes(block):
                    substitute(node, self.static)

    def received(self, procedure: Procedure) -> Contents:
        """What the parameters that `declare` added hold. A closure is opened as a shared record."""
        if procedure in self.layouts.arguments:
            return self.layouts.arguments[procedure]
        closure = [] if procedure.static else [procedure.variable]
        return Contents(fields=closure, shared=closure, covers=frozenset())

    def open_records(self, held: Contents, site: Site) -> tuple[list[Step], list[Var]]:
        """The loads of every variable in the held records, at any depth, and those records.

        The search is breadth first, so a variable in two records comes by the shorter path.
        """
        loads: list[Step] = []
        defined = set(held.fields)
        opened = list(held.shared)
        for record in opened:
            row = lowered.FREE if record in self.labels else lowered.SHARED
            contents = self.layouts.records[record]
            for index, variable in enumerate(contents.fields):
                if variable not in defined:
                    defined.add(variable)
                    load = raw.FREE if index < contents.raw_count else row
                    loads.append(Op(variable, load, (record, Const(index)), site))
            opened += [inner for inner in contents.shared if inner not in opened]
        return loads, opened

    def pass_needs(self, call: Call) -> None:
        """A call that names its callee passes the callee's extra arguments, or its closure."""
        if type(call.callee) is not Function:
            return
        variable = call.callee.procedure.variable
        if call.operator is variable:
            call.operator, call.args = None, (*call.args, *self.layouts.needs[variable])
        else:
            self.through_values.append(call)

    def pass_closures(self) -> None:
        """In a call through a value, the operator is the callee's closure: pass it if wanted.

        This waits until the end, since the callee's Fix may be planned after the call is met.
        """
        for call in self.through_values:
            assert type(call.callee) is Function and call.operator is not None
            if not call.callee.procedure.static:
                call.args = (*call.args, call.operator)
            call.operator = None

    def close_fix(self, fix: Fix, available: list[Var]) -> list[Step]:
        """Close its procedures, and return the steps that take its place."""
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
        """The steps that make the records, in order.

        Closures of one Fix may hold each other. A field whose record is not made yet starts as #f,
        and is set once they all exist.
        """
        steps: list[Step] = []
        patches: list[Step] = []
        unmade = set(records)
        for record in records:
            label = self.labels.get(record)
            fields: list[Atom] = []
            for index, variable in enumerate(self.layouts.records[record].fields):
                if variable in unmade:
                    fields.append(Const(False))
                    setter = lowered.SET_FREE if label else lowered.SET_SHARED
                    patches.append(Op(None, setter, (record, Const(index), variable), site))
                else:
                    fields.append(variable)
            if label:
                row, raw_count = lowered.CLOSURE, self.layouts.records[record].raw_count
                if raw_count:
                    row = raw.constructor(row, 1 + len(fields), range(1, 1 + raw_count))
                steps.append(Op(record, row, (label, *fields), site))
            else:
                steps.append(Op(record, lowered.ENVIRONMENT, tuple(fields), site))
            unmade.remove(record)
        return steps + patches

    def remark(self, procedure: Procedure) -> None:
        """Tell `explain` whether the procedure costs a closure, and what it holds or is passed."""
        if not self.remarks.wanted:
            return
        name = procedure.name or "this lambda"
        contents = self.layouts.records.get(procedure.variable)
        if contents is not None:
            text = f"a closure is allocated for {name}; it holds {self.describe(contents)}"
            self.remarks.add(procedure.position, "closure", text)
            if stored := [
                each.name or "a temporary" for each in contents.fields[: contents.raw_count]
            ]:
                text = f"the closure keeps raw doubles in {', '.join(stored)}"
                self.remarks.add(procedure.position, "raw", text)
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
