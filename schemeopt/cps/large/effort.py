"""The `effort` pass: estimate how often each function runs, and spend on it accordingly.

The main procedure runs once. A call runs as often as its function, and _TURNS times more for each
loop or recursion around it. So does the body of a closure, as if a loop called it.

The fastest code takes several times as long to build as *plain* code. A program has a budget for
it, which goes to the functions that run most. The estimate decides only how fast the code is, never
what it does.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable

from schemeopt.base.options import Build, Effort
from schemeopt.cps.graph import continuations, find_loops, nodes, operands, reverse_postorder
from schemeopt.cps.ir import Branch, Call, Continuation, End, Function, Program, Step
from schemeopt.kform.ir import Atom, Label, Op

_TURNS = 100.0
_VERY_OFTEN = 1e100
# By `weight`: how much gets full effort, and the size up to which even what runs once does.
_BUDGET = 8000
_SMALL_PROGRAM = 3000
# What an arithmetic operation adds to a weight, since `numbers` will make it several nodes.
_ARITHMETIC = 4
# A program with more anonymous thunks than this is taken for a suite of tests. Each runs once.
_FEW_THUNKS = 50

# How often a function runs each of those that it mentions, for each time that it runs itself.
_Mentions = dict[Function, float]


def choose_effort(program: Program, build: Build) -> Program:
    orders = {function: continuations(function) for function in program.functions}
    turns = {function: _turns(order) for function, order in orders.items()}
    runs = _estimate_runs(program, orders, turns)
    heat = {each: runs[each] * max(turns[each].values(), default=1) for each in runs}
    spent = 0
    # By order of magnitude, so that an edit seldom changes the ranking.
    for function in sorted(orders, key=lambda each: -int(math.log(heat.get(each, 1), _TURNS))):
        spent += sum(map(weight, orders[function]))
        function.runs_once = runs.get(function, 1) < _TURNS
        if heat.get(function, 1) < _TURNS:
            function.effort = Effort.LEAST if spent > _SMALL_PROGRAM else Effort.FULL
        elif spent > _BUDGET:
            function.effort = Effort.PLAIN
            text = f"{function.procedure.name or 'this lambda'} gets plain code"
            cause = "the program is large, and other procedures seem to run more often"
            build.remarks.add(function.procedure.position, "plain", f"{text}: {cause}")
    return program


def weight(block: Continuation) -> int:
    """About how many nodes the block will come to."""
    return len(block.steps) + 1 + _ARITHMETIC * len(arithmetic_in(nodes(block)))


def arithmetic_in(found: Iterable[Step | End]) -> list[Op | Branch]:
    """The operations of which `numbers` may make two versions."""
    return [
        node
        for node in found
        if (type(node) is Op and (node.primitive.on_fixnums or node.primitive.on_flonums))
        or (type(node) is Branch and (node.predicate.on_fixnums or node.predicate.on_flonums))
    ]


def _turns(order: list[Continuation]) -> dict[Continuation, float]:
    """How often each block in a loop runs, for each run of its function."""
    depths = Counter([block for body in find_loops(order).values() for block in body])
    return {block: _TURNS ** min(depth, 10) for block, depth in depths.items()}


def _estimate_runs(
    program: Program,
    orders: dict[Function, list[Continuation]],
    turns: dict[Function, dict[Continuation, float]],
) -> dict[Function, float]:
    """Callers come before their callees, except where a call closes a recursion."""
    closures: dict[Atom | None, list[Function]] = {
        procedure.label: procedure.functions for procedure in program.procedures
    }
    thunks = {each for each in orders if _is_thunk(each)}
    called_once = thunks if len(thunks) > _FEW_THUNKS else set()
    mentions = {
        each: _mentions(orders[each], turns[each], closures, called_once) for each in orders
    }
    [main] = program.procedures[0].functions
    order = reverse_postorder(main, lambda function: list(mentions[function]))
    rank = {function: index for index, function in enumerate(order)}
    recursive = {other for each in order for other in mentions[each] if rank[other] <= rank[each]}
    runs = dict.fromkeys(order, 0.0) | {main: 1.0}
    for function in order:
        runs[function] = min(runs[function] * (_TURNS if function in recursive else 1), _VERY_OFTEN)
        for other, count in mentions[function].items():
            if rank[other] > rank[function]:
                runs[other] += runs[function] * count
    return runs


def _is_thunk(function: Function) -> bool:
    procedure = function.procedure
    return function.required == 0 and (procedure.inner or not procedure.name)


def _mentions(
    order: list[Continuation],
    turns: dict[Continuation, float],
    closures: dict[Atom | None, list[Function]],
    called_once: set[Function],
) -> _Mentions:
    found: _Mentions = {}
    for block in order:
        count = turns.get(block, 1)
        if type(block.end) is Call and type(block.end.callee) is Function:
            found[block.end.callee] = found.get(block.end.callee, 0) + count
        for label in [a for node in nodes(block) for a in operands(node) if type(a) is Label]:
            for function in closures[label]:
                calls = 1 if function in called_once else _TURNS
                found[function] = found.get(function, 0) + count * calls
    return found
