"""Turns a `call/cc` that only escapes into a plain call, and its throws into returns.

    %call/cc(f), where  f(k): ... %throw(k, x) ...   =>   f(#f), where  f(k): ... return x ...

The *receiver* `f` is given its own return continuation. If only the receiver's own body throws to
it, and nothing else uses it, each throw does just what a return would. The library's `call/cc` runs
the `dynamic-wind` thunks before it throws, so they are not affected.

Contification has already merged the loops that the throw was in, so this covers the usual early
exit from a `for-each` or a named `let`. With no capture left, other passes can do more too.

A throw may also be in a procedure that the receiver calls, as in a recursive walk of a tree. If no
closure can keep such a procedure, the throw still comes only while the receiver runs. The capture
then stays, but as %call/ec, which tells later passes that it makes no call return twice.

Assumes nested functions.
"""

from __future__ import annotations

from collections import Counter, defaultdict

from schemeopt.base.graphs import reachable
from schemeopt.base.options import Build
from schemeopt.cps.contify import contify
from schemeopt.cps.graph import continuations, nested_functions, nodes, variables_read
from schemeopt.cps.ir import (
    Abort,
    Call,
    Continuation,
    End,
    Fix,
    Function,
    Procedure,
    Program,
    Return,
    Step,
)
from schemeopt.kform.ir import Atom, Const, Var
from schemeopt.primitives import primitive, types

_CAPTURE, _THROW = primitive("%call/cc"), primitive("%throw")
_CAPTURE_TO_ESCAPE = primitive("%call/ec")


def simplify_escapes(program: Program, build: Build) -> Program:
    # Contification merges each receiver that has become a known function. That may bring a throw
    # to an outer continuation into the body of the outer receiver.
    while _simplify(program, build):
        program = contify(program, build)
    return program


def _simplify(program: Program, build: Build) -> bool:
    """Rewrites each capture that only escapes, and says whether there was any."""
    changed = False
    for call, receiver in _captures_with_private_receivers(program):
        throws = _own_throws(receiver)
        if throws is None:
            if call.callee is _CAPTURE and _only_escapes(receiver):
                call.callee = _CAPTURE_TO_ESCAPE
            continue
        for block in throws:
            block.end = Return(block.end.args[1:])
        # The inferred type of its result does not cover the values that were thrown.
        receiver.results = (types.ANY,)
        # As with a `let`, contification is to merge it whatever its size.
        receiver.procedure.inner = True
        call.operator, call.args, call.callee = call.args[0], (Const(False),), receiver
        text = "this continuation only escapes, so it is a jump"
        build.remarks.add(call.site.user_position, "escape", text)
        changed = True
    return changed


def _captures_with_private_receivers(program: Program) -> list[tuple[Call, Function]]:
    """Each capture by a one-parameter lambda that has no other use, with that lambda's code."""
    procedures: dict[Atom, Procedure] = {}
    captures: list[Call] = []
    uses: Counter[Atom] = Counter()
    for function in nested_functions(program.functions[0]):
        for block in continuations(function):
            for node in nodes(block):
                uses.update(variables_read(node))
                if type(node) is Fix:
                    procedures.update({each.variable: each for each in node.procedures})
                elif type(node) is Call and node.callee in (_CAPTURE, _CAPTURE_TO_ESCAPE):
                    captures.append(node)
    found = []
    for call in captures:
        match procedures.get(call.args[0]):
            case Procedure(functions=[Function(required=1, rest=False) as receiver]):
                if uses[call.args[0]] == 1:
                    found.append((call, receiver))
    return found


def _own_throws(receiver: Function) -> list[Continuation] | None:
    """The receiver's blocks that throw to its parameter, or None if that has any other use."""
    captured = receiver.entry.params[0]
    throws = []
    for function in nested_functions(receiver):
        for block in continuations(function):
            for node in nodes(block):
                if captured in variables_read(node):
                    is_throw = type(node) is Abort and node.primitive is _THROW
                    if function is not receiver or not is_throw or block.end.args[1] is captured:
                        return None
                    throws.append(block)
    return throws


def _only_escapes(receiver: Function) -> bool:
    """Is the continuation only thrown to, by procedures that are only called by name?

    That must hold too of the procedures that call those, since their closures would hold them.
    """
    users: defaultdict[Var, list[Var]] = defaultdict(list)
    used_as_values: set[Var] = set()
    for function in nested_functions(receiver):
        for block in continuations(function):
            for node in nodes(block):
                read = variables_read(node)
                if function is not receiver:
                    for variable in read:
                        users[variable].append(function.procedure.variable)
                used_as_values.update(read[_only_invokes_first(node) :])
    return used_as_values.isdisjoint(reachable([receiver.entry.params[0]], users))


def _only_invokes_first(node: Step | End) -> bool:
    """Does the node call, or throw to, the first variable that it reads?"""
    if type(node) is Call:
        return type(node.operator) is Var
    return type(node) is Abort and node.primitive is _THROW and type(node.args[0]) is Var
