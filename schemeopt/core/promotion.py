"""Which local variables of a top-level definition's value may become top-level themselves.

    (define next (let ((n 0)) (lambda () ... n ...)))  =>  (define n 0) (define (next) ... n ...)

`next` then needs no closure, and neither does a procedure into which it is inlined. But a top-level
variable may keep its value alive for good. So only those are *promoted* that the defined value
holds anyway, and the caller must see to it that the defined variable is never assigned. Such a
definition also runs only once: see redefine.py.
"""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.base.graphs import reachable
from schemeopt.core.forms import called_primitive, children, mentioned_in
from schemeopt.core.ir import Definition, Expr, Lambda, Ref, Seq, Variable


def promotable(value: Expr, bindings: Sequence[Definition]) -> set[Variable]:
    """The variables of `bindings` that `value` holds, itself or through the others."""
    holds = {variable: _held_by(init) for variable, init in bindings}
    return reachable(_held_by(value), holds) & holds.keys()


def _held_by(expr: Expr) -> set[Variable]:
    """The variables whose values are seen to last as long as the value of `expr` does."""
    if type(expr) is Ref or type(expr) is Lambda:
        return mentioned_in(expr)
    if type(expr) is Seq:
        return _held_by(expr.second)
    if called_primitive(expr) == "%record":
        return set().union(*[_held_by(field) for field in children(expr)])
    return set()
