"""K-normal form as text."""

from __future__ import annotations

from schemeopt.kform.ir import Block, Call, Check, Clause, If, Let, Op, Procedure, Program, Return
from schemeopt.kform.notation import Notation
from schemeopt.kform.walk import Fold
from schemeopt.primitives.row import Primitive
from schemeopt.primitives.types import ANY, type_name


def show(program: Program) -> str:
    printer = _Printer()
    printer.visit_block(program.body)
    return printer.text()


class _Printer(Notation, Fold):
    def __init__(self) -> None:
        super().__init__()
        self.depth = 0

    def indented(self, heading: str, block: Block) -> None:
        self.line(self.depth, heading)
        self.depth += 1
        self.visit_block(block)
        self.depth -= 1

    def visit_op(self, op: Op) -> None:
        self.line(self.depth, self.simple_step(op))

    def visit_check(self, check: Check) -> None:
        self.line(self.depth, self.simple_step(check))

    def visit_let(self, let: Let) -> None:
        if isinstance(let.value, If):
            self.visit_if(let.value, self.assignment(let.target))
        else:
            self.visit_call(let.value, self.assignment(let.target))

    def visit_procedure(self, procedure: Procedure) -> None:
        for clause in procedure.clauses:
            params = self.binders(clause.params) + "..." * clause.rest
            result = f" -> {type_name(clause.result)}" * (clause.result != ANY)
            name = self.atom(procedure.variable)
            self.indented(f"procedure {name}({params}){result}", clause.body)

    def visit_return(self, end: Return) -> None:
        self.line(self.depth, self.atom(end.value))

    def visit_if(self, end: If, assignment: str = "") -> None:
        self.indented(f"{assignment}if", end.test)
        self.indented("then", end.then)
        self.indented("else", end.otherwise)

    def visit_call(self, call: Call, assignment: str = "") -> None:
        if isinstance(call.callee, Primitive):
            callee = call.callee.name
        else:
            assert call.operator is not None
            callee = "unknown " * (not isinstance(call.callee, Clause)) + self.atom(call.operator)
        self.line(self.depth, f"{assignment}call {callee}({self.atoms(call.args)})")
