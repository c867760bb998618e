"""Calls a curried procedure with all its arguments at once.

    (define (f a) (lambda (b) body))      (define (f2 a b) body)
    ((f x) y)                         =>  (define (f a) (lambda (b) (f2 a b)))
                                          (f2 x y)

Only where the second call follows the first at once, so that no frame has to keep `x`.
"""

from __future__ import annotations

from collections import defaultdict

from schemeopt.base.remarks import Remarks
from schemeopt.kform.ir import Block, Call, Clause, Fix, Let, Procedure, Return
from schemeopt.kform.lift.census import Census
from schemeopt.kform.lift.workers import extract_worker, redirect, renamed

# Further arguments would travel through memory, as a closure's fields do.
_MOST_ARGUMENTS = 6


def uncurry(census: Census, remarks: Remarks) -> bool:
    sites: defaultdict[Clause, list[tuple[Block, Let, Call, Call]]] = defaultdict(list)
    for first, clause, block in census.known_calls:
        inner = _returned_procedure(clause, census)
        if inner and first.operator in census.named:
            found = _following_call(first, block, census)
            if found and found[1].callee is inner.clauses[0]:
                sites[clause].append((block, found[0], first, found[1]))
    changed = False
    for clause, pairs in sites.items():
        outer, inner = census.with_clause[clause], _returned_procedure(clause, census)
        assert inner is not None
        kept = [index for index, param in enumerate(clause.params) if param in census.uses]
        if len(kept) + len(inner.clauses[0].params) > _MOST_ARGUMENTS:
            text = f"{outer.name} is not uncurried: it would take too many arguments"
            remarks.add(outer.position, "not-lifted", text)
            continue
        old, clause.params = clause.params, renamed(clause.params)
        worker = extract_worker(inner, [(old[index], clause.params[index]) for index in kept])
        worker.variable.name = outer.variable.name
        census.homes[outer].fix.procedures.append(worker)
        for block, let, first, second in pairs:
            block.steps.remove(let)
            second.args = (*[first.args[index] for index in kept], *second.args)
            redirect(second, worker)
            text = f"{outer.name} is uncurried: this call makes no closure"
            remarks.add(first.site.position, "uncurried", text)
        changed = True
    return changed


def _returned_procedure(clause: Clause, census: Census) -> Procedure | None:
    """If all that the clause does is to make a procedure and return it."""
    match clause.body:
        case Block([Fix([Procedure(clauses=[Clause(rest=False)]) as inner])], Return(value)):
            if value is inner.variable and len(census.uses[inner.variable]) == 1:
                return inner
    return None


def _following_call(first: Call, block: Block, census: Census) -> tuple[Let, Call] | None:
    for step, after in zip(block.steps, [*block.steps[1:], block.end], strict=False):
        if isinstance(step, Let) and step.value is first and step.target:
            second = after.value if isinstance(after, Let) else after
            is_only_use = len(census.uses.get(step.target, ())) == 1
            if isinstance(second, Call) and second.operator is step.target and is_only_use:
                return step, second
    return None
