"""A continuation that only its receiver's own body invokes is a plain return.

    %call/cc(f), where  f(k): ... %throw(k, x) ...   =>   f(#f), where  f(k): ... return x ...

Contification has already merged the loops that the throw was in, so this covers the usual early
exit from a `for-each` or a named `let`. With no capture left, other passes can do more too.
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
    # Merging an inner receiver may bring an outer one's throw into its own body.
    while _simplify(program, build):
        program = contify(program, build)
    return program


def _simplify(program: Program, build: Build) -> bool:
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
    changed = False
    for call in captures:
        match procedures.get(call.args[0]):
            case Procedure(functions=[receiver]) if receiver.required == 1 and not receiver.rest:
                throws = _own_throws(receiver)
                if throws is None or uses[call.args[0]] > 1:
                    continue
                for block in throws:
                    block.end = Return(block.end.args[1:])
                receiver.results = (types.ANY,)
                receiver.procedure.inner = True
                call.operator, call.args, call.callee = call.args[0], (Const(False),), receiver
                text = "this continuation only escapes, so it is a jump"
                build.remarks.add(call.site.user_position, "escape", text)
                changed = True
    return changed


def _own_throws(receiver: Function) -> list[Continuation] | None:
    """The receiver's throws to its parameter; None if that has any other use."""
    raw = receiver.entry.params[0]
    throws = []
    for function in nested_functions(receiver):
        for block in continuations(function):
            for node in nodes(block):
                if raw in variables_read(node):
                    is_throw = type(node) is Abort and node.primitive is _THROW
                    if function is not receiver or not is_throw or block.end.args[1] is raw:
                        return None
                    throws.append(block)
    return throws
