"""The code that a closure points to: it counts the arguments and picks a clause."""

from __future__ import annotations

from schemeopt.cps.ir import Function, Procedure
from schemeopt.emit.linkage import CLOSURE_CALL_REGISTERS, MANY_ARGUMENTS, CFunction, Linkage
from schemeopt.emit.text import line_directive

_REGISTERS = [f"a{index}" for index in range(CLOSURE_CALL_REGISTERS)]


def count_test(function: Function) -> str:
    """A C condition: does the current call have a number of arguments that `function` accepts?"""
    if function.rest:
        return f"scm_argument_count() >= {function.required}" if function.required else "true"
    if function.required < MANY_ARGUMENTS:
        return f"scm_has_arguments({function.required})"
    return f"scm_argument_count() == {function.required}"


def emit_entry(procedure: Procedure, linkage: Linkage, debug: bool) -> CFunction:
    """A C function that tail-calls the first clause which accepts the arguments, or else fails.

    It converts from the convention of calls through a closure to that of known calls, and gathers
    the rest list on the way.
    """
    body = []
    for function in procedure.functions:
        args = [f"a{index}" for index in range(function.required)]
        lines = [
            f"Value a{index} = {linkage.buffer(index)};"
            for index in range(CLOSURE_CALL_REGISTERS, function.required)
        ]
        if function.rest:
            lines.append(
                f"Value rest = scm_rest_arguments({function.required}, {', '.join(_REGISTERS)});"
            )
            args.append("rest")
        stores, call = linkage.known_call(function, args + ["self"] * (not procedure.static))
        body.append(f"    if ({count_test(function)}) {{")
        body += [f"        {line}" for line in [*lines, *stores, f"return {call};"]]
        body.append("    }")
    body.append("    scm_fail_call(self);")
    params = ", ".join([f"Value {name}" for name in ["self", *_REGISTERS]])
    title = f"{procedure.name or 'lambda'}, called through its closure"
    start = line_directive(procedure.position) if debug else ""
    signature = f"Value {linkage.entries[procedure]}({params})"
    return CFunction(title, signature, {}, body, start)
