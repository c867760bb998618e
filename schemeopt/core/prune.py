"""Drop the top-level definitions that nothing uses, so that later passes never see them.

    (letrec* ((f (lambda () 1)) (a (read)) (b 2)) b)  =>  (letrec* ((a (read)) (b 2)) b)

A definition stays if running it might have an effect or fail. In the libraries that ship with the
compiler, a definition whose value is a call is trusted to do neither.
"""

from __future__ import annotations

from schemeopt.base.options import Build
from schemeopt.core.forms import has_inert_operator, subexpressions
from schemeopt.core.ir import Call, Const, Expr, Lambda, Letrec, PrimRef, Ref, Set, Variable


def prune(program: Expr, build: Build) -> Expr:
    """Keep the body, the definitions that must run, and all that those mention, transitively."""
    assert type(program) is Letrec
    to_scan = [program.body]
    # The definitions that can be dropped, and that no kept code has been seen to mention.
    unused: dict[Variable, Expr] = {}
    defined: set[Variable] = set()
    for variable, value in program.bindings:
        shipped = variable.top_level and type(value) is Call and value.site.position.library
        if shipped or _is_harmless(value, defined):
            unused[variable] = value
        else:
            to_scan.append(value)
        defined.add(variable)
    while to_scan:
        for node in subexpressions(to_scan.pop()):
            if (type(node) is Ref or type(node) is Set) and node.variable in unused:
                to_scan.append(unused.pop(node.variable))
    bindings = [(variable, value) for variable, value in program.bindings if variable not in unused]
    return Letrec(tuple(bindings), program.body, ordered=True)


def _is_harmless(expr: Expr, defined: set[Variable]) -> bool:
    """Like `is_inert`, but reading a variable that is not yet `defined` counts as a failure.

    This pass runs before validate.py has made those failures explicit.
    """
    if type(expr) is Ref:
        return expr.variable in defined
    if type(expr) is Call and has_inert_operator(expr):
        return all([_is_harmless(operand, defined) for operand in expr.operands])
    return isinstance(expr, Const | PrimRef | Lambda)
