"""Turns a `call/cc` that only escapes into a plain call, and its throws into returns.

    %call/cc(f), where  f(k): ... %throw(k, x) ...   =>   f(#f), where  f(k): ... return x ...

The *receiver* `f` is given its own return continuation. If only the receiver's own body throws to
it, and nothing else uses it, each throw does just what a return would. The library's `call/cc` runs
the `dynamic-wind` thunks before it throws, so they are not affected.

Contification has already merged the loops that the throw was in, so this covers the usual early
exit from a `for-each` or a named `let`. With no capture left, other passes can do more too.
Assumes nested functions.
"""

from __future__ import annotations

from collections import Counter

from schemeopt.base.options import Build
from schemeopt.cps.contify import contify
from schemeopt.cps.graph import continuations, nested_functions, nodes, variables_read
from schemeopt.cps.ir import Abort, Call, Continuation, Fix, Function, Procedure, Program, Return
from schemeopt.kform.ir import Atom, Const
from schemeopt.primitives import primitive, types

_CAPTURE, _THROW = primitive("%call/cc"), primitive("%throw")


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
    """Each %call/cc of a one-parameter lambda that has no other use, with that lambda's code."""
    procedures: dict[Atom, Procedure] = {}
    captures: list[Call] = []
    uses: Counter[Atom] = Counter()
    for function in nested_functions(program.functions[0]):
        for block in continuations(function):
            for node in nodes(block):
                uses.update(variables_read(node))
                if type(node) is Fix:
                    procedures.update({each.variable: each for each in node.procedures})
                elif type(node) is Call and node.callee is _CAPTURE:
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
