"""Asserts the invariants that `ir.py` lists for every stage of continuation-passing style.

It does not check that variables are bound once. `closure/checker.py` adds the checks of frames.
"""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.cps.graph import continuations, nodes, successors, variables_read
from schemeopt.cps.ir import (
    Branch,
    Call,
    Continuation,
    End,
    Fix,
    Function,
    Jump,
    Move,
    Program,
    Return,
    Step,
)
from schemeopt.cps.liveness import propagate_reads
from schemeopt.kform.ir import Atom, Check, Const, Op, Var
from schemeopt.primitives.row import Primitive
from schemeopt.primitives.types import ANY, DOUBLE, Type


def check(program: Program) -> None:
    visited: set[Continuation] = set()
    for function in program.functions:
        undefined = _check_function(function, visited)
        assert not undefined, f"{undefined} may be read before it is defined"


def _check_function(function: Function, visited: set[Continuation]) -> set[Var]:
    """Returns the variables that some path reads before it binds them.

    For a nested function these are its free variables, which count as read where its Fix is.
    """
    order = continuations(function)
    assert visited.isdisjoint(order), "a continuation belongs to two functions"
    visited.update(order)
    needed: dict[Continuation, set[Var]] = {}
    bound: dict[Continuation, set[Var]] = {}
    for block in order:
        assert function.entry not in successors(block), "a jump to the function's entry"
        needed[block], bound[block] = set(), set(block.params)
        for node in nodes(block):
            needed[block].update(set(variables_read(node)) - bound[block])
            bound[block].update(_bound_by(node))
            if isinstance(node, Fix):
                for procedure in node.procedures:
                    for nested in procedure.functions:
                        needed[block] |= _check_function(nested, visited) - bound[block]
            elif isinstance(node, Op):
                _check_operands(node.primitive, node.args)
                if node.target is not None:
                    _check_passing([node.target], [node.primitive.result])
            elif isinstance(node, (Check, Branch)):
                _check_operands(node.predicate, node.args)
        _check_end(function, block.end)
    return propagate_reads(order, needed, bound)[function.entry]


def _bound_by(node: Step | End) -> list[Var]:
    if isinstance(node, Fix):
        return [procedure.variable for procedure in node.procedures]
    if isinstance(node, Move) and not node.stores:
        return [node.variable]
    return [node.target] if isinstance(node, Op) and node.target else []


def _check_operands(row: Primitive, args: Sequence[Atom]) -> None:
    assert row.accepts(len(args)), f"{row} has a wrong count"
    _check_passing(args, [row.param_type(index) for index in range(len(args))])


def _check_passing(args: Sequence[Atom], wanted: Sequence[Type]) -> None:
    """The counts agree, and each atom is a raw double exactly if its wanted type is DOUBLE.

    A flonum constant passes either way, since the emitter can write it in both forms.
    """
    assert len(args) == len(wanted), "a wrong count"
    for arg, type_ in zip(args, wanted, strict=True):
        if not (isinstance(arg, Const) and isinstance(arg.value, float)):
            is_raw = isinstance(arg, Var) and arg.type == DOUBLE
            assert is_raw == (type_ == DOUBLE), f"{arg} has the wrong representation"


def _check_end(function: Function, end: End) -> None:
    """What the end passes fits its receiver. A tail call's results go to the function's caller."""
    if isinstance(end, Jump):
        _check_passing(end.args, [param.type for param in end.target.params])
    elif isinstance(end, Branch):
        assert not end.then.params and not end.otherwise.params
    elif isinstance(end, Return):
        _check_passing(end.args, function.results)
    elif isinstance(end, Call):
        params, results = [ANY] * len(end.args), [ANY]
        if isinstance(end.callee, Function):
            params = [param.type for param in end.callee.entry.params]
            results = list(end.callee.results)
        _check_passing(end.args, params)
        receivers = end.then.params if end.then else [Var("", each) for each in function.results]
        _check_passing(receivers, results)
