"""Decide where a function tests the heap limit and the depth of the C stack.

Inline allocation needs a test first, which is good for a fixed number of words until the next
call or turn of a loop; or, if the function is about to return, one test on the way out.
C helpers never overrun the heap, so a test only has to follow them soon: before a loop turns
or the function leaves. The stack test counts, because a helper that fills the nursery trips it.
"""

from __future__ import annotations

from collections.abc import Container
from typing import NamedTuple

from schemeopt.cps.graph import continuations, find_loops, makes_call, predecessors, successors
from schemeopt.cps.ir import Branch, Call, Continuation, End, Function, Jump, Poll, Return, Step
from schemeopt.kform.ir import Op
from schemeopt.primitives import types
from schemeopt.primitives.row import Flag

# Half of SCM_INLINE_RESERVE: an allocation tested before may be followed by one tested after.
RESERVE = 2048
# Larger objects are allocated by a helper.
LARGEST_INLINE_OBJECT = 256


class _Account(NamedTuple):
    # How many more words may be allocated inline.
    credit: int = 0
    # A test has been made since the last call or turn of a loop.
    tested: bool = False
    # A helper may have allocated without one.
    owing: bool = False
    # Only a failed guard leads here.
    rare: bool = False


def _inline_words(node: Step | End) -> int:
    if type(node) is not Op or node.primitive.allocation is None:
        return 0
    words = len(node.args) + node.primitive.allocation.overhead
    # The collector may need a second word of an empty object.
    return max(words, 2) if words <= LARGEST_INLINE_OBJECT else 0


def _calls_allocating_helper(node: Step | End) -> bool:
    if type(node) is Branch:
        return not node.predicate.has(Flag.NO_ALLOCATION)
    return type(node) is Op and not (node.primitive.has(Flag.NO_ALLOCATION) or _inline_words(node))


def place_polls(function: Function, callers: set[Function], interruptible: bool) -> None:
    """`callers` are the functions that make calls which return. Edges must be split."""
    order = continuations(function)
    sources = predecessors(order, successors)
    loops = find_loops(order)
    repeated = set().union(*loops.values())
    accounts: dict[Continuation, _Account] = {}
    for block in order:
        if block is function.entry:
            account = _enter(function, function in callers, interruptible)
        elif block in loops:
            account = _Account()
            if interruptible:
                block.steps.insert(0, Poll(function.site))
        else:
            if block in repeated:
                _settle_rare_paths(sources[block], accounts, function)
            incoming = [accounts[source] for source in sources[block]]
            first = sources[block][0].end
            account = _Account(
                min([each.credit for each in incoming]),
                all(each.tested for each in incoming),
                any(each.owing for each in incoming),
                all(each.rare for each in incoming)
                or (type(first) is Branch and first.guard and first.otherwise is block),
            )
        account = _place_in(block, account, function)
        end = block.end
        if makes_call(block):
            assert type(end) is Call
            account = _Account(owing=account.owing and end.callee not in callers)
        elif account.owing and _must_settle(end, function, callers, loops):
            if type(end) is Return and _may_poll_result(function):
                end.polls = True
            else:
                block.steps.append(Poll(function.site))
            account = _Account(RESERVE, tested=True)
        accounts[block] = account


def _settle_rare_paths(
    sources: list[Continuation], accounts: dict[Continuation, _Account], function: Function
) -> None:
    """Before they join the usual path of a loop, so that it does not pay their debts."""
    usual = [accounts[source] for source in sources if not accounts[source].rare]
    if usual and not any(account.owing for account in usual):
        for source in sources:
            if accounts[source].owing:
                source.steps.append(Poll(function.site))
                accounts[source] = _Account(RESERVE, tested=True, rare=True)


def _enter(function: Function, makes_calls: bool, interruptible: bool) -> _Account:
    steps = function.entry.steps
    allocates = makes_calls and any(_inline_words(step) for step in steps)
    if makes_calls or interruptible:
        steps.insert(0, Poll(function.site, heap=allocates or interruptible, stack=makes_calls))
        return _Account(tested=True)
    # The list of further arguments was made by a helper.
    return _Account(owing=function.rest)


def _may_poll_result(function: Function) -> bool:
    return len(function.results) == 1 and function.results[0] != types.DOUBLE


def _must_settle(
    end: End, function: Function, callers: set[Function], loops: Container[Continuation]
) -> bool:
    if type(end) is Call:
        return end.callee not in callers
    return type(end) is Return or (type(end) is Jump and end.target in loops)


def _place_in(block: Continuation, account: _Account, function: Function) -> _Account:
    credit, tested, owing, rare = account
    remaining = sum([_inline_words(step) for step in block.steps])
    returns = type(block.end) is Return and _may_poll_result(function)
    steps: list[Step] = []
    for step in block.steps:
        words = _inline_words(step)
        if words > credit and returns and remaining <= RESERVE:
            assert type(block.end) is Return
            block.end.polls, credit = True, RESERVE
        elif words > credit:
            assert type(step) is Op
            steps.append(Poll(step.site))
            credit, tested, owing = RESERVE, True, False
        elif type(step) is Poll and step.heap:
            credit, tested, owing = RESERVE, True, False
        credit -= words
        remaining -= words
        owing |= not tested and _calls_allocating_helper(step)
        steps.append(step)
    block.steps = steps
    owing |= not tested and _calls_allocating_helper(block.end)
    return _Account(credit, tested, owing, rare)
