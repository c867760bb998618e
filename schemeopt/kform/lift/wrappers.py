"""Splits a procedure that is both called and used as a value into a worker and one wrapper.

    (define (f x) ... (f y) ...)  =>  (define (f2 x) ... (f2 y) ...)  (define (f x) (f2 x))

The wrapper only tail-calls the worker, so a call of either does the same. Every use as a value gets
the wrapper. The worker never escapes, so it can take and return raw flonums and several values, and
its free variables are passed to it as arguments. A split is made in three cases:

1. The procedure is closed, and takes or returns a flonum, or returns several values.
2. It is a value only within one branch. The wrapper moves there, so other paths make no closure.
3. It calls itself other than at the end of a block. Those calls load nothing from the closure.

In cases 2 and 3, whatever is to call the worker holds its free variables in place of one closure.
So there must be just one free variable, or frames and closures would grow.

In case 2 the wrapper keeps a single identity only if the branch runs at most once each time that
the procedure is defined. So in a program that captures continuations, no call may come between the
definition and the branch: it could return twice.

Each procedure of the census is considered once, and a worker is never split.
"""

from __future__ import annotations

from schemeopt.base.remarks import Remarks
from schemeopt.kform.ir import Block, Call, Fix, If, Let, Procedure, Var
from schemeopt.kform.lift.census import Census, Use, known_callee
from schemeopt.kform.lift.workers import extract_worker, redirect
from schemeopt.primitives.types import FLONUM, VALUES


def split_wrappers(census: Census, remarks: Remarks) -> None:
    candidates = [procedure for procedure in census.homes if _is_candidate(procedure, census)]
    if not candidates:
        return
    closed, free = census.closed(), census.free_variables(candidates)
    for procedure in candidates:
        if procedure in closed:
            _split_closed(procedure, census, remarks)
        else:
            # A closed procedure is static, so to refer to one takes no room.
            needs = {each for each in free[procedure] if census.named.get(each) not in closed}
            _split_open(procedure, needs, census, remarks)


def _is_candidate(procedure: Procedure, census: Census) -> bool:
    """Has it one clause, of fixed arity, and is it both used as a value and called by name?"""
    if len(procedure.clauses) != 1 or procedure.clauses[0].rest:
        return False
    return 0 < len(census.value_uses(procedure)) < len(census.uses[procedure.variable])


def _split_closed(procedure: Procedure, census: Census, remarks: Remarks) -> None:
    """Case 1."""
    if _has_unboxed_form(procedure):
        _split(procedure, _calls_by_name(procedure, census), census)
        text = f"calls of {_name(procedure)} bypass its wrapper, and need not box their values"
        remarks.add(procedure.position, "lifted", text)


def _split_open(procedure: Procedure, needs: set[Var], census: Census, remarks: Remarks) -> None:
    """Cases 2 and 3, for a procedure whose closure would hold `needs`.

    Calls from where the closure exists anyway still go through the wrapper.
    """
    calls, name = _calls_by_name(procedure, census), _name(procedure)
    if not _needs_one_value(procedure, needs, census):
        text = f"calls of {name} take its closure, since its variables would take more room"
        remarks.add(procedure.position, "not-lifted", text)
    elif branch := _branch_with_values(procedure, census):
        outside = [use for use in calls if branch not in _around(use.block, census)]
        _split(procedure, outside, census)
        census.homes[procedure].fix.procedures.remove(procedure)
        branch.steps.insert(0, Fix([procedure]))
        text = f"the closure of {name} is made only on the path that uses it as a value"
        remarks.add(procedure.position, "lifted", text)
    else:
        inside = [use for use in calls if _is_inside(procedure, use, census)]
        # Tail calls of itself are no reason to split: they become jumps, which load nothing.
        if any(use.node is not use.block.end for use in inside):
            _split(procedure, inside, census)
            text = f"{name} passes its free variable to itself, in place of its closure"
            remarks.add(procedure.position, "lifted", text)


def _name(procedure: Procedure) -> str:
    return procedure.name or "this lambda"


def _calls_by_name(procedure: Procedure, census: Census) -> list[Use]:
    return [use for use in census.uses[procedure.variable] if known_callee(use)]


def _has_unboxed_form(procedure: Procedure) -> bool:
    (clause,) = procedure.clauses
    return clause.result in (FLONUM, VALUES) or FLONUM in [param.type for param in clause.params]


def _is_inside(procedure: Procedure, use: Use, census: Census) -> bool:
    """Is this use of the procedure's variable within the procedure itself?"""
    return procedure in census.capturing(procedure.variable, use)


def _needs_one_value(procedure: Procedure, needs: set[Var], census: Census) -> bool:
    """Would the worker need exactly one value from its callers?

    A free variable that names an open procedure does not do, since it may stand for any number of
    values. Nor may the procedure use itself as a value, since it would then need its closure too.
    """
    others = needs - {procedure.variable}
    holds_itself = any(_is_inside(procedure, use, census) for use in census.value_uses(procedure))
    return len(others) == 1 and not others & census.named.keys() and not holds_itself


def _around(block: Block, census: Census) -> list[Block]:
    """The blocks from the program's body inwards to `block`, both included."""
    parent = census.parents[block]
    return [*_around(parent, census), block] if parent else [block]


def _branch_with_values(procedure: Procedure, census: Census) -> Block | None:
    """The innermost block of an `if` that contains every use of the procedure as a value, or None.

    It must lie within the block that defines the procedure, and not in any procedure inside that
    block, since each call of such a procedure would make a wrapper with a new identity. For the
    same reason it must not follow a call that may return twice.
    """
    fix, home = census.homes[procedure]
    paths = [_around(use.block, census) for use in census.value_uses(procedure)]
    innermost = home
    # Go down all the paths together, starting below `home`, for as long as they agree.
    for blocks in list(zip(*paths, strict=False))[len(_around(home, census)) :]:
        if len(set(blocks)) > 1 or census.owners[blocks[0]] is not census.owners[home]:
            break
        if census.captures and _follows_call(blocks[0], innermost, fix):
            break
        innermost = blocks[0]
    return None if innermost is home else innermost


def _follows_call(branch: Block, parent: Block, fix: Fix) -> bool:
    """May a call run in `parent` before its part `branch`, and after `fix` if that is a step?"""
    start = parent.steps.index(fix) if fix in parent.steps else 0
    for part in _calls_and_ifs(parent, start):
        if isinstance(part, If) and branch in (part.test, part.then, part.otherwise):
            return branch is not part.test and _makes_call(part.test)
        if _is_or_makes_call(part):
            return True
    raise AssertionError("the branch is not a part of its parent")


def _calls_and_ifs(block: Block, start: int = 0) -> list[Call | If]:
    parts = [step.value for step in block.steps[start:] if isinstance(step, Let)]
    return [*parts, block.end] if isinstance(block.end, Call | If) else parts


def _makes_call(block: Block) -> bool:
    return any([_is_or_makes_call(part) for part in _calls_and_ifs(block)])


def _is_or_makes_call(part: Call | If) -> bool:
    return isinstance(part, Call) or any(
        [_makes_call(block) for block in (part.test, part.then, part.otherwise)]
    )


def _split(procedure: Procedure, calls: list[Use], census: Census) -> None:
    """Define the worker beside the procedure, and make `calls` call the worker."""
    worker = extract_worker(procedure, extra={})
    for use in calls:
        assert isinstance(use.node, Call)
        redirect(use.node, worker)
    census.homes[procedure].fix.procedures.append(worker)
