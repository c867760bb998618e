"""Contification: a function that always returns to the same place becomes a continuation.

    (let loop ((i 0)) (if (< i n) (loop (+ i 1)) i))  =>  loop(i): if i < n jump loop(i + 1) ...

Follows Fluet and Weeks, "Contification using dominators". In a graph with an edge from each
return point to the function called there, and from each function to those it tail-calls, a
function returns wherever its dominator does. Self tail calls become jumps as well.
"""

from __future__ import annotations

from collections import Counter, defaultdict

from schemeopt.base.options import Build
from schemeopt.base.source import Site
from schemeopt.cps.calls import CallGraph, drop_dead_functions, find_calls
from schemeopt.cps.graph import continuations, dominators, fresh, nodes, reverse_postorder, size
from schemeopt.cps.ir import Call, Continuation, Fix, Function, Jump, Move, Program, Return

# Merging a larger procedure into its one caller saves little, and the C compiler is slow on
# very large functions.
_LARGEST_MERGED = 60
# The same goes for a machine of many states, which as one loop could not be cut up again.
_MOST_STATES = 32

_Node = Function | Continuation | Program


def contify(program: Program, build: Build) -> Program:
    graph = find_calls(program)
    bodies = {function: continuations(function) for function in graph.callers}
    destinations = _find_destinations(program, graph, bodies)
    _extend_backtraces(graph, bodies, destinations)
    for function, destination in destinations.items():
        if isinstance(destination, Continuation):
            _return_to(destination, bodies[function])
    loops: dict[Function, Continuation] = {}
    for function, body in bodies.items():
        for block in body:
            call = block.end
            if type(call) is not Call or type(call.callee) is not Function:
                continue
            callee = call.callee
            if callee in destinations:
                block.end = Jump(callee.entry, call.args)
            elif (
                call.then is None
                and destinations.get(function, function) is callee
                and call.operator is callee.procedure.variable
            ):
                loops[callee] = callee.entry
                block.end = Jump(callee.entry, call.args)
    for function, header in loops.items():
        params = [fresh(param) for param in header.params]
        function.entry = Continuation(params, [], Jump(header, tuple(params)))
    for function in destinations:
        del graph.callers[function]
    drop_dead_functions(program, graph)
    return program


def _find_destinations(
    program: Program, graph: CallGraph, bodies: dict[Function, list[Continuation]]
) -> dict[Function, Function | Continuation]:
    """Where each function to contify returns: to a continuation, or as another function does."""
    edges: dict[_Node, list[_Node]] = defaultdict(list)
    for function, calls in graph.callers.items():
        if function.procedure in graph.escaping:
            edges[program].append(function)
        for caller, call in calls:
            edges[call.then or caller].append(function)
            if call.then is not None:
                edges[program].append(call.then)
    sizes = {function: size(body) for function, body in bodies.items()}
    shared = {function for function in graph.callers if _is_shared(function, graph)}
    while True:
        root: _Node = program
        order = reverse_postorder(root, edges.__getitem__)
        parents = dominators(order, edges.__getitem__)
        destinations: dict[Function, Function | Continuation] = {}
        for node in order:
            parent = parents[node]
            if isinstance(node, Function) and not isinstance(parent, Program):
                destinations[node] = (
                    destinations.get(parent, parent) if isinstance(parent, Function) else parent
                )
        states = Counter([destinations[function] for function in shared & destinations.keys()])
        apart = [
            function
            for function, destination in destinations.items()
            if _is_better_apart(function, parents[function], graph, sizes[function])
            or (function in shared and states[destination] > _MOST_STATES)
        ]
        if not apart:
            return destinations
        # Whatever these tail-call no longer returns to one known place either.
        edges[program] += apart


def _is_better_apart(function: Function, parent: _Node, graph: CallGraph, size: int) -> bool:
    procedure = function.procedure
    if procedure.inner:
        return False
    if procedure.position.library and not _entry(function, graph):
        # A fault in it is reported at the user's call, so the calls must stay apart.
        return True
    return isinstance(parent, Continuation) and size > _LARGEST_MERGED


def _is_shared(function: Function, graph: CallGraph) -> bool:
    return len({caller for caller, _ in graph.callers[function]} - {function}) > 1


def _entry(function: Function, graph: CallGraph) -> Site | None:
    """The place of the calls that enter it, if there is only one."""
    sites = {call.site for caller, call in graph.callers[function] if caller is not function}
    return sites.pop() if len(sites) == 1 else None


def _return_to(destination: Continuation, body: list[Continuation]) -> None:
    for block in body:
        if type(block.end) is Return:
            block.end = Jump(destination, block.end.args)
        elif type(block.end) is Call and block.end.then is None:
            block.end.then = destination


def _extend_backtraces(
    graph: CallGraph,
    bodies: dict[Function, list[Continuation]],
    destinations: dict[Function, Function | Continuation],
) -> None:
    """A merged procedure has no frame to show, so its sites name the call that entered it."""
    entered_at: dict[Function, Site | None] = {}
    for function, calls in graph.callers.items():
        if function not in destinations:
            continue
        entry = None if function.procedure.inner else _entry(function, graph)
        outer = entered_at[function] = entry or entered_at.get(calls[0].caller)
        if outer is not None:
            for block in bodies[function]:
                for node in nodes(block):
                    if not isinstance(node, (Fix, Move, Jump, Return)):
                        node.site = _called_from(node.site, outer)


def _called_from(site: Site, outer: Site) -> Site:
    caller = outer if site.caller is None else _called_from(site.caller, outer)
    return Site(site.position, site.procedure, caller)
