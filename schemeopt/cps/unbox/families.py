"""Find the sets of functions that may change how they return.

    (define (f x) (g x))    ; g returns straight to the callers of f

Functions that tail calls connect return to the same continuations, so they must all return in one
way. Such a set is a *family*. It is *closed* if no member escapes or tail-calls something unknown.
Then every return and every continuation that receives one is in sight, and can be rewritten.
"""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from schemeopt.cps.graph import continuations
from schemeopt.cps.ir import Call, Continuation, Function, Kind, Program


class Receiver(NamedTuple):
    """The continuation of a non-tail call, and the function that it belongs to."""

    function: Function
    block: Continuation


class Family(NamedTuple):
    functions: list[Function]
    receivers: list[Receiver]


def closed_families(program: Program) -> list[Family]:
    """The connected components of the graph of tail calls, but for those with an exposed member."""
    neighbours: dict[Function, list[Function]] = defaultdict(list)
    receivers: dict[Function, list[Receiver]] = defaultdict(list)
    exposed = {function for function in program.functions if function.kind is Kind.ESCAPING}
    for function in program.functions:
        for block in continuations(function):
            call = block.end
            if type(call) is not Call:
                continue
            if type(call.callee) is not Function:
                if call.then is None:
                    exposed.add(function)
            elif call.then is None:
                neighbours[function].append(call.callee)
                neighbours[call.callee].append(function)
            else:
                receivers[call.callee].append(Receiver(function, call.then))
    return [
        Family(members, [receiver for member in members for receiver in receivers[member]])
        for members in _components(program.functions, neighbours)
        if exposed.isdisjoint(members)
    ]


def _components(
    functions: list[Function], neighbours: dict[Function, list[Function]]
) -> list[list[Function]]:
    """By breadth-first search: a component's list is also its queue."""
    components = []
    seen: set[Function] = set()
    for first in functions:
        if first not in seen:
            seen.add(first)
            members = [first]
            for member in members:
                new = [each for each in dict.fromkeys(neighbours[member]) if each not in seen]
                seen.update(new)
                members += new
            components.append(members)
    return components
