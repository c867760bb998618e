"""The calls that run only once, in a program that has very many of them, such as a suite of tests.

    (check "sum" (lambda () (sum items)))     ; both calls run once
    (for-each (lambda (x) (show x)) items)    ; the call of `show` does not

Those are the calls in top-level expressions, and in the thunks that these pass. A definition's
value is left out, since to inline there may show what the variable is. This is a guess, which
decides only where code is kept small.
"""

from __future__ import annotations

from schemeopt.core.forms import children, let_clause
from schemeopt.core.ir import Call, Expr, Lambda, Letrec

# Fewer calls than this add too little to a build to be worth treating apart.
_FEW_CALLS = 1000


def calls_that_run_once(program: Expr) -> set[Call]:
    found = set()
    pending = [program]
    while pending:
        expr = pending.pop()
        if type(expr) is Letrec:
            pending += [expr.body, *[init for name, init in expr.bindings if not name.top_level]]
        elif type(expr) is Call and (let := let_clause(expr)):
            pairs = zip(let.params, expr.operands, strict=True)
            pending += [let.body, *[value for name, value in pairs if not name.top_level]]
        elif type(expr) is Call:
            found.add(expr)
            for part in children(expr):
                pending += children(part) if is_called_once(part) else [part]
        elif type(expr) is not Lambda:
            pending += children(expr)
    return found if len(found) > _FEW_CALLS else set()


def is_called_once(operand: Expr) -> bool:
    """A thunk, or a lambda that a form such as `guard` has made."""
    return type(operand) is Lambda and (
        operand.inner or not any([clause.params or clause.rest for clause in operand.clauses])
    )
