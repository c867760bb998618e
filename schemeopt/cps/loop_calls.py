"""Inlines small functions into the innermost loops that call them.

    loop(j): ... call cell(g, i, j) then k ...  =>  loop(j): ... the body of cell; jump k(x) ...

cp0 weighs each call alike. In a loop a larger body is worth its copy, but only if no call remains
there: the loop then needs no frame, and `loops` can test its checks once. So either all the calls
of a loop are inlined, with the calls that those make, or none is.

Assumes closed functions that bind each variable once.
"""

from __future__ import annotations

from schemeopt.base.options import Build
from schemeopt.base.remarks import Bearing
from schemeopt.cps.graph import continuations, find_loops, makes_call, size
from schemeopt.cps.inlining import body_for
from schemeopt.cps.ir import Call, Continuation, Function, Jump, Program
from schemeopt.cps.tidy import propagate_params, tidy

# In nodes: what may be copied into one loop, and into the program apart from its share of growth.
_MOST_FOR_A_LOOP = 160
_ALLOWANCE = 300
_GROWTH = 0.03


def inline_into_loops(program: Program, build: Build) -> Program:
    orders = {function: continuations(function) for function in program.functions}
    budget = _ALLOWANCE + _GROWTH * sum([size(order) for order in orders.values()])
    costs = _Costs()
    inlined: set[Function] = set()
    for function, order in orders.items():
        before = budget
        for blocks in _calls_of_innermost_loops(order):
            cost = sum([costs.of_call(block) for block in blocks])
            if cost <= min(_MOST_FOR_A_LOOP, budget):
                budget -= cost
                for block in blocks:
                    _inline(block, inlined, build)
        if budget < before:
            propagate_params(function)
            tidy(function)
    if inlined:
        _drop_uncalled(program, inlined)
    return program


def _calls_of_innermost_loops(order: list[Continuation]) -> list[list[Continuation]]:
    loops = find_loops(order)
    innermost = [body for body in loops.values() if len(body.intersection(loops)) == 1]
    return [[block for block in order if block in body and makes_call(block)] for body in innermost]


class _Costs:
    """How many nodes it takes to inline a call, with all the calls that this brings in."""

    def __init__(self) -> None:
        self.known: dict[Function, float] = {}

    def of_call(self, block: Continuation) -> float:
        """Infinite if the callee is unknown, or leads to a loop or a recursion."""
        if type(block.end) is not Call:
            return 0
        callee = block.end.callee
        if type(callee) is not Function:
            return float("inf")
        if callee not in self.known:
            self.known[callee] = float("inf")
            order = continuations(callee)
            if size(order) <= _MOST_FOR_A_LOOP and not find_loops(order):
                self.known[callee] = size(order) + sum([self.of_call(each) for each in order])
        return self.known[callee]


def _inline(block: Continuation, inlined: set[Function], build: Build) -> None:
    """Replaces the call that ends `block` by a copy of its callee, and then the copy's calls."""
    call = block.end
    assert type(call) is Call and type(call.callee) is Function and call.then is not None
    inlined.add(call.callee)
    procedure = call.callee.procedure
    copies = body_for(call, call.callee)
    block.end = Jump(copies[0], call.args)
    text = f"inlined {procedure.name or 'lambda'}, so that its loop makes no call"
    build.remarks.add(call.site.position, "inlined", text, Bearing.MAKES_UP)
    for copy in [each for each in copies if makes_call(each)]:
        _inline(copy, inlined, build)


def _drop_uncalled(program: Program, inlined: set[Function]) -> None:
    """Drops the inlined functions that nothing calls any more, and that do not escape."""
    while True:
        ends = [block.end for function in program.functions for block in continuations(function)]
        called = {end.callee for end in ends if type(end) is Call}
        dead = {each for each in inlined - called if each.procedure.label is None}
        if not dead:
            break
        inlined -= dead
        for procedure in program.procedures:
            procedure.functions = [each for each in procedure.functions if each not in dead]
    program.procedures = [each for each in program.procedures if each.functions or each.label]
