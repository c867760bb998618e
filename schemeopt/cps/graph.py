"""What the passes use to traverse, analyse and copy a function.

A *node* is a step or an end. A parameter called `order` is a list in reverse postorder, as
`continuations` gives it. Nothing is cached, so after changing an edge a pass asks again.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from schemeopt.cps.ir import (
    Branch,
    Call,
    Continuation,
    End,
    Fix,
    Function,
    Jump,
    Move,
    Poll,
    Return,
    Step,
)
from schemeopt.kform.ir import Atom, Op, Var

Vertex = TypeVar("Vertex")


# Nodes and variables


def nodes(block: Continuation) -> list[Step | End]:
    return [*block.steps, block.end]


def operands(node: Step | End) -> tuple[Atom, ...]:
    """The atoms that a node reads, a call's operator first. Fix, Poll and Move have none."""
    if type(node) is Call and node.operator is not None:
        return (node.operator, *node.args)
    if isinstance(node, (Fix, Poll, Move)):
        return ()
    return node.args


def variables_read(node: Step | End) -> list[Var]:
    # A comprehension would cost a call, and every pass comes here for every node.
    found = []
    for atom in node.args if type(node) is Op else operands(node):
        if type(atom) is Var:
            found.append(atom)
    return found


def substitute(node: Step | End, replacements: dict[Atom, Atom]) -> None:
    """Replaces the node's operands in place. What the node binds is left alone."""
    if isinstance(node, (Fix, Poll, Move)):
        return
    node.args = tuple([replacements.get(atom, atom) for atom in node.args])
    if type(node) is Call and node.operator is not None:
        node.operator = replacements.get(node.operator, node.operator)


def definitions(blocks: Iterable[Continuation]) -> set[Var]:
    """The parameters and the targets of operations. The variables of a Fix are left out."""
    defined: set[Var] = set()
    for block in blocks:
        defined.update(block.params)
        defined.update([step.target for step in block.steps if type(step) is Op and step.target])
    return defined


def in_order(variables: Iterable[Var]) -> list[Var]:
    """In order of creation. Whatever affects the C must not depend on the order of a set."""
    return sorted(variables, key=lambda variable: variable.serial)


# Any directed graph


def reverse_postorder(root: Vertex, edges: Callable[[Vertex], Sequence[Vertex]]) -> list[Vertex]:
    """The vertices that `root` reaches, with each edge going forwards unless it closes a cycle.

    Edges are followed last to first, which tends to put a branch's `then` before its `otherwise`.
    """
    order: list[Vertex] = []
    _add_in_postorder(root, edges, {root}, order)
    order.reverse()
    return order


def _add_in_postorder(
    vertex: Vertex,
    edges: Callable[[Vertex], Sequence[Vertex]],
    seen: set[Vertex],
    order: list[Vertex],
) -> None:
    """Not a local function: that would refer to itself, and so never be freed during the passes."""
    for successor in edges(vertex)[::-1]:
        if successor not in seen:
            seen.add(successor)
            _add_in_postorder(successor, edges, seen, order)
    order.append(vertex)


def predecessors(
    order: Sequence[Vertex], edges: Callable[[Vertex], Sequence[Vertex]]
) -> dict[Vertex, list[Vertex]]:
    """The sources of the edges into each vertex, with a source listed once for each such edge."""
    found: dict[Vertex, list[Vertex]] = {vertex: [] for vertex in order}
    for vertex in order:
        for successor in edges(vertex):
            found[successor].append(vertex)
    return found


def dominators(
    order: Sequence[Vertex], edges: Callable[[Vertex], Sequence[Vertex]]
) -> dict[Vertex, Vertex]:
    """Each vertex's immediate dominator: the last other vertex on every path to it from `order[0]`.

    The root maps to itself. This is Cooper, Harvey and Kennedy's iteration: a vertex's dominator is
    the nearest common ancestor of its predecessors in the tree so far. The set of a vertex's
    ancestors only shrinks from round to round, so the iteration ends.
    """
    rank = {vertex: index for index, vertex in enumerate(order)}
    sources = predecessors(order, edges)
    parent = {order[0]: order[0]}

    def common_ancestor(left: Vertex, right: Vertex) -> Vertex:
        while left is not right:
            if rank[left] > rank[right]:
                left = parent[left]
            else:
                right = parent[right]
        return left

    changed = True
    while changed:
        changed = False
        for vertex in order[1:]:
            # The latest first, so that the many arms of a `case` each take one step.
            dominator, *others = [each for each in reversed(sources[vertex]) if each in parent]
            for other in others:
                dominator = common_ancestor(dominator, other)
            if parent.get(vertex) is not dominator:
                parent[vertex] = dominator
                changed = True
    return parent


# The edges of a function


def successors(block: Continuation) -> tuple[Continuation, ...]:
    end = block.end
    if type(end) is Jump:
        return (end.target,)
    if type(end) is Branch:
        # The search for `continuations` must find a loop by its fast version. Or else the generic
        # one would come first, and every failed guard would seem to close a loop.
        return (end.otherwise, end.then) if end.enters_loop else (end.then, end.otherwise)
    if type(end) is Call and end.then is not None:
        return (end.then,)
    return ()


def continuations(function: Function) -> list[Continuation]:
    """The reachable continuations in reverse postorder: each comes after all its dominators."""
    return reverse_postorder(function.entry, successors)


def makes_call(block: Continuation) -> bool:
    """Does it end in a call that returns?"""
    return type(block.end) is Call and block.end.then is not None


def size(blocks: Iterable[Continuation]) -> int:
    """The number of nodes."""
    return sum([len(block.steps) + 1 for block in blocks])


def find_loops(
    order: Sequence[Continuation],
    edges: Callable[[Continuation], Sequence[Continuation]] = successors,
) -> dict[Continuation, set[Continuation]]:
    """The body of each loop by its header, outer loops first.

    A header is the target of an edge that goes backwards in `order`, so every cycle passes one. Its
    body is the header, and the later blocks that reach such an edge without passing the header or
    an earlier block.
    """
    if not _has_backward_edge(order, edges):
        return {}
    rank = {block: index for index, block in enumerate(order)}
    sources = predecessors(order, edges)
    loops = {}
    for header in order:
        pending = [source for source in sources[header] if rank[source] >= rank[header]]
        if pending:
            body = loops[header] = {header}
            while pending:
                block = pending.pop()
                if block not in body and rank[block] > rank[header]:
                    body.add(block)
                    pending += sources[block]
    return loops


def blocks_in_loops(order: list[Continuation]) -> set[Continuation]:
    return set().union(*find_loops(order).values())


def _has_backward_edge(
    order: Sequence[Continuation], edges: Callable[[Continuation], Sequence[Continuation]]
) -> bool:
    seen = set()
    for block in order:
        seen.add(block)
        if not seen.isdisjoint(edges(block)):
            return True
    return False


def redirect(end: End, targets: dict[Continuation, Continuation]) -> None:
    """Makes each edge that leads to a key of `targets` lead to its value."""
    if type(end) is Jump:
        end.target = targets.get(end.target, end.target)
    elif type(end) is Branch:
        end.then = targets.get(end.then, end.then)
        end.otherwise = targets.get(end.otherwise, end.otherwise)
    elif type(end) is Call and end.then is not None:
        end.then = targets.get(end.then, end.then)


def return_to(destination: Continuation, blocks: Iterable[Continuation]) -> None:
    """Makes the blocks' returns and tail calls give their results to `destination` instead."""
    for block in blocks:
        if type(block.end) is Return:
            block.end = Jump(destination, block.end.args)
        elif type(block.end) is Call and block.end.then is None:
            block.end.then = destination


def split_edges(function: Function) -> None:
    """Makes every edge into a join a Jump, so that there is a place for code on that edge alone."""
    order = continuations(function)
    sources = predecessors(order, successors)

    def jump_to(target: Continuation) -> Continuation:
        params = [fresh(param) for param in target.params]
        return Continuation(params, [], Jump(target, tuple(params)))

    for block in order:
        if type(block.end) is Branch and block.end.then is block.end.otherwise:
            block.end.then = jump_to(block.end.then)
        if type(block.end) is not Jump:
            joins = [target for target in successors(block) if len(sources.get(target, ())) > 1]
            redirect(block.end, {target: jump_to(target) for target in joins})


# The whole program


def nested_functions(function: Function) -> Iterator[Function]:
    """The function, and all those in it at any depth.

    A function's Fixes are read only after it is yielded, so the caller may first change them.
    """
    pending = [function]
    while pending:
        function = pending.pop()
        yield function
        for block in continuations(function):
            for step in block.steps:
                if type(step) is Fix:
                    for procedure in step.procedures:
                        pending += procedure.functions


# Copies


def fresh(variable: Var) -> Var:
    return Var(variable.name, variable.type, variable.hint, variable.procedures)


def copy_steps(steps: Sequence[Step], renaming: dict[Atom, Atom]) -> list[Step]:
    """Copies the steps, with operands renamed and new targets, which are added to `renaming`."""
    copies = [copy.copy(step) for step in steps]
    for step in copies:
        substitute(step, renaming)
        if type(step) is Op and step.target is not None:
            target = renaming[step.target] = fresh(step.target)
            step.target = target
    return copies


def copy_end(end: End, renaming: dict[Atom, Atom]) -> End:
    """Copies the end, with operands renamed. It leads to the same continuations."""
    end = copy.copy(end)
    substitute(end, renaming)
    return end


def copy_blocks(blocks: Iterable[Continuation]) -> dict[Continuation, Continuation]:
    """Copies that have new variables and lead to each other. Each block follows its dominator."""
    renaming: dict[Atom, Atom] = {}
    copies = {}
    for block in blocks:
        params = [fresh(param) for param in block.params]
        renaming.update(zip(block.params, params, strict=True))
        steps = copy_steps(block.steps, renaming)
        copies[block] = Continuation(params, steps, copy_end(block.end, renaming), block.name)
    for each in copies.values():
        redirect(each.end, copies)
    return copies
