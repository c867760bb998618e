"""K-normal form as text."""

from __future__ import annotations

from schemeopt.kform.ir import Abort, Block, Clause, End, Fix, If, Let, Program, Return
from schemeopt.kform.notation import Notation
from schemeopt.primitives.row import Primitive
from schemeopt.primitives.types import ANY, type_name


def show(program: Program) -> str:
    printer = _Printer()
    printer.block(program.body, 0)
    return printer.text()


class _Printer(Notation):
    def block(self, block: Block, depth: int) -> None:
        for step in block.steps:
            if isinstance(step, Fix):
                self.fix(step, depth)
            elif isinstance(step, Let):
                self.end(step.value, depth, self.assignment(step.target))
            else:
                self.line(depth, self.simple_step(step))
        self.end(block.end, depth)

    def fix(self, fix: Fix, depth: int) -> None:
        for procedure in fix.procedures:
            for clause in procedure.clauses:
                params = self.binders(clause.params) + "..." * clause.rest
                result = f" -> {type_name(clause.result)}" * (clause.result != ANY)
                self.line(depth, f"procedure {self.atom(procedure.variable)}({params}){result}")
                self.block(clause.body, depth + 1)

    def end(self, end: End, depth: int, prefix: str = "") -> None:
        if isinstance(end, Return):
            self.line(depth, self.atom(end.value))
        elif isinstance(end, Abort):
            self.line(depth, self.simple_step(end.op))
        elif isinstance(end, If):
            parts = {f"{prefix}if": end.test, "then": end.then, "else": end.otherwise}
            for keyword, block in parts.items():
                self.line(depth, keyword)
                self.block(block, depth + 1)
        elif isinstance(end.callee, Primitive):
            self.line(depth, f"{prefix}call {end.callee.name}({self.atoms(end.args)})")
        else:
            assert end.operator is not None
            verb = "call" if isinstance(end.callee, Clause) else "call unknown"
            self.line(depth, f"{prefix}{verb} {self.atom(end.operator)}({self.atoms(end.args)})")
