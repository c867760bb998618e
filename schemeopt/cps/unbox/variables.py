"""The `variables` pass: remove the box of an assigned variable that nothing else can see.

    b = %box(0); loop(): ... %set-box!(b, x); jump loop()  =>  loop(b): ... jump loop(x)

A box is *private* if the function that makes it only reads and writes it. Functions are closed, so
a box that another function uses would show as an argument or a field. All that happens to a private
box is in sight, so each read can take the value last written, with parameters to carry it to joins.

A continuation could still tell the difference. A captured frame never changes, so
entering it again would undo later assignments to a variable that is in the frame and not in a box.
A box therefore stays if it is live across a call that may return twice.
"""

from __future__ import annotations

from schemeopt.base.options import Build
from schemeopt.cps.graph import (
    continuations,
    in_order,
    makes_call,
    nodes,
    predecessors,
    split_edges,
    successors,
    variables_read,
)
from schemeopt.cps.ir import Continuation, Function, Jump, Program, Step
from schemeopt.cps.liveness import find_liveness, live_after
from schemeopt.cps.reentry import Reentry
from schemeopt.cps.tidy import propagate_params, tidy
from schemeopt.kform.ir import Atom, Op, Var
from schemeopt.primitives import lowered


def unbox_variables(program: Program, build: Build) -> Program:
    """The variables of each function must be assigned only once, and they still are afterwards."""
    reentry = Reentry(program, build)
    for function in program.functions:
        boxes = _private_boxes(function)
        if not boxes:
            continue
        split_edges(function)
        order = continuations(function)
        live_in = find_liveness(order)
        for block in filter(makes_call, order):
            if reentry.may_return_twice(block):
                boxes -= live_after(block, live_in)
        _remark(order, boxes, build)
        _replace_boxes(order, boxes, live_in)
        propagate_params(function)
        tidy(function)
    return program


def _remark(order: list[Continuation], boxes: set[Var], build: Build) -> None:
    if not build.remarks.wanted:
        return
    for block in order:
        for step in block.steps:
            if type(step) is Op and step.primitive is lowered.SET_BOX and step.args[0] in boxes:
                text = f"{step.args[0].name} is assigned but needs no box"
                build.remarks.add(step.site.position, "unboxed", text)


def _private_boxes(function: Function) -> set[Var]:
    """The boxes made here that appear only as the first operand of %unbox or %set-box!."""
    boxes: set[Var] = set()
    exposed: set[Atom] = set()
    for block in continuations(function):
        for node in nodes(block):
            if type(node) is Op and node.primitive in (lowered.UNBOX, lowered.SET_BOX):
                exposed.update(node.args[1:])
            else:
                exposed.update(variables_read(node))
            if type(node) is Op and node.primitive is lowered.BOX and node.target is not None:
                boxes.add(node.target)
    return boxes - exposed


def _replace_boxes(
    order: list[Continuation], boxes: set[Var], live_in: dict[Continuation, set[Var]]
) -> None:
    """Follow the contents of the boxes along each path.

    Each join takes the contents of all the live boxes as parameters, so one pass is enough even for
    loops. `propagate_params` then removes the parameters that were not needed.
    """
    sources = predecessors(order, successors)
    passed = {block: in_order(live_in[block] & boxes) for block in order if len(sources[block]) > 1}
    on_exit: dict[Continuation, dict[Atom, Atom]] = {}
    for block in order:
        contents: dict[Atom, Atom] = {}
        if block in passed:
            params = [Var(box.name) for box in passed[block]]
            block.params = [*block.params, *params]
            contents.update(zip(passed[block], params, strict=True))
        elif sources[block]:
            contents.update(on_exit[sources[block][0]])
        block.steps = [kept for step in block.steps for kept in _replace(step, boxes, contents)]
        if type(block.end) is Jump:
            block.end.args += tuple([contents[box] for box in passed.get(block.end.target, ())])
        on_exit[block] = contents


def _replace(step: Step, boxes: set[Var], contents: dict[Atom, Atom]) -> list[Step]:
    """To make or write one of the boxes only updates `contents`. A read copies from there."""
    if type(step) is not Op:
        return [step]
    if step.target is not None and step.target in boxes:
        contents[step.target] = step.args[0]
        return []
    if step.primitive is lowered.SET_BOX and step.args[0] in boxes:
        contents[step.args[0]] = step.args[1]
        return []
    if step.primitive is lowered.UNBOX and step.args[0] in boxes:
        return [Op(step.target, lowered.COPY, (contents[step.args[0]],), step.site)]
    return [step]
