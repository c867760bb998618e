"""Drop the top-level definitions that nothing uses, so that later passes never see them.

A definition stays if running it might have an effect or fail. The libraries that ship with the
compiler are trusted to have no such definitions.
"""

from __future__ import annotations

from schemeopt.base.options import Build
from schemeopt.core.forms import subexpressions
from schemeopt.core.ir import Call, Const, Expr, Lambda, Letrec, PrimRef, Ref, Set, Variable
from schemeopt.primitives.row import Flag


def prune(program: Expr, build: Build) -> Expr:
    assert type(program) is Letrec
    kept = [program.body]
    optional: dict[Variable, Expr] = {}
    defined: set[Variable] = set()
    for variable, value in program.bindings:
        shipped = variable.top_level and type(value) is Call and value.site.position.library
        if shipped or _is_harmless(value, defined):
            optional[variable] = value
        else:
            kept.append(value)
        defined.add(variable)
    while kept:
        for node in subexpressions(kept.pop()):
            if (type(node) is Ref or type(node) is Set) and node.variable in optional:
                kept.append(optional.pop(node.variable))
    bindings = [binding for binding in program.bindings if binding[0] not in optional]
    return Letrec(tuple(bindings), program.body, ordered=True)


def _is_harmless(expr: Expr, defined: set[Variable]) -> bool:
    if type(expr) is Ref:
        return expr.variable in defined
    if type(expr) is Call and type(expr.operator) is PrimRef:
        row = expr.operator.primitive
        if row.has(Flag.DISCARD | Flag.UNRESTRICTED) and row.accepts(len(expr.operands)):
            return False not in [_is_harmless(operand, defined) for operand in expr.operands]
    return isinstance(expr, Const | PrimRef | Lambda)
