"""The `results` pass: return several values without an object to carry them.

    t = %values(a, b); return t  ...  k(r): x = %value(r, 0)  =>  return a, b  ...  k(x, y):

A closed family of functions (see families.py) returns its values apart if every one of its returns
gives an object that the function has just packed, and all of the same count. A join takes its
values apart on the same condition. In both cases the receiver starts by packing them again, so the
rest of its code stays right whatever it does: the object is immutable, and a copy serves as well.

Then each read from an object that was packed in the same function becomes a copy of the value that
went in. That usually leaves the object unused, and `tidy` drops it. Variables must be assigned only
once, so that the value is still there to be copied.
"""

from __future__ import annotations

from collections import defaultdict

from schemeopt.base.options import Build
from schemeopt.cps.graph import continuations, split_edges
from schemeopt.cps.ir import Continuation, Function, Jump, Program, Return, Step
from schemeopt.cps.tidy import propagate_params, tidy
from schemeopt.cps.unbox.families import Family, closed_families
from schemeopt.kform.ir import Atom, Check, Const, Op, Var
from schemeopt.primitives import lowered, types

# The values that went into each multiple-value object that one function makes.
_Packings = dict[Atom, tuple[Atom, ...]]


def unbox_results(program: Program, build: Build) -> Program:
    """Change the returns first, since that gives their receivers objects to forward from."""
    packers = {function for function in program.functions if _packings(function)}
    if not packers:
        return program
    for function in program.functions:
        split_edges(function)
    for family in closed_families(program):
        counts = {count for function in family.functions for count in _returned_counts(function)}
        if len(counts) == 1 and (count := counts.pop()) > 1:
            _spread_results(family, count)
            packers.update([receiver.function for receiver in family.receivers])
    for function in program.functions:
        if function in packers:
            _forward_values(function)
            propagate_params(function)
        tidy(function)
    return program


def _packings(function: Function) -> _Packings:
    return {
        step.target: step.args
        for block in continuations(function)
        for step in block.steps
        if type(step) is Op and step.primitive is lowered.MAKE_VALUES and step.target
    }


def _count(atom: Atom, packings: _Packings) -> int:
    """How many values the atom packs. No object packs one, so 1 stands for anything else."""
    return len(packings[atom]) if atom in packings else 1


def _returned_counts(function: Function) -> set[int]:
    packings = _packings(function)
    ends = [block.end for block in continuations(function)]
    return {_count(end.args[0], packings) for end in ends if type(end) is Return}


def _spread_results(family: Family, count: int) -> None:
    for function in family.functions:
        function.results = (types.ANY,) * count
        packings = _packings(function)
        for block in continuations(function):
            if type(block.end) is Return:
                block.end.args = packings[block.end.args[0]]
    for function, block in family.receivers:
        _receive_apart(block, 0, count, function)


def _receive_apart(
    block: Continuation, index: int, count: int, function: Function
) -> tuple[Var, ...]:
    """Replace one parameter by `count` new ones, which the block packs again. Returns those."""
    parts = tuple([Var("") for _ in range(count)])
    block.steps.insert(0, Op(block.params[index], lowered.MAKE_VALUES, parts, function.site))
    block.params = [*block.params[:index], *parts, *block.params[index + 1 :]]
    return parts


def _forward_values(function: Function) -> None:
    """Pass values to joins one by one, and read them from where they were packed."""
    order = continuations(function)
    packings = _packings(function)
    jumps: dict[Continuation, list[Jump]] = defaultdict(list)
    for block in order:
        if type(block.end) is Jump:
            jumps[block.end.target].append(block.end)
    for block in order:
        if block in jumps:
            _spread_params(block, jumps[block], packings, function)
    for block in order:
        block.steps = [kept for step in block.steps for kept in _forward(step, packings)]


def _spread_params(
    join: Continuation, jumps: list[Jump], packings: _Packings, function: Function
) -> None:
    """Take apart each parameter to which every jump passes a packed object of the same count."""
    # Backwards, so that the indexes still to come do not shift.
    for index, param in reversed(list(enumerate(join.params))):
        counts = {_count(jump.args[index], packings) for jump in jumps}
        if len(counts) == 1 and (count := counts.pop()) != 1:
            packings[param] = _receive_apart(join, index, count, function)
            for jump in jumps:
                parts = packings[jump.args[index]]
                jump.args = (*jump.args[:index], *parts, *jump.args[index + 1 :])


def _forward(step: Step, packings: _Packings) -> list[Step]:
    """Drop a check of a packed object's count that must pass, and turn a read into a copy."""
    if not isinstance(step, (Op, Check)) or len(step.args) != 2 or step.args[0] not in packings:
        return [step]
    parts, number = packings[step.args[0]], step.args[1]
    if type(number) is not Const or not isinstance(number.value, int):
        return [step]
    if type(step) is Check and step.predicate is lowered.HAS_VALUES:
        return [] if number.value == len(parts) else [step]
    if type(step) is Op and step.primitive is lowered.VALUE and number.value < len(parts):
        return [Op(step.target, lowered.COPY, (parts[number.value],), step.site)]
    return [step]
