"""The shape of a function: edges, order, dominators, loops, and what each node reads."""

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
    Program,
    Step,
)
from schemeopt.kform.ir import Atom, Op, Var
from schemeopt.primitives.row import Flag, Primitive

Node = TypeVar("Node")


def successors(block: Continuation) -> tuple[Continuation, ...]:
    end = block.end
    if type(end) is Jump:
        return (end.target,)
    if type(end) is Branch:
        return (end.then, end.otherwise)
    if type(end) is Call and end.then is not None:
        return (end.then,)
    return ()


def redirect(end: End, targets: dict[Continuation, Continuation]) -> None:
    if type(end) is Jump:
        end.target = targets.get(end.target, end.target)
    elif type(end) is Branch:
        end.then = targets.get(end.then, end.then)
        end.otherwise = targets.get(end.otherwise, end.otherwise)
    elif type(end) is Call and end.then is not None:
        end.then = targets.get(end.then, end.then)


def operands(node: Step | End) -> tuple[Atom, ...]:
    if type(node) is Call and node.operator is not None:
        return (node.operator, *node.args)
    if isinstance(node, (Fix, Poll, Move)):
        return ()
    return node.args


def variables_read(node: Step | End) -> list[Var]:
    return [atom for atom in operands(node) if type(atom) is Var]


def substitute(node: Step | End, replacements: dict[Atom, Atom]) -> None:
    if isinstance(node, (Fix, Poll, Move)):
        return
    node.args = tuple([replacements.get(atom, atom) for atom in node.args])
    if type(node) is Call and node.operator is not None:
        node.operator = replacements.get(node.operator, node.operator)


def nodes(block: Continuation) -> list[Step | End]:
    return [*block.steps, block.end]


def definitions(blocks: Iterable[Continuation]) -> set[Var]:
    defined: set[Var] = set()
    for block in blocks:
        defined.update(block.params)
        defined.update([step.target for step in block.steps if type(step) is Op and step.target])
    return defined


def makes_call(block: Continuation) -> bool:
    """Does it end in a call that returns?"""
    return type(block.end) is Call and block.end.then is not None


def captures_continuations(program: Program) -> bool:
    """Could a call in this closed program return more than once?"""
    return any(
        type(block.end) is Call
        and type(block.end.callee) is Primitive
        and block.end.callee.has(Flag.CAPTURES)
        for function in program.functions
        for block in continuations(function)
    )


def in_order(variables: Iterable[Var]) -> list[Var]:
    return sorted(variables, key=lambda variable: variable.serial)


def reverse_postorder(root: Node, edges: Callable[[Node], Sequence[Node]]) -> list[Node]:
    order: list[Node] = []
    seen = {root}

    def visit(node: Node) -> None:
        for successor in reversed(edges(node)):
            if successor not in seen:
                seen.add(successor)
                visit(successor)
        order.append(node)

    visit(root)
    order.reverse()
    return order


def continuations(function: Function) -> list[Continuation]:
    """The reachable ones, each after those that lead to it, but for the edges that close loops."""
    return reverse_postorder(function.entry, successors)


def predecessors(
    order: Sequence[Node], edges: Callable[[Node], Sequence[Node]]
) -> dict[Node, list[Node]]:
    found: dict[Node, list[Node]] = {node: [] for node in order}
    for node in order:
        for successor in edges(node):
            found[successor].append(node)
    return found


def dominators(order: Sequence[Node], edges: Callable[[Node], Sequence[Node]]) -> dict[Node, Node]:
    """Immediate dominators, by Cooper, Harvey and Kennedy's iteration."""
    rank = {node: index for index, node in enumerate(order)}
    sources = predecessors(order, edges)
    parent = {order[0]: order[0]}

    def common(left: Node, right: Node) -> Node:
        while left is not right:
            if rank[left] > rank[right]:
                left = parent[left]
            else:
                right = parent[right]
        return left

    changed = True
    while changed:
        changed = False
        for node in order[1:]:
            dominator, *others = [source for source in sources[node] if source in parent]
            for other in others:
                dominator = common(dominator, other)
            if parent.get(node) is not dominator:
                parent[node] = dominator
                changed = True
    return parent


def find_loops(order: Sequence[Continuation]) -> dict[Continuation, set[Continuation]]:
    """The body of each loop by its header, outer loops first. Every cycle passes a header."""
    rank = {block: index for index, block in enumerate(order)}
    sources = predecessors(order, successors)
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


def split_edges(function: Function) -> None:
    """Make every edge into a join a Jump, so that there is a place for code on that edge."""
    order = continuations(function)
    sources = predecessors(order, successors)

    def own(target: Continuation) -> Continuation:
        params = [fresh(param) for param in target.params]
        return Continuation(params, [], Jump(target, tuple(params)))

    for block in order:
        if type(block.end) is Branch and block.end.then is block.end.otherwise:
            block.end.then = own(block.end.then)
        if type(block.end) is not Jump:
            joins = [target for target in successors(block) if len(sources.get(target, ())) > 1]
            redirect(block.end, {target: own(target) for target in joins})


def nested_functions(function: Function) -> Iterator[Function]:
    """The function, and all those in it at any depth."""
    pending = [function]
    while pending:
        function = pending.pop()
        yield function
        for block in continuations(function):
            for step in block.steps:
                if type(step) is Fix:
                    for procedure in step.procedures:
                        pending += procedure.functions


def fresh(variable: Var) -> Var:
    return Var(variable.name, variable.type, variable.hint)


def copy_steps(steps: Sequence[Step], renaming: dict[Atom, Atom]) -> list[Step]:
    """Copies that bind new variables, which are added to `renaming`."""
    copies = [copy.copy(step) for step in steps]
    for step in copies:
        substitute(step, renaming)
        if type(step) is Op and step.target is not None:
            renaming[step.target] = step.target = fresh(step.target)
    return copies


def copy_end(end: End, renaming: dict[Atom, Atom]) -> End:
    end = copy.copy(end)
    substitute(end, renaming)
    return end


def size(blocks: Iterable[Continuation]) -> int:
    return sum([len(block.steps) + 1 for block in blocks])
