"""Inlines a call through a closure, if it can reach only a few small procedures.

    call key(x) then k   =>   if %has-code?(key, &price) then the body of price; jump k(...)
                              else the body of weight; jump k(...)

Type inference has listed every procedure that the operator can be, so the last needs no test.

The processor predicts a call through a closure well. The gain is in what a call prevents: the
caller's variables need no frame, its loop may be freed of checks, and it may be inlined in its
turn. So a call is left alone unless all its callees can be inlined, and none makes a call.

Assumes closed functions that bind each variable once.
"""

from __future__ import annotations

from typing import NamedTuple

from schemeopt.base.options import Build
from schemeopt.base.remarks import Bearing
from schemeopt.cps.graph import blocks_in_loops, continuations, find_loops, size
from schemeopt.cps.inlining import body_for
from schemeopt.cps.ir import Branch, Call, Continuation, Function, Jump, Procedure, Program
from schemeopt.cps.tidy import propagate_params, tidy
from schemeopt.kform.ir import Var
from schemeopt.primitives import lowered

# With more, the tests would cost as much as the call.
_MOST_CALLEES = 8
# In nodes: what may be copied for one call, and into the program apart from its share of growth.
_MOST_FOR_A_CALL = 48
_ALLOWANCE = 150
_GROWTH = 0.02
# A second round inlines the procedures that the first has left without calls.
_ROUNDS = 2


class _Plan(NamedTuple):
    caller: Function
    block: Continuation
    callees: list[Function]
    cost: int
    is_in_loop: bool


def inline_closure_calls(program: Program, build: Build) -> Program:
    """Calls in loops go first, and the cheapest of those, in case the budget runs out."""
    procedures = {each.variable: each for each in program.procedures if each.label}
    orders = {function: continuations(function) for function in program.functions}
    budget = _ALLOWANCE + _GROWTH * sum([size(order) for order in orders.values()])
    for _ in range(_ROUNDS):
        plans = [
            plan
            for function, order in orders.items()
            for plan in _plans(function, order, procedures)
            # Outside its loops the top level runs once.
            if plan.is_in_loop or function.procedure is not program.procedures[0]
        ]
        changed: dict[Function, None] = {}
        for plan in sorted(plans, key=lambda plan: (not plan.is_in_loop, plan.cost)):
            if plan.cost <= budget:
                budget -= plan.cost
                _inline(plan, build)
                changed[plan.caller] = None
        if not changed:
            break
        for function in changed:
            propagate_params(function)
            tidy(function)
            orders[function] = continuations(function)
    return program


def _plans(
    caller: Function, order: list[Continuation], procedures: dict[Var, Procedure]
) -> list[_Plan]:
    found = {block: callees for block in order if (callees := _callees(block, procedures))}
    in_loops = blocks_in_loops(order) if found else set()
    plans = []
    for block, callees in found.items():
        bodies = [continuations(callee) for callee in callees]
        cost = sum([1 + size(body) for body in bodies])
        if cost <= _MOST_FOR_A_CALL and all(map(_is_straight, bodies)):
            plans.append(_Plan(caller, block, callees, cost, block in in_loops))
    return plans


def _callees(block: Continuation, procedures: dict[Var, Procedure]) -> list[Function]:
    """All the functions that the block's unknown call may run, or nothing if one is in doubt."""
    call = block.end
    if type(call) is not Call or call.callee is not None or type(call.operator) is not Var:
        return []
    possible = call.operator.procedures
    if len(possible) > _MOST_CALLEES:
        return []
    clauses = [_clause_for(call, procedures[each]) for each in possible if each in procedures]
    callees = [each for each in clauses if each]
    return callees if len(callees) == len(possible) else []


def _clause_for(call: Call, procedure: Procedure) -> Function | None:
    """The clause that the call runs, unless that needs a rest list."""
    for function in procedure.functions:
        if function.rest and len(call.args) >= function.required:
            break
        if len(call.args) == function.required:
            return function
    return None


def _is_straight(body: list[Continuation]) -> bool:
    return not any(type(block.end) is Call for block in body) and not find_loops(body)


def _inline(plan: _Plan, build: Build) -> None:
    """Builds the chain of tests from its end."""
    call = plan.block.end
    assert type(call) is Call and call.operator is not None
    chain: Continuation | None = None
    for callee in reversed(plan.callees):
        procedure = callee.procedure
        assert procedure.label is not None
        args = call.args if procedure.static else (*call.args, call.operator)
        body = Continuation([], [], Jump(body_for(call, callee)[0], args))
        if chain is not None:
            operands = (call.operator, procedure.label)
            body = Continuation([], [], Branch(lowered.HAS_CODE, operands, call.site, body, chain))
        chain = body
    assert chain is not None
    plan.block.end = Jump(chain)
    text = f"inlined all {len(plan.callees)} procedures that this call may reach"
    build.remarks.add(call.site.position, "inlined", text, Bearing.MAKES_UP)
