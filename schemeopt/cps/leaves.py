"""Test for a branching recursion's base case before the call: about half of its calls are leaves.

    call fib(m) then k  =>  if m < 2 then jump k(m) else call fib(m) then k

Only operations without effects are copied, so the call may do them again.
"""

from __future__ import annotations

from schemeopt.base.options import Build
from schemeopt.cps.graph import continuations, copy_end, copy_steps, find_loops
from schemeopt.cps.ir import Branch, Call, Continuation, Jump, Program, Return, Step
from schemeopt.cps.tidy import tidy
from schemeopt.kform.ir import Atom, Check, Op
from schemeopt.primitives.row import Flag

# The nodes on the way to a base case, which a call that is not one pays for twice.
_LONGEST_PATH = 5
_MOST_CALLS = 4


def inline_leaves(program: Program, build: Build) -> Program:
    for function in program.functions:
        order = continuations(function)
        calls = [
            (block, block.end)
            for block in order
            if type(block.end) is Call and block.end.callee is function and block.end.then
        ]
        in_loops = set().union(*find_loops(order).values()) if len(calls) == 1 else set()
        if not (2 <= len(calls) <= _MOST_CALLS or (calls and calls[0][0] in in_loops)):
            continue
        # All are made before any is put in, since a call may itself be on the way to a base case.
        tests = [_Peeler(call).entering(function.entry, call.args, {}, 0) for _, call in calls]
        for (block, call), test in zip(calls, tests, strict=True):
            if test is not None:
                block.end = Jump(test)
                text = f"the base case of {function.procedure.name} is tested before the call"
                build.remarks.add(call.site.position, "inlined", text)
        tidy(function)
    return program


def _is_repeatable(step: Step) -> bool:
    return type(step) is Check or (type(step) is Op and step.primitive.has(Flag.DISCARD))


class _Peeler:
    def __init__(self, call: Call) -> None:
        assert call.then is not None
        self.then = call.then
        self.real_call = Continuation([], [], call)

    def entering(
        self, block: Continuation, args: tuple[Atom, ...], outer: dict[Atom, Atom], cost: int
    ) -> Continuation | None:
        """A copy of the paths from `block` to a quick return, if there are any."""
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
            following = self.entering(end.target, end.args, renaming, cost)
            return following and Continuation([], steps, Jump(following))
        if type(end) is Branch:
            arms = [self.entering(arm, (), renaming, cost) for arm in (end.then, end.otherwise)]
            end.then, end.otherwise = (arm or self.real_call for arm in arms)
            return Continuation([], steps, end) if any(arms) else None
        return None
