"""Build a list from its front, in a loop: tail recursion modulo cons (Friedman and Wise).

    call self(rest) then k;  k(r): return cons(x, r)
        =>  p = cons(x, '()); set-cdr!(last, p); jump again(rest, first, p)

The function runs as before until its first such call, and then enters a copy of itself whose every
result goes in the last pair. A continuation captured meanwhile would see that pair change, so the
function must make no other call if the program captures any.
"""

from __future__ import annotations

from schemeopt.base.datum import NULL
from schemeopt.base.options import Build
from schemeopt.cps.graph import (
    captures_continuations,
    continuations,
    copy_end,
    copy_steps,
    fresh,
    redirect,
    size,
)
from schemeopt.cps.ir import Call, Continuation, Function, Jump, Program, Return
from schemeopt.cps.tidy import propagate_params, tidy
from schemeopt.kform.ir import Atom, Const, Op, Var
from schemeopt.primitives import lowered, primitive, types

_LARGEST_COPIED = 60
_CONS, _SET_CDR = primitive("cons"), primitive("set-cdr!")
_FIELD_LOADS = (lowered.FREE, lowered.SHARED)


def build_lists_forwards(program: Program, build: Build) -> Program:
    captures = captures_continuations(program)
    for function in program.functions:
        order = continuations(function)
        calls = [block for block in order if type(block.end) is Call]
        builders = [block for block in calls if _conses_onto_itself(block, function)]
        if builders and size(order) <= _LARGEST_COPIED and (not captures or builders == calls):
            _rewrite(function, order, builders)
            propagate_params(function)
            tidy(function)
            text = f"{function.procedure.name} builds its list in a loop, not on the stack"
            build.remarks.add(function.procedure.position, "loop", text)
    return program


def _field_loads(function: Function) -> list[Op]:
    steps = function.entry.steps
    return [step for step in steps if type(step) is Op and step.primitive in _FIELD_LOADS]


def _conses_onto_itself(block: Continuation, function: Function) -> bool:
    call = block.end
    if type(call) is not Call or call.callee is not function or call.then is None:
        return False
    # The copy goes on using the fields that were loaded on entry.
    holders = {load.args[0] for load in _field_loads(function)}
    if any(
        p in holders and p is not arg
        for p, arg in zip(function.entry.params, call.args, strict=True)
    ):
        return False
    then = call.then
    if len(then.params) != 1 or not then.steps or type(then.end) is not Return:
        return False
    made: list[Atom | None] = [then.params[0]]
    for step in then.steps:
        if type(step) is not Op or step.primitive is not _CONS:
            return False
        if step.args[1] is not made[-1] or step.args[0] in made:
            return False
        made.append(step.target)
    return then.end.args == (made[-1],)


def _rewrite(function: Function, order: list[Continuation], builders: list[Continuation]) -> None:
    first, last = Var("first", types.PAIR), Var("last", types.PAIR)
    site = function.site
    loads = _field_loads(function)
    renaming: dict[Atom, Atom] = {}
    copies: dict[Continuation, Continuation] = {}
    for block in order:
        params = [fresh(param) for param in block.params]
        renaming.update(zip(block.params, params, strict=True))
        steps = copy_steps([step for step in block.steps if step not in loads], renaming)
        copies[block] = Continuation(params, steps, copy_end(block.end, renaming), block.name)
    again = copies[function.entry]
    again.params += [first, last]
    result = Var("")
    finish = Continuation([result], [Op(None, _SET_CDR, (last, result), site)], Return((first,)))
    for copy in copies.values():
        redirect(copy.end, copies)
    for block in builders:
        front, back, args = _cons_early(block)
        block.end = Jump(again, (*args, front, back))
        copy = copies[block]
        front, back, args = _cons_early(copy)
        copy.steps.append(Op(None, lowered.APPEND_PAIR, (last, front), site))
        copy.end = Jump(again, (*args, first, back))
    for copy in copies.values():
        if type(copy.end) is Return:
            copy.end = Jump(finish, copy.end.args)
        elif type(copy.end) is Call and copy.end.then is None:
            copy.end.then = finish


def _cons_early(block: Continuation) -> tuple[Atom, Atom, tuple[Atom, ...]]:
    """Make the pairs before the call: the first and the last of them, and the call's arguments."""
    call = block.end
    assert type(call) is Call and call.then is not None
    steps = copy_steps(call.then.steps, {call.then.params[0]: Const(NULL)})
    block.steps += steps
    pairs = [step.target for step in steps if type(step) is Op and step.target]
    return pairs[-1], pairs[0], call.args
