"""Contification: a function that always returns to the same place becomes a continuation.

    (let loop ((i 0)) (if (< i n) (loop (+ i 1)) i))  =>  loop(i): if i < n jump loop(i + 1) ...

Such a function needs no return address, so its calls become jumps, and its returns become jumps to
that place. Its body is *merged* into the function that holds the place. A function's tail calls of
itself become jumps too, whether or not it is merged.

Follows Fluet and Weeks, "Contification using dominators". The *return graph* has an edge
- from a root to each escaping function and to each return point,
- from each return point to the function that is called there, and
- from each function to those that it tail-calls.
A path from the root is a way for a function to get its return address. So a function whose
immediate dominator is not the root always returns where that dominator does.

Assumes nested functions, whose free variables are in scope at each call, and so at each jump.
"""

from __future__ import annotations

from collections import Counter, defaultdict

from schemeopt.base.options import Build
from schemeopt.base.source import Site
from schemeopt.cps.calls import CallGraph, drop_dead_functions, find_calls
from schemeopt.cps.graph import (
    continuations,
    dominators,
    fresh,
    nodes,
    return_to,
    reverse_postorder,
    size,
)
from schemeopt.cps.ir import Call, Continuation, Fix, Function, Jump, Move, Program, Return

# Merging a larger procedure into its one caller saves little, and the C compiler is slow on
# very large functions.
_LARGEST_MERGED = 60
# The same goes for a machine of many states, which `outline` could not cut up once it is one loop.
# A state is a function that several others call.
_MOST_STATES = 32
# And for functions merged one inside another, since the variables of all are live in the innermost.
_DEEPEST = 12

# A vertex of the return graph. The program is the root.
_Vertex = Function | Continuation | Program
# Where each function to merge returns: to a continuation, or wherever an unmerged function does.
_Destinations = dict[Function, Function | Continuation]
_Bodies = dict[Function, list[Continuation]]


def contify(program: Program, build: Build) -> Program:
    graph = find_calls(program)
    bodies = {function: continuations(function) for function in graph.callers}
    destinations = _find_destinations(program, graph, bodies)
    _extend_backtraces(graph, bodies, destinations)
    for function, destination in destinations.items():
        if isinstance(destination, Continuation):
            return_to(destination, bodies[function])
    for function in _turn_calls_into_jumps(bodies, destinations):
        _add_entry(function)
    for function in destinations:
        del graph.callers[function]
    drop_dead_functions(program, graph)
    return program


def _find_destinations(program: Program, graph: CallGraph, bodies: _Bodies) -> _Destinations:
    """Chooses the functions to merge.

    One that could be merged but is better apart gets an edge from the root, as if it escaped. It
    then has a return address of its own, which changes the answer for the functions that it
    tail-calls, so the dominators are found again. Each round sets at least one more apart.
    """
    edges = _return_graph(program, graph)
    sizes = {function: size(body) for function, body in bodies.items()}
    states = {function for function in graph.callers if _has_several_callers(function, graph)}
    root: _Vertex = program
    while True:
        order = reverse_postorder(root, edges.__getitem__)
        parents = dominators(order, edges.__getitem__)
        destinations = _follow_dominators(order, parents)
        if len(destinations) > _DEEPEST:
            _limit_depth(bodies, destinations, parents)
        state_counts = Counter([destinations[state] for state in states & destinations.keys()])
        apart = [
            function
            for function, destination in destinations.items()
            if _is_better_apart(function, parents[function], graph, sizes[function])
            or (function in states and state_counts[destination] > _MOST_STATES)
        ]
        if not apart:
            return destinations
        edges[root] += apart


def _return_graph(program: Program, graph: CallGraph) -> dict[_Vertex, list[_Vertex]]:
    edges: dict[_Vertex, list[_Vertex]] = defaultdict(list)
    for function, calls in graph.callers.items():
        if function.procedure in graph.escaping:
            edges[program].append(function)
        for caller, call in calls:
            edges[call.then or caller].append(function)
            if call.then is not None:
                edges[program].append(call.then)
    return edges


def _follow_dominators(order: list[_Vertex], parents: dict[_Vertex, _Vertex]) -> _Destinations:
    """A function's destination is its dominator's, if that has one, or else the dominator."""
    destinations: _Destinations = {}
    for vertex in order:
        parent = parents[vertex]
        if isinstance(vertex, Function) and isinstance(parent, Function):
            destinations[vertex] = destinations.get(parent, parent)
        elif isinstance(vertex, Function) and isinstance(parent, Continuation):
            destinations[vertex] = parent
    return destinations


def _limit_depth(
    bodies: _Bodies, destinations: _Destinations, parents: dict[_Vertex, _Vertex]
) -> None:
    """A function lies one deeper than the holder of its destination, which comes before it."""
    holders = {block: function for function, body in bodies.items() for block in body}
    depths = dict.fromkeys(bodies, 0)
    for function in bodies:
        destination = destinations.get(function)
        if isinstance(destination, Continuation):
            depth = depths[holders[destination]] + 1
            if depth <= _DEEPEST:
                depths[function] = depth
            elif parents[function] is destination:
                function.stays_apart = True


def _is_better_apart(function: Function, parent: _Vertex, graph: CallGraph, size: int) -> bool:
    """Would merging spoil an error's position, or make a C function too large for little gain?"""
    procedure = function.procedure
    if function.stays_apart:
        return True
    if procedure.inner:
        return False
    if procedure.position.library and not _only_call_site(function, graph):
        # A fault in library code is reported at the user's call. With several calls, merged code
        # could not tell which.
        return True
    return isinstance(parent, Continuation) and size > _LARGEST_MERGED


def _has_several_callers(function: Function, graph: CallGraph) -> bool:
    return len({caller for caller, _ in graph.callers[function]} - {function}) > 1


def _only_call_site(function: Function, graph: CallGraph) -> Site | None:
    """The site of the calls from other functions, if they all have the same."""
    sites = {call.site for caller, call in graph.callers[function] if caller is not function}
    return sites.pop() if len(sites) == 1 else None


def _turn_calls_into_jumps(bodies: _Bodies, destinations: _Destinations) -> list[Function]:
    """Rewrites the calls of merged functions, and the tail calls of a function from within itself.

    Returns the unmerged functions whose entry is thereby the header of a loop.
    """
    looping: dict[Function, None] = {}  # a set that keeps its order
    for function, body in bodies.items():
        home = destinations.get(function, function)
        for block in body:
            call = block.end
            if type(call) is not Call or type(call.callee) is not Function:
                continue
            callee = call.callee
            if callee in destinations:
                block.end = Jump(callee.entry, call.args)
            # Another variable might hold another closure of the same code, with other fields.
            elif callee is home and not call.then and call.operator is callee.procedure.variable:
                looping[callee] = None
                block.end = Jump(callee.entry, call.args)
    return list(looping)


def _add_entry(function: Function) -> None:
    """Puts a new entry before a loop's header, since no edge may lead to an entry."""
    header = function.entry
    params = [fresh(param) for param in header.params]
    function.entry = Continuation(params, [], Jump(header, tuple(params)))


def _extend_backtraces(graph: CallGraph, bodies: _Bodies, destinations: _Destinations) -> None:
    """A merged procedure has no frame to show, so its sites name the call that entered it.

    A loop, or a procedure with several call sites, takes the call that entered its first caller.
    That caller was discovered first, so it has been dealt with.
    """
    entered_at: dict[Function, Site | None] = {}
    for function, calls in graph.callers.items():
        if function not in destinations:
            continue
        entry = None if function.procedure.inner else _only_call_site(function, graph)
        outer = entered_at[function] = entry or entered_at.get(calls[0].caller)
        if outer is not None:
            for block in bodies[function]:
                for node in nodes(block):
                    if not isinstance(node, (Fix, Move, Jump, Return)):
                        node.site = _called_from(node.site, outer)


def _called_from(site: Site, outer: Site) -> Site:
    """The site with `outer` added at the far end of its chain of inlined calls."""
    caller = outer if site.caller is None else _called_from(site.caller, outer)
    return Site(site.position, site.procedure, caller)
