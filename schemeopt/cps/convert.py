"""From K-normal form to continuation-passing style.

    x = f(a); g(x)  =>  call f(a) then k;  k(x): tail call g(x)

A nested `if` gets one continuation for its value, and a test gets two, so no code is copied.
"""

from __future__ import annotations

from typing import NamedTuple

from schemeopt.base.datum import list_items
from schemeopt.base.options import Build
from schemeopt.base.source import Site
from schemeopt.cps import ir as cps
from schemeopt.cps.ir import Continuation, Jump
from schemeopt.kform import ir as kform
from schemeopt.kform.ir import Atom, Const, Op, Var
from schemeopt.primitives import lowered, primitive, types
from schemeopt.primitives.row import Primitive

_MOST_CASES = 128
_IMMEDIATE = types.FIXNUM | types.CHAR | types.SYMBOL | types.BOOLEAN | types.NULL


class _Choice(NamedTuple):
    then: Continuation
    otherwise: Continuation


# Where a value goes: to a continuation, to a choice of two, or back to the caller.
_Context = Continuation | _Choice | None


def convert(program: kform.Program, build: Build) -> cps.Program:
    clause = kform.Clause([], False, program.body)
    main = kform.Procedure(Var("main"), [clause], "", program.position)
    return cps.Program([_Converter(Site(program.position)).procedure(main)])


def _blank(*params: Var) -> Continuation:
    return Continuation(list(params), [], cps.Return(()))


def _as_branch(test: Op, choice: _Choice) -> cps.End | None:
    """A predicate branches directly, and so does `case`'s search of a constant list."""
    if test.primitive.result == types.BOOLEAN:
        return cps.Branch(test.primitive, test.args, test.site, *choice)
    if test.primitive.name not in ("memq", "memv") or not isinstance(test.args[1], Const):
        return None
    items = list_items(test.args[1].value)
    if items is None or len(items) > _MOST_CASES:
        return None
    if any(types.type_of(item) & ~_IMMEDIATE for item in items):
        return None
    end: cps.End = Jump(choice.otherwise)
    for item in reversed(items):
        operands, rest = (test.args[0], Const(item)), Continuation([], [], end)
        end = cps.Branch(primitive("eq?"), operands, test.site, choice.then, rest)
    return end


class _Converter:
    def __init__(self, nowhere: Site) -> None:
        self.nowhere = nowhere
        self.functions: dict[kform.Clause, cps.Function] = {}
        self.unplaced = cps.Procedure(Var(""), "", nowhere.position)

    def function(self, clause: kform.Clause) -> cps.Function:
        """A call may come before its callee's definition."""
        if clause not in self.functions:
            required = len(clause.params) - clause.rest
            self.functions[clause] = cps.Function(
                self.unplaced, _blank(*clause.params), required, clause.rest, (clause.result,)
            )
        return self.functions[clause]

    def procedure(self, source: kform.Procedure) -> cps.Procedure:
        procedure = cps.Procedure(source.variable, source.name, source.position, source.inner)
        for clause in source.clauses:
            function = self.function(clause)
            function.procedure = procedure
            function.entry.name = source.variable.name
            procedure.functions.append(function)
            self.block(clause.body, function.entry, None)
        return procedure

    def block(self, block: kform.Block, current: Continuation, context: _Context) -> None:
        for step in block.steps:
            if isinstance(step, kform.Fix):
                current.steps.append(cps.Fix([self.procedure(each) for each in step.procedures]))
            elif isinstance(step, kform.Let):
                following = _blank(step.target or Var(""))
                self.end(step.value, current, following)
                current = following
            else:
                current.steps.append(step)
        last = block.steps[-1] if block.steps else None
        if (
            isinstance(context, _Choice)
            and isinstance(last, Op)
            and isinstance(block.end, kform.Return)
            and block.end.value is last.target
            and (branch := _as_branch(last, context))
        ):
            current.steps.pop()
            current.end = branch
        else:
            self.end(block.end, current, context)

    def end(self, end: kform.End, current: Continuation, context: _Context) -> None:
        if isinstance(end, kform.Return):
            current.end = self.deliver(end.value, context)
        elif isinstance(end, kform.Abort):
            current.end = cps.Abort(end.op.primitive, end.op.args, end.op.site)
        elif isinstance(end, kform.If):
            choice = _Choice(_blank(), _blank())
            self.block(end.test, current, choice)
            self.block(end.then, choice.then, context)
            self.block(end.otherwise, choice.otherwise, context)
        else:
            if isinstance(context, _Choice):
                result = Var("")
                context = Continuation([result], [], self.deliver(result, context))
            callee: cps.Function | Primitive | None = (
                self.function(end.callee) if isinstance(end.callee, kform.Clause) else end.callee
            )
            current.end = cps.Call(end.operator, end.args, end.site, callee, context)

    def deliver(self, value: Atom, context: _Context) -> cps.End:
        if context is None:
            return cps.Return((value,))
        if isinstance(context, Continuation):
            return Jump(context, (value,))
        if isinstance(value, Const):
            return Jump(context.otherwise if value.value is False else context.then)
        return cps.Branch(lowered.IS_TRUE, (value,), self.nowhere, *context)
