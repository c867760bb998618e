"""Builds a list from its front, in a loop: tail recursion modulo cons (Friedman and Wise).

    call self(rest) then k;  k(r): return cons(x, r)
        =>  p = cons(x, '()); set-cdr!(last, p); jump again(rest, first, p)

A *builder* is a block that ends in such a call. Its pairs can be made before the call, since their
cars are already computed, and only the last cdr has to wait. The function runs as before until its
first builder, and then enters `again`: a copy of its body that also has the list's `first` and
`last` pair. Where the original returns a value, the copy stores it in the cdr of `last` and returns
`first`.

Nothing else can reach the unfinished list. But a continuation that returned twice into the loop
would change a list that had already been returned. So no call that the function makes may be
one that can return twice.

Assumes closed functions that bind each variable once.
"""

from __future__ import annotations

from typing import NamedTuple

from schemeopt.base.datum import NULL
from schemeopt.base.options import Build
from schemeopt.cps.graph import (
    continuations,
    copy_end,
    copy_steps,
    fresh,
    redirect,
    return_to,
    size,
)
from schemeopt.cps.ir import Call, Continuation, Function, Jump, Program, Return
from schemeopt.cps.reentry import Reentry
from schemeopt.cps.tidy import propagate_params, tidy
from schemeopt.kform.ir import Atom, Const, Op, Var
from schemeopt.primitives import lowered, primitive, types

_LARGEST_COPIED = 60
_CONS, _SET_CDR = primitive("cons"), primitive("set-cdr!")
_FIELD_LOADS = (lowered.FREE, lowered.SHARED)


def build_lists_forwards(program: Program, build: Build) -> Program:
    reentry = Reentry(program, build)
    for function in program.functions:
        order = continuations(function)
        calls = [block for block in order if type(block.end) is Call]
        builders = [block for block in calls if _is_builder(block, function)]
        if not builders or size(order) > _LARGEST_COPIED:
            continue
        if not any(map(reentry.may_return_twice, calls)):
            _rewrite(function, order, builders)
            propagate_params(function)
            tidy(function)
            text = f"{function.procedure.name} builds its list in a loop, not on the stack"
            build.remarks.add(function.procedure.position, "loop", text)
    return program


def _field_loads(function: Function) -> list[Op]:
    """The steps by which the function reads its free variables from a closure or shared record."""
    steps = function.entry.steps
    return [step for step in steps if type(step) is Op and step.primitive in _FIELD_LOADS]


def _is_builder(block: Continuation, function: Function) -> bool:
    call = block.end
    if type(call) is not Call or call.callee is not function or call.then is None:
        return False
    return _keeps_environment(call, function) and _only_conses(call.then)


def _keeps_environment(call: Call, function: Function) -> bool:
    """Does the call pass on the same closure and records? The loop does not load fields again."""
    holders = {load.args[0] for load in _field_loads(function)}
    pairs = zip(function.entry.params, call.args, strict=True)
    return all(arg is param for param, arg in pairs if param in holders)


def _only_conses(then: Continuation) -> bool:
    """Is it k(r): return cons(x, ... cons(y, r)), where no car is `r` or one of the new pairs?"""
    if len(then.params) != 1 or not then.steps or type(then.end) is not Return:
        return False
    tails: list[Atom | None] = [then.params[0]]
    for step in then.steps:
        if type(step) is not Op or step.primitive is not _CONS:
            return False
        if step.args[1] is not tails[-1] or step.args[0] in tails:
            return False
        tails.append(step.target)
    return then.end.args == (tails[-1],)


def _rewrite(function: Function, order: list[Continuation], builders: list[Continuation]) -> None:
    """Adds the loop `again`. An original builder starts the list, and its copy extends it."""
    first, last = Var("first", types.PAIR), Var("last", types.PAIR)
    site = function.site
    copies = _copy_body(function, order)
    again = copies[function.entry]
    again.params += [first, last]
    result = Var("")
    finish = Continuation([result], [Op(None, _SET_CDR, (last, result), site)], Return((first,)))
    for block in builders:
        pairs = _cons_early(block)
        block.end = Jump(again, (*block.end.args, pairs.first, pairs.last))
        copy = copies[block]
        pairs = _cons_early(copy)
        copy.steps.append(Op(None, lowered.APPEND_PAIR, (last, pairs.first), site))
        copy.end = Jump(again, (*copy.end.args, first, pairs.last))
    return_to(finish, copies.values())


def _copy_body(function: Function, order: list[Continuation]) -> dict[Continuation, Continuation]:
    """A copy of each block, with new variables. The copies share the fields loaded on entry."""
    loads = _field_loads(function)
    renaming: dict[Atom, Atom] = {}
    copies: dict[Continuation, Continuation] = {}
    for block in order:
        params = [fresh(param) for param in block.params]
        renaming.update(zip(block.params, params, strict=True))
        steps = copy_steps([step for step in block.steps if step not in loads], renaming)
        copies[block] = Continuation(params, steps, copy_end(block.end, renaming), block.name)
    for copy in copies.values():
        redirect(copy.end, copies)
    return copies


class _Pairs(NamedTuple):
    """The two ends of a new piece of the list."""

    first: Var
    last: Var


def _cons_early(builder: Continuation) -> _Pairs:
    """Appends to a builder the conses that follow its call, with '() for the call's result."""
    call = builder.end
    assert type(call) is Call and call.then is not None
    steps = copy_steps(call.then.steps, {call.then.params[0]: Const(NULL)})
    builder.steps += steps
    made = [step.target for step in steps if type(step) is Op and step.target]
    return _Pairs(first=made[-1], last=made[0])
