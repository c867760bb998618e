"""Return several values, and raw flonums, without an object to carry them.

    t = %values(a, b); return t  ...  k(r): x = %value(r, 0)  =>  return a, b  ...  k(x, y):

Functions that tail-call each other return to the same continuations, so they change together,
and only if none of them escapes or tail-calls something unknown.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from schemeopt.base.options import Build
from schemeopt.cps.graph import continuations, split_edges
from schemeopt.cps.ir import Call, Continuation, Function, Jump, Kind, Program, Return, Step
from schemeopt.cps.tidy import propagate_params, tidy
from schemeopt.kform.ir import Atom, Check, Const, Op, Var
from schemeopt.primitives import lowered, types


@dataclass(slots=True, eq=False)
class Family:
    """Functions that tail calls connect, and the continuations that they return to."""

    functions: list[Function] = field(default_factory=list)
    receivers: list[tuple[Function, Continuation]] = field(default_factory=list)


def closed_families(program: Program) -> list[Family]:
    """The families whose every return and every receiver is in sight."""
    neighbours: dict[Function, list[Function]] = defaultdict(list)
    receivers: dict[Function, list[tuple[Function, Continuation]]] = defaultdict(list)
    exposed = {function for function in program.functions if function.kind is Kind.ESCAPING}
    for function in program.functions:
        for block in continuations(function):
            call = block.end
            if type(call) is not Call:
                continue
            if type(call.callee) is not Function:
                exposed.update([function] if call.then is None else [])
            elif call.then is None:
                neighbours[function].append(call.callee)
                neighbours[call.callee].append(function)
            else:
                receivers[call.callee].append((function, call.then))
    families = []
    seen: set[Function] = set()
    for first in program.functions:
        if first not in seen:
            family = Family([first])
            seen.add(first)
            for member in family.functions:
                family.functions += [
                    each for each in dict.fromkeys(neighbours[member]) if each not in seen
                ]
                seen.update(neighbours[member])
                family.receivers += receivers[member]
            if exposed.isdisjoint(family.functions):
                families.append(family)
    return families


def unbox_results(program: Program, build: Build) -> Program:
    makers = {function for function in program.functions if _makes_values(function)}
    if not makers:
        return program
    for function in program.functions:
        split_edges(function)
    changed = set(makers)
    for family in closed_families(program):
        counts = {count for function in family.functions for count in _returned_counts(function)}
        if len(counts) == 1 and (count := counts.pop()) > 1:
            _spread_results(family, count)
            changed.update([function for function, _ in family.receivers])
    for function in program.functions:
        if function in changed:
            _forward_values(function)
            propagate_params(function)
        tidy(function)
    return program


def _packings(function: Function) -> dict[Atom, Op]:
    return {
        step.target: step
        for block in continuations(function)
        for step in block.steps
        if type(step) is Op and step.primitive is lowered.MAKE_VALUES and step.target
    }


def _makes_values(function: Function) -> bool:
    return bool(_packings(function))


def _returned_counts(function: Function) -> set[int]:
    """1 stands for any result that is not a fresh set of values."""
    packings = _packings(function)
    return {
        len(packings[block.end.args[0]].args) if block.end.args[0] in packings else 1
        for block in continuations(function)
        if type(block.end) is Return
    }


def _spread_results(family: Family, count: int) -> None:
    """Each receiver packs the values again, which `_forward_values` usually makes needless."""
    for function in family.functions:
        function.results = (types.ANY,) * count
        packings = _packings(function)
        for block in continuations(function):
            if type(block.end) is Return:
                block.end.args = packings[block.end.args[0]].args
    for function, receiver in family.receivers:
        _receive_apart(receiver, 0, count, function)


def _receive_apart(block: Continuation, index: int, count: int, function: Function) -> None:
    parts = [Var("") for _ in range(count)]
    block.steps.insert(0, Op(block.params[index], lowered.MAKE_VALUES, tuple(parts), function.site))
    block.params = [*block.params[:index], *parts, *block.params[index + 1 :]]


def _forward_values(function: Function) -> None:
    """Pass values to joins one by one, and read them from where they were packed."""
    order = continuations(function)
    packings = _packings(function)
    jumps: dict[Continuation, list[Jump]] = defaultdict(list)
    for block in order:
        if type(block.end) is Jump:
            jumps[block.end.target].append(block.end)
    for block in order:
        for index in reversed(range(len(block.params)) if block in jumps else ()):
            packed = [packings.get(jump.args[index]) for jump in jumps[block]]
            counts = {len(op.args) if op else 1 for op in packed}
            if len(counts) == 1 and (count := counts.pop()) != 1:
                param = block.params[index]
                _receive_apart(block, index, count, function)
                first = block.steps[0]
                assert type(first) is Op
                packings[param] = first
                for jump in jumps[block]:
                    parts = packings[jump.args[index]].args
                    jump.args = (*jump.args[:index], *parts, *jump.args[index + 1 :])
    for block in order:
        block.steps = [kept for step in block.steps for kept in _forward(step, packings)]


def _forward(step: Step, packings: dict[Atom, Op]) -> list[Step]:
    if not isinstance(step, (Op, Check)) or len(step.args) != 2 or step.args[0] not in packings:
        return [step]
    parts, number = packings[step.args[0]].args, step.args[1]
    if type(number) is not Const or not isinstance(number.value, int):
        return [step]
    if type(step) is Check and step.predicate is lowered.HAS_VALUES:
        return [] if number.value == len(parts) else [step]
    if type(step) is Op and step.primitive is lowered.VALUE and number.value < len(parts):
        return [Op(step.target, lowered.COPY, (parts[number.value],), step.site)]
    return [step]
