"""An assigned variable needs no box if no closure and no continuation can tell.

    b = %box(0); loop(): ... %set-box!(b, x); jump loop()  =>  loop(b): ... jump loop(x)

A closure can tell if the box is anywhere but in this function's own reads and writes. A
continuation can tell if the box is live across a call, in a program that captures any: entering
it again must not undo an assignment.
"""

from __future__ import annotations

from schemeopt.base.options import Build
from schemeopt.cps.graph import (
    captures_continuations,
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
from schemeopt.cps.tidy import propagate_params, tidy
from schemeopt.kform.ir import Atom, Op, Var
from schemeopt.primitives import lowered


def unbox_variables(program: Program, build: Build) -> Program:
    captures = captures_continuations(program)
    for function in program.functions:
        boxes = _private_boxes(function)
        if not boxes:
            continue
        split_edges(function)
        order = continuations(function)
        live_in = find_liveness(order)
        for block in order if captures else ():
            if makes_call(block):
                boxes -= live_after(block, live_in)
        _remark(order, boxes, build)
        _replace_boxes(order, boxes, live_in)
        propagate_params(function)
        tidy(function)
    return program


def _remark(order: list[Continuation], boxes: set[Var], build: Build) -> None:
    for block in order if build.remarks.wanted else ():
        for step in block.steps:
            if type(step) is Op and step.primitive is lowered.SET_BOX and step.args[0] in boxes:
                text = f"{step.args[0].name} is assigned but needs no box"
                build.remarks.add(step.site.position, "unboxed", text)


def _private_boxes(function: Function) -> set[Var]:
    boxes: set[Var] = set()
    shown: set[Var] = set()
    for block in continuations(function):
        for node in nodes(block):
            read = variables_read(node)
            if type(node) is Op:
                if node.primitive is lowered.BOX and node.target is not None:
                    boxes.add(node.target)
                elif node.primitive in (lowered.UNBOX, lowered.SET_BOX):
                    read = read[type(node.args[0]) is Var :]
            shown.update(read)
    return boxes - shown


def _replace_boxes(
    order: list[Continuation], boxes: set[Var], live_in: dict[Continuation, set[Var]]
) -> None:
    """Each join takes the contents of the live boxes as parameters."""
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
        steps: list[Step] = []
        for step in block.steps:
            if type(step) is Op and step.target in boxes:
                assert step.target is not None
                contents[step.target] = step.args[0]
            elif type(step) is not Op or not step.args or step.args[0] not in boxes:
                steps.append(step)
            elif step.primitive is lowered.SET_BOX:
                contents[step.args[0]] = step.args[1]
            else:
                steps.append(Op(step.target, lowered.COPY, (contents[step.args[0]],), step.site))
        block.steps = steps
        if type(block.end) is Jump:
            block.end.args += tuple([contents[box] for box in passed.get(block.end.target, ())])
        on_exit[block] = contents
