"""Applies what the flow found: drops dead code and decided tests, and makes calls known.

    (if (pair? x) (f x) (g x))   =>   (begin (pair? x) (h x))     if x is always a pair,
                                                                  and f is always h

The flow visits all that any run can reach, so whatever it did not visit can go. A block that it
left midway ends in a trap, after a step that never returns. A decided test stays for its effects,
and `sweep` drops it if it has none.
"""

from __future__ import annotations

from schemeopt.base.remarks import Remarks
from schemeopt.kform.ir import NOWHERE, Abort, Block, Call, Const, End, If, Op, Return, Step, Var
from schemeopt.kform.lower import Lowering
from schemeopt.kform.types import values
from schemeopt.kform.types.flow import Flow, accepting_clause
from schemeopt.kform.walk import Walk, append_binding
from schemeopt.primitives.lowered import UNREACHABLE
from schemeopt.primitives.types import PROCEDURE


class Rewriter(Walk):
    def __init__(self, flow: Flow, remarks: Remarks) -> None:
        self.flow = flow
        self.remarks = remarks

    def splice(self, block: Block, steps: list[Step]) -> End:
        progress = self.flow.progress.get(block, 0)
        if progress <= len(block.steps):
            block = Block(block.steps[:progress], _unreachable())
        return super().splice(block, steps)

    def walk_return(self, end: Return, steps: list[Step]) -> End:
        """An end of a test that has only one outcome becomes that constant."""
        outcomes = self.flow.outcomes.get(end, ())
        if len(outcomes) != 1:
            return end
        is_true = True in outcomes
        if isinstance(end.value, Var) and steps and isinstance(last := steps[-1], Op):
            text = f"this test is {'always' if is_true else 'never'} true"
            self.remarks.add(last.site.position, "test-decided", text)
        return Return(Const(is_true))

    def walk_if(self, end: If, steps: list[Step]) -> End:
        """Unless both branches can run, the If becomes its test followed by the one that can."""
        live = [block for block in (end.then, end.otherwise) if block in self.flow.progress]
        if len(live) == 2:
            return super().walk_if(end, steps)
        test = self.splice(end.test, steps)
        if isinstance(test, Abort):
            return test
        append_binding(steps, None, test)
        return self.splice(live[0], steps) if live else _unreachable()

    def walk_call(self, call: Call, steps: list[Step]) -> End:
        """A call that one procedure alone reaches gets that procedure's clause as its callee.

        The caller then builds the rest list, if there is one. A call with the wrong number of
        arguments stays unknown, so that it fails as it would have.
        """
        if call.callee is not None:
            return call
        graph = self.flow.graph
        operator = self.flow.operators[call].value & graph.masks[PROCEDURE]
        callees = [found.procedure for found in graph.objects_in(operator)]
        may_be_any = bool(values.plain_type(operator))
        if may_be_any or len(callees) != 1:
            count = "any procedure" if may_be_any else f"{len(callees)} procedures"
            self.remarks.add(call.site.position, "unknown-call", f"this call may reach {count}")
            return call
        (callee,) = callees
        assert callee is not None
        clause = accepting_clause(callee, len(call.args))
        if clause is None:
            return call
        args = call.args
        if clause.rest:
            required = len(clause.params) - 1
            rest = Lowering(steps, call.site, safe=False).make_list(args[required:])
            args = (*args[:required], rest)
        name = callee.name or f"the lambda on line {callee.position.line}"
        self.remarks.add(call.site.position, "known-call", f"this call reaches only {name}")
        return Call(call.operator, args, call.site, clause)


def _unreachable() -> Abort:
    return Abort(Op(None, UNREACHABLE, (), NOWHERE))
