"""Clean-ups for a closed function, so that a rewrite may leave dead code and needless jumps.

They assume that the function has no Fix, whose procedures could read its variables unseen.
"""

from __future__ import annotations

from collections.abc import Container

from schemeopt.cps.graph import (
    continuations,
    nodes,
    predecessors,
    redirect,
    substitute,
    successors,
    variables_read,
)
from schemeopt.cps.ir import Continuation, Function, Jump, Step
from schemeopt.cps.liveness import find_liveness, live_after, step_back
from schemeopt.kform.ir import Atom, Op, Var
from schemeopt.primitives.row import Flag


def _jumps_into(order: list[Continuation]) -> dict[Continuation, list[Jump]]:
    """For each continuation that only jumps reach, those jumps."""
    found = {}
    for block, sources in predecessors(order, successors).items():
        jumps = [source.end for source in sources if type(source.end) is Jump]
        if jumps and len(jumps) == len(sources):
            found[block] = jumps
    return found


def _keep_params(block: Continuation, jumps: list[Jump], kept: list[int]) -> None:
    """Keeps only the parameters at these indexes, and their arguments in each jump."""
    if len(kept) < len(block.params):
        block.params = [block.params[index] for index in kept]
        for jump in jumps:
            jump.args = tuple([jump.args[index] for index in kept])


def propagate_params(function: Function) -> None:
    """Replaces a parameter that only ever receives one atom, or itself, by that atom.

        jump k(a);  k(x): f(x); jump k(x)   =>   jump k();  k(): f(a); jump k()

    Assumes that the function binds each variable once. Then the atom's binding dominates every
    jump that passes it, and so the continuation too.
    """
    order = continuations(function)
    replacements: dict[Atom, Atom] = {}

    def resolve(atom: Atom) -> Atom:
        while atom in replacements:
            atom = replacements[atom]
        return atom

    for block, jumps in _jumps_into(order).items():
        kept = []
        for index, param in enumerate(block.params):
            values = {resolve(jump.args[index]) for jump in jumps} - {param}
            if len(values) == 1:
                value = replacements[param] = values.pop()
                if type(value) is Var and not value.name:
                    value.name = param.name
            else:
                kept.append(index)
        _keep_params(block, jumps, kept)
    if replacements:
        resolved = {variable: resolve(variable) for variable in replacements}
        for block in order:
            for node in nodes(block):
                substitute(node, resolved)


def _is_removable(step: Step) -> bool:
    return type(step) is Op and step.primitive.has(Flag.REMOVABLE)


def _endless(order: list[Continuation]) -> set[Continuation]:
    """The continuations from which no path leaves the function."""
    sources = predecessors(order, successors)
    endless = {block for block in order if successors(block)}
    pending = [block for block in order if block not in endless]
    while pending:
        leading_out = endless.intersection(sources[pending.pop()])
        endless -= leading_out
        pending += leading_out
    return endless


def drop_unused(function: Function) -> None:
    """Removes the operations and parameters that no effect, test, call or result depends on."""
    order = continuations(function)
    # An endless loop keeps its parameters: (let grow ((items '())) (grow (cons 1 items))) should
    # run out of memory, not hang.
    endless = _endless(order)
    prunable = {block: jumps for block, jumps in _jumps_into(order).items() if block not in endless}
    needed = _needed_variables(order, prunable)
    for block in order:
        steps = []
        for step in block.steps:
            if type(step) is Op and step.target not in needed:
                if _is_removable(step):
                    continue
                step.target = None
            steps.append(step)
        block.steps = steps
        if block in prunable:
            kept = [index for index, param in enumerate(block.params) if param in needed]
            _keep_params(block, prunable[block], kept)


def _needed_variables(order: list[Continuation], prunable: Container[Continuation]) -> set[Var]:
    """The variables that a node which must stay reads, and those that they are computed from.

    A removable operation, or a jump to a `prunable` block, needs its operands only for the sake of
    what it binds. So a counter that only feeds itself around a loop is not needed. A variable that
    is bound in several places needs the inputs of them all.
    """
    inputs: dict[Var, list[Atom]] = {}
    pending: list[Atom] = []
    for block in order:
        for step in block.steps:
            if not _is_removable(step):
                pending += variables_read(step)
            elif type(step) is Op and step.target is not None:
                inputs.setdefault(step.target, []).extend(step.args)
        end = block.end
        if type(end) is Jump and end.target in prunable:
            for param, arg in zip(end.target.params, end.args, strict=True):
                inputs.setdefault(param, []).append(arg)
        else:
            pending += variables_read(end)
    needed: set[Var] = set()
    while pending:
        atom = pending.pop()
        if type(atom) is Var and atom not in needed:
            needed.add(atom)
            pending += inputs.get(atom, ())
    return needed


def drop_dead_steps(function: Function) -> None:
    """Removes operations whose variable is needed, but not with the value that they give it."""
    order = continuations(function)
    live_in = find_liveness(order)
    for block in reversed(order):
        live = live_after(block, live_in).union(variables_read(block.end))
        steps = []
        for step in reversed(block.steps):
            if not (type(step) is Op and step.target not in live and _is_removable(step)):
                step_back(step, live)
                steps.append(step)
        block.steps = steps[::-1]
        live_in[block] = live.difference(block.params)


def straighten(function: Function) -> None:
    """Skips the continuations that only jump on, then joins up straight code.

    A continuation without parameters, to which only one jump leads, takes that jump's place.
    """
    for block in continuations(function):
        redirect(block.end, {target: _past_empty_blocks(target) for target in successors(block)})
    order = continuations(function)
    sources = predecessors(order, successors)
    merged = set()
    for block in order:
        while block not in merged and type(block.end) is Jump:
            target = block.end.target
            if target.params or len(sources[target]) > 1:
                break
            merged.add(target)
            block.steps += target.steps
            block.end = target.end


def _past_empty_blocks(target: Continuation) -> Continuation:
    """Follows blocks that hold only a jump and pass nothing. An empty loop stops the search."""
    seen = set()
    while not (target.params or target.steps) and target not in seen:
        seen.add(target)
        if type(target.end) is not Jump or target.end.args:
            break
        target = target.end.target
    return target


def tidy(function: Function) -> None:
    drop_unused(function)
    straighten(function)
