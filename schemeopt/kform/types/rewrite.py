"""Applies what the flow found: drops decided tests and dead code, and names callees."""

from __future__ import annotations

from schemeopt.base.remarks import Remarks
from schemeopt.base.source import Position, Site
from schemeopt.kform.ir import (
    Abort,
    Block,
    Call,
    Const,
    End,
    Fix,
    If,
    Let,
    Op,
    Return,
    Step,
    Var,
)
from schemeopt.kform.lower import Lowering
from schemeopt.kform.types import values
from schemeopt.kform.types.flow import Flow, accepting_clause
from schemeopt.primitives import lowered
from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.types import NOTHING, PROCEDURE

UNREACHABLE = Primitive("%unreachable", (), NOTHING, Flag.SIMPLE, c_name="__builtin_trap")
_NOWHERE = Site(Position("", 0, 0, library=True))


class Rewriter:
    def __init__(self, flow: Flow, remarks: Remarks) -> None:
        self.flow = flow
        self.remarks = remarks

    def block(self, block: Block) -> Block:
        steps: list[Step] = []
        return Block(steps, self._into(steps, block))

    def _into(self, steps: list[Step], block: Block) -> End:
        """Appends the block's live steps to another's, and gives its end."""
        progress = self.flow.progress.get(block, 0)
        for step in block.steps[:progress]:
            if isinstance(step, Let):
                end = self._end(steps, step.value)
                if isinstance(end, Abort):
                    return end
                _bind(steps, step.target, end)
                continue
            if isinstance(step, Fix):
                for procedure in step.procedures:
                    for clause in procedure.clauses:
                        clause.body = self.block(clause.body)
            steps.append(step)
        return self._end(steps, block.end) if progress > len(block.steps) else _unreachable()

    def _end(self, steps: list[Step], end: End) -> End:
        if isinstance(end, If):
            return self._if(steps, end)
        if isinstance(end, Call) and end.callee is None:
            return self._call(steps, end)
        if isinstance(end, Return) and len(outcomes := self.flow.outcomes.get(end, ())) == 1:
            if isinstance(end.value, Var) and steps and isinstance(last := steps[-1], Op):
                text = f"this test is {'always' if True in outcomes else 'never'} true"
                self.remarks.add(last.site.position, "test-decided", text)
            return Return(Const(True in outcomes))
        return end

    def _if(self, steps: list[Step], end: If) -> End:
        live = [block for block in (end.then, end.otherwise) if block in self.flow.progress]
        if len(live) == 2:
            return If(self.block(end.test), self.block(end.then), self.block(end.otherwise))
        test = self._into(steps, end.test)
        if isinstance(test, Abort):
            return test
        _bind(steps, None, test)
        return self._into(steps, live[0]) if live else _unreachable()

    def _call(self, steps: list[Step], call: Call) -> Call:
        graph = self.flow.graph
        operator = self.flow.operators[call].value & graph.masks[PROCEDURE]
        callees = [found.procedure for found in graph.objects_in(operator)]
        if len(callees) != 1 or values.plain_type(operator) or callees[0] is None:
            count = "any procedure" if values.plain_type(operator) else f"{len(callees)} procedures"
            self.remarks.add(call.site.position, "unknown-call", f"this call may reach {count}")
            return call
        clause = accepting_clause(callees[0], len(call.args))
        if clause is None:
            return call
        args = call.args
        if clause.rest:
            required = len(clause.params) - 1
            rest = Lowering(steps, call.site, safe=False).make_list(args[required:])
            args = (*args[:required], rest)
        name = callees[0].name or f"the lambda on line {callees[0].position.line}"
        self.remarks.add(call.site.position, "known-call", f"this call reaches only {name}")
        return Call(call.operator, args, call.site, clause)


def _bind(steps: list[Step], target: Var | None, end: Return | Call | If) -> None:
    if not isinstance(end, Return):
        steps.append(Let(target, end))
    elif target:
        steps.append(Op(target, lowered.COPY, (end.value,), _NOWHERE))


def _unreachable() -> Abort:
    return Abort(Op(None, UNREACHABLE, (), _NOWHERE))
