"""Calls a curried procedure with all its arguments at once.

    (define (f a) (lambda (b) body))      (define (f2 a b) body)
    ((f x) y)                         =>  (define (f a) (lambda (b) (f2 a b)))
                                          (f2 x y)

`f` must do nothing but make the closure, so the first call has no effect, cannot fail and returns
once. The second call must be the closure's only use, and the closure must not refer to itself, so
nothing can miss it. The first call must name `f` directly, so that `f2`, which is defined beside
`f`, is in scope. The second call must follow at once, so that no frame has to keep `x` for it.

Each rewrite removes a Let and adds none, so repeating it comes to an end.
"""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from schemeopt.base.remarks import Remarks
from schemeopt.kform.ir import Block, Call, Clause, Fix, Let, Procedure, Return
from schemeopt.kform.lift.census import Census, KnownCall
from schemeopt.kform.lift.workers import extract_worker, redirect, renamed

# Further arguments would travel through memory, as a closure's fields do.
_MOST_ARGUMENTS = 6


class _CurriedCall(NamedTuple):
    """In `block`, the step `let` binds the result of `first`, and `second` then calls that."""

    block: Block
    let: Let
    first: Call
    second: Call


def uncurry(census: Census, remarks: Remarks) -> bool:
    """Remove one level of currying from every call that allows it."""
    curried: defaultdict[Clause, list[_CurriedCall]] = defaultdict(list)
    for known in census.known_calls:
        if found := _as_curried_call(known, census):
            curried[known.callee].append(found)
    changed = False
    for clause, calls in curried.items():
        changed |= _uncurry_clause(clause, calls, census, remarks)
    return changed


def _uncurry_clause(
    clause: Clause, calls: list[_CurriedCall], census: Census, remarks: Remarks
) -> bool:
    """Make the worker for a curried clause and have `calls` use it, unless it would be too wide.

    The worker takes those of the clause's parameters that are used, and then the inner procedure's.
    """
    outer, inner = census.with_clause[clause], _returned_procedure(clause, census)
    assert inner is not None
    kept = [index for index, param in enumerate(clause.params) if param in census.uses]
    if len(kept) + len(inner.clauses[0].params) > _MOST_ARGUMENTS:
        text = f"{outer.name} is not uncurried: it would take too many arguments"
        remarks.add(outer.position, "not-lifted", text)
        return False

    # The inner body refers to the old parameters, so they go with it and the clause gets new ones.
    old, clause.params = clause.params, renamed(clause.params)
    worker = extract_worker(inner, {old[index]: clause.params[index] for index in kept})
    worker.variable.name = outer.variable.name
    census.homes[outer].fix.procedures.append(worker)
    for block, let, first, second in calls:
        block.steps.remove(let)
        second.args = (*[first.args[index] for index in kept], *second.args)
        redirect(second, worker)
        text = f"{outer.name} is uncurried: this call makes no closure"
        remarks.add(first.site.position, "uncurried", text)
    return True


def _returned_procedure(clause: Clause, census: Census) -> Procedure | None:
    """The procedure that `clause` returns, if making and returning it is all that the clause does.

    It must have one clause, of fixed arity, and must not refer to itself.
    """
    match clause.body:
        case Block([Fix([Procedure(clauses=[Clause(rest=False)]) as inner])], Return(value)):
            if value is inner.variable and len(census.uses[inner.variable]) == 1:
                return inner
    return None


def _as_curried_call(known: KnownCall, census: Census) -> _CurriedCall | None:
    """None unless `known` is the first of two calls that meet the conditions at the top."""
    first, clause, block = known
    inner = _returned_procedure(clause, census)
    if inner is None or first.operator not in census.named:
        return None
    for step, after in zip(block.steps, [*block.steps[1:], block.end], strict=False):
        if isinstance(step, Let) and step.value is first and step.target:
            second = after.value if isinstance(after, Let) else after
            if (
                isinstance(second, Call)
                and second.operator is step.target
                and second.callee is inner.clauses[0]
                and len(census.uses[step.target]) == 1
            ):
                return _CurriedCall(block, step, first, second)
    return None
