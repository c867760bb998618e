"""From K-normal form to continuation-passing style.

    x = f(a); g(x)  =>  call f(a) then k;  k(x): tail call g(x)

Each block is converted in a *context*, which says where its value goes. A Let makes one
continuation for the rest of its block, and an If makes one for each branch. However deeply `if`s
nest, their arms only jump to those, so no code is copied, and `(if (and a b) x y)` makes no
boolean. The result shares its variables, Ops and Checks with the K-normal form.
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

# The longest constant list whose search becomes a chain of branches.
_MOST_CASES = 128
# Values of these types are `eqv?` only if they are `eq?`.
_IMMEDIATE = types.FIXNUM | types.CHAR | types.SYMBOL | types.BOOLEAN | types.NULL


class _Choice(NamedTuple):
    then: Continuation
    otherwise: Continuation


# Where a value goes: to a continuation, to the choice of an If's branch, or (None) to the caller.
_Context = Continuation | _Choice | None


def convert(program: kform.Program, build: Build) -> cps.Program:
    clause = kform.Clause([], False, program.body)
    main = kform.Procedure(Var("main"), [clause], "", program.position)
    return cps.Program([_Converter(Site(program.position)).procedure(main)])


def _blank(*params: Var) -> Continuation:
    """A continuation whose steps and end are yet to be filled in."""
    return Continuation(list(params), [], cps.Return(()))


def _as_branch(test: Op, choice: _Choice) -> cps.End | None:
    """A branch that does the work of a test's last operation, or None if there is none.

    A predicate branches directly. So does the search of a constant list that `case` expands to,
    whose chain of `eq?` the emitter can turn into a `switch`:

        (if (memv x '(1 2)) a b)  =>  if eq?(x, 1) then a else if eq?(x, 2) then a else b
    """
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
        # The site of a test for #f, which cannot fail.
        self.nowhere = nowhere
        self.functions: dict[kform.Clause, cps.Function] = {}
        # Stands for the procedure of a function whose definition has not been reached.
        self.unplaced = cps.Procedure(Var(""), "", nowhere.position)

    def function(self, clause: kform.Clause) -> cps.Function:
        """The clause's function, made at its first mention: a call may precede the definition."""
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
        """Appends the block's code to `current`, and to the continuations that its Lets begin."""
        for step in block.steps:
            if isinstance(step, kform.Fix):
                current.steps.append(cps.Fix([self.procedure(each) for each in step.procedures]))
            elif isinstance(step, kform.Let):
                following = _blank(step.target or Var(""))
                self.end(step.value, current, following)
                current = following
            else:
                current.steps.append(step)
        # If a test ends by returning the result of its last operation, that may be the branch.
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
        """Ends `current` with code that sends the value of `end` to the context."""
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
        """The end that sends an atom to the context. A constant makes its choice at once."""
        if context is None:
            return cps.Return((value,))
        if isinstance(context, Continuation):
            return Jump(context, (value,))
        if isinstance(value, Const):
            return Jump(context.otherwise if value.value is False else context.then)
        return cps.Branch(lowered.IS_TRUE, (value,), self.nowhere, *context)
