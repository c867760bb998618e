"""Tests for a branching recursion's base case before the call: about half its calls are leaves.

    call fib(m) then k  =>  if m < 2 then jump k(m) else call fib(m) then k

The short paths from the function's entry to a return are copied in front of each call of itself.
Any other path makes the real call, which starts again from the entry. That is right because only
checks and operations without effects are copied, and those may be done twice.

Assumes closed functions that bind each variable once, so that a copy needs only the arguments.
"""

from __future__ import annotations

from schemeopt.base.options import Build
from schemeopt.cps.graph import continuations, copy_end, copy_steps, find_loops
from schemeopt.cps.ir import Branch, Call, Continuation, Function, Jump, Program, Return, Step
from schemeopt.cps.tidy import tidy
from schemeopt.kform.ir import Atom, Check, Op
from schemeopt.primitives.row import Flag

# The most nodes on a copied path. A call that is not a base case runs some of them twice.
_LONGEST_PATH = 5
# Each call gets its own copy, so a function that calls itself in more places is left alone.
_MOST_CALLS = 4


def inline_leaves(program: Program, build: Build) -> Program:
    for function in program.functions:
        calls = _branching_calls(function)
        if not calls:
            continue
        # Every copy is made before any is put in, so that none is copied into another.
        tests = [_BaseCases(call).copy(function.entry, call.args, {}, 0) for call in calls.values()]
        for (block, call), test in zip(calls.items(), tests, strict=True):
            if test is not None:
                block.end = Jump(test)
                text = f"the base case of {function.procedure.name} is tested before the call"
                build.remarks.add(call.site.position, "inlined", text)
        tidy(function)
    return program


def _branching_calls(function: Function) -> dict[Continuation, Call]:
    """The function's non-tail calls of itself, by block, if it has a few or has one in a loop."""
    order = continuations(function)
    calls = {
        block: block.end
        for block in order
        if type(block.end) is Call and block.end.callee is function and block.end.then
    }
    if len(calls) == 1:
        (block,) = calls
        return calls if any(block in body for body in find_loops(order).values()) else {}
    return calls if len(calls) <= _MOST_CALLS else {}


def _is_repeatable(step: Step) -> bool:
    return type(step) is Check or (type(step) is Op and step.primitive.has(Flag.DISCARD))


class _BaseCases:
    """Copies a function's quick ways to return, to stand in front of one call of it."""

    def __init__(self, call: Call) -> None:
        assert call.then is not None
        self.then = call.then
        self.real_call = Continuation([], [], call)

    def copy(
        self, block: Continuation, args: tuple[Atom, ...], outer: dict[Atom, Atom], cost: int
    ) -> Continuation | None:
        """A copy of the paths from `block` that return soon enough, or None if there are none.

        `args` are for the block's parameters. `outer` renames the variables that were bound on the
        way here, and `cost` counts the nodes on that way.
        """
        cost += len(block.steps) + (type(block.end) is not Return)
        if cost > _LONGEST_PATH or not all(map(_is_repeatable, block.steps)):
            return None
        renaming = dict(outer)
        renaming.update(zip(block.params, args, strict=True))
        steps = copy_steps(block.steps, renaming)
        end = copy_end(block.end, renaming)
        if type(end) is Return:
            return Continuation([], steps, Jump(self.then, end.args))
        if type(end) is Jump:
            following = self.copy(end.target, end.args, renaming, cost)
            return following and Continuation([], steps, Jump(following))
        if type(end) is Branch:
            arms = [self.copy(arm, (), renaming, cost) for arm in (end.then, end.otherwise)]
            end.then, end.otherwise = (arm or self.real_call for arm in arms)
            return Continuation([], steps, end) if any(arms) else None
        return None
