"""Splits a procedure that is both called and used as a value into a worker and one wrapper.

    (define (f x) ... (f y) ...)  =>  (define (f2 x) ... (f2 y) ...)  (define (f x) (f2 x))

The worker never escapes, so it can take and return raw flonums and several values, and the closure
pass hands it its free variables. Whoever holds the worker holds those in place of one closure, so
there may be only one. Calls from where the closure exists anyway still go through the wrapper.
"""

from __future__ import annotations

from schemeopt.base.remarks import Remarks
from schemeopt.kform.ir import Block, Call, Fix, Procedure, Var
from schemeopt.kform.lift.census import Census, Use, known_callee
from schemeopt.kform.lift.workers import extract_worker, redirect
from schemeopt.primitives.types import FLONUM, VALUES


def split_wrappers(census: Census, remarks: Remarks) -> None:
    candidates = [
        procedure
        for procedure in census.homes
        if len(procedure.clauses) == 1
        and not procedure.clauses[0].rest
        and 0 < len(census.value_uses(procedure)) < len(census.uses[procedure.variable])
    ]
    if not candidates:
        return
    closed, free = census.closed(), census.free_variables(candidates)
    for procedure in candidates:
        calls = [use for use in census.uses[procedure.variable] if known_callee(use)]
        name = procedure.name or "this lambda"
        if procedure in closed:
            if _has_unboxed_form(procedure):
                _split(procedure, calls, None, census)
                text = f"calls of {name} bypass its wrapper, and need not box their values"
                remarks.add(procedure.position, "lifted", text)
            continue
        needs = {each for each in free[procedure] if census.named.get(each) not in closed}
        if not _needs_one_value(procedure, needs, census):
            text = f"calls of {name} take its closure, since its variables would take more room"
            remarks.add(procedure.position, "not-lifted", text)
        elif branch := _branch_with_values(procedure, census):
            outside = [use for use in calls if branch not in _around(use.block, census)]
            _split(procedure, outside, branch, census)
            text = f"the closure of {name} is made only on the path that uses it as a value"
            remarks.add(procedure.position, "lifted", text)
        else:
            inside = [use for use in calls if _is_inside(procedure, use, census)]
            # Its own tail calls become jumps, which load nothing from the closure.
            if any(use.node is not use.block.end for use in inside):
                _split(procedure, inside, None, census)
                text = f"{name} passes its free variable to itself, in place of its closure"
                remarks.add(procedure.position, "lifted", text)


def _has_unboxed_form(procedure: Procedure) -> bool:
    (clause,) = procedure.clauses
    return clause.result in (FLONUM, VALUES) or FLONUM in [param.type for param in clause.params]


def _is_inside(procedure: Procedure, use: Use, census: Census) -> bool:
    return procedure in census.capturing(procedure.variable, use)


def _needs_one_value(procedure: Procedure, needs: set[Var], census: Census) -> bool:
    """Another procedure may stand for any number of values, and so may this one's own closure."""
    others = needs - {procedure.variable}
    holds_itself = any(_is_inside(procedure, use, census) for use in census.value_uses(procedure))
    return len(others) == 1 and not others & census.named.keys() and not holds_itself


def _around(block: Block, census: Census) -> list[Block]:
    """From the whole program inwards."""
    parent = census.parents[block]
    return [*_around(parent, census), block] if parent else [block]


def _branch_with_values(procedure: Procedure, census: Census) -> Block | None:
    """The innermost branch around every use as a value. Inside another procedure it could run
    twice, and make two identities."""
    home = census.homes[procedure].block
    paths = [_around(use.block, census) for use in census.value_uses(procedure)]
    innermost = home
    for blocks in list(zip(*paths, strict=False))[len(_around(home, census)) :]:
        if len(set(blocks)) > 1 or census.owners[blocks[0]] is not census.owners[home]:
            break
        innermost = blocks[0]
    return None if innermost is home else innermost


def _split(procedure: Procedure, calls: list[Use], branch: Block | None, census: Census) -> None:
    worker = extract_worker(procedure)
    for use in calls:
        assert isinstance(use.node, Call)
        redirect(use.node, worker)
    group = census.homes[procedure].fix.procedures
    group.append(worker)
    if branch:
        group.remove(procedure)
        branch.steps.insert(0, Fix([procedure]))
