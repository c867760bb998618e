"""Continuation-passing style as text, at any of its stages."""

from __future__ import annotations

from schemeopt.cps.graph import continuations, find_loops, in_order, makes_call, successors
from schemeopt.cps.ir import (
    Abort,
    Branch,
    Call,
    Continuation,
    End,
    Fix,
    Frame,
    Function,
    Jump,
    Move,
    Place,
    Poll,
    Program,
    Step,
)
from schemeopt.kform.notation import Notation
from schemeopt.primitives.types import ANY, type_name


def show(program: Program) -> str:
    printer = _Printer(closed=program.procedures[0].label is not None)
    for function in program.functions:
        printer.function(function, 0)
    return printer.text()


def _place(place: Place) -> str:
    return f"cs{place.number}" if place.is_register else f"frame[{place.number}]"


class _Printer(Notation):
    def __init__(self, closed: bool) -> None:
        super().__init__()
        self.closed = closed

    def function_name(self, function: Function) -> str:
        variable = function.procedure.variable
        return (
            self.name(function, variable.name or "lambda") if self.closed else self.atom(variable)
        )

    def label(self, block: Continuation) -> str:
        # The colon keeps the numbering of labels apart from that of variables with the same name.
        return self.name(block, f"{block.name or 'k'}:").replace(":", "")

    def function(self, function: Function, depth: int) -> None:
        """Prints the entry's code, then each other continuation, headed by its role.

        A "loop" is a loop's header, a "continuation" is a call's return point, and a "known
        continuation" is reached only by jumps and branches.
        """
        kind = f"{function.kind.value} " * self.closed
        results = ", ".join([type_name(result) for result in function.results])
        self.line(
            depth,
            f"{kind}function {self.function_name(function)}({self.binders(function.entry.params)})"
            + f" -> {results}" * (function.results != (ANY,)),
        )
        order = continuations(function)
        loops = find_loops(order)
        return_points = {successors(block)[0] for block in order if makes_call(block)}
        for block in order:
            if block is not function.entry:
                role = "continuation" if block in return_points else "known continuation"
                role = "loop" if block in loops else role
                self.line(depth + 1, f"{role} {self.label(block)}({self.binders(block.params)})")
            for step in block.steps:
                self.step(step, depth + 2)
            self.line(depth + 2, self.end(block.end))

    def step(self, step: Step, depth: int) -> None:
        if isinstance(step, Fix):
            for procedure in step.procedures:
                for function in procedure.functions:
                    self.function(function, depth)
        elif isinstance(step, Move):
            sides = [self.atom(step.variable), _place(step.place)]
            self.line(depth, " = ".join(reversed(sides) if step.stores else sides))
        elif isinstance(step, Poll):
            limits = ["heap"] * step.heap + ["stack"] * step.stack
            self.line(depth, f"poll {' and '.join(limits)}")
        else:
            self.line(depth, self.simple_step(step))

    def end(self, end: End) -> str:
        args = self.atoms(end.args)
        if isinstance(end, Jump):
            return f"jump {self.label(end.target)}({args})"
        if isinstance(end, Branch):
            return (
                f"{'guard' if end.guard else 'if'} {end.predicate.name}({args})"
                f" then {self.label(end.then)} else {self.label(end.otherwise)}"
            )
        if isinstance(end, Abort):
            return f"{end.primitive.name}({args})"
        if isinstance(end, Call):
            return self.call(end, args)
        return f"{'poll heap and ' * end.polls}return {args}"

    def call(self, call: Call, args: str) -> str:
        if isinstance(call.callee, Function):
            callee = self.function_name(call.callee)
        elif call.callee is not None:
            callee = call.callee.name
        else:
            assert call.operator is not None
            callee = f"unknown {self.atom(call.operator)}"
        if call.then is None:
            return f"tail call {callee}({args})"
        return f"call {callee}({args}) then {self.label(call.then)}{self.frame(call.frame)}"

    def frame(self, frame: Frame | None) -> str:
        if frame is None:
            return ""
        held = ", ".join([self.atom(each) if each else "-" for each in frame.registers])
        registers = f" registers [{held}]" * any(frame.registers)
        slots = sorted(in_order(frame.slots), key=frame.slots.__getitem__)
        return f" frame [{self.atoms(slots)}]{registers}"
