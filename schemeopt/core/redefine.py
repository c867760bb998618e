"""Turn each top-level definition that a continuation may run again into an assignment.

    (define x (call/cc f))  =>  (define x (void)) ... (set! x (call/cc f))

Running a definition again assigns to its variable. Once that is spelled out, every later pass may
assume that an unassigned top-level variable never changes, and that the local variables of a
definition's value are made only once.

A definition may run again if it, or a step before it, can reach a `call/cc` whose continuation
may be called after that `call/cc` has returned. The continuation of a `guard` never is. A program
with no such step is left as it is. Assumes that validate.py has guarded the early uses, since a
variable that is declared here can no longer be seen to lack a value.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from schemeopt.base.graphs import reachable
from schemeopt.base.options import Build
from schemeopt.core.forms import (
    VOID,
    assigned_in,
    called_primitive,
    children,
    is_inert,
    let_clause,
    make_let,
    mentioned_in,
    subexpressions,
)
from schemeopt.core.ir import (
    Call,
    Const,
    Definition,
    Expr,
    Lambda,
    Letrec,
    PrimRef,
    Ref,
    Set,
    Variable,
)
from schemeopt.primitives.row import Flag

# These call the procedures that they are given only while they run, and do not keep them.
_ONLY_CALL = frozenset(
    {
        *("map", "for-each", "vector-map", "vector-for-each", "string-map", "string-for-each"),
        *("call/cc", "call-with-current-continuation", "call-with-values"),
        *("dynamic-wind", "with-exception-handler", "%guard"),
    }
)


def assign_redefined(program: Expr, build: Build) -> Expr:
    if type(program) is Call and (flags := let_clause(program)):
        # These are the flags that validate.py has put around the program.
        return make_let(flags.params, program.operands, assign_redefined(flags.body, build))
    assert type(program) is Letrec
    first = _first_reentered(program.bindings)
    if first is None:
        return program

    assigned = assigned_in(program)
    mentioned: set[Variable] = set()
    declarations: list[Definition] = []
    steps: list[Definition] = []
    for index, (variable, value) in enumerate(program.bindings):
        # A lambda or a constant gives the same value each time. But letrec.py may reset a constant
        # that is mentioned before its definition, by declaring it after the point of re-entry.
        is_constant = isinstance(value, Const | PrimRef) and variable not in mentioned
        is_steady = (type(value) is Lambda or is_constant) and variable not in assigned
        if index >= first and variable.top_level and not is_steady:
            declarations.append((variable, VOID))
            steps.append((Variable("_"), Set(variable, value)))
        else:
            steps.append((variable, value))
        mentioned |= mentioned_in(value)
    return Letrec((*declarations, *steps), program.body, ordered=True)


def _first_reentered(steps: Sequence[Definition]) -> int | None:
    """The index of the first step that may return twice, or None if none may.

    That step runs code, and leads through the variables that it mentions to a lasting capture. An
    assignment runs code, so a capturing procedure cannot be passed on unseen by an earlier step.
    """
    capturing = [variable for variable, value in steps if _has_lasting_capture(value)]
    if not capturing:
        return None
    users: defaultdict[Variable, list[Variable]] = defaultdict(list)
    for variable, value in steps:
        for used in mentioned_in(value):
            users[used].append(variable)
    may_capture = reachable(capturing, users)
    for index, (variable, value) in enumerate(steps):
        if variable in may_capture and not is_inert(value):
            return index
    return None


def _has_lasting_capture(expr: Expr) -> bool:
    """Does this mention `call/cc`, other than to make a continuation that only escapes?"""
    count = 0
    for node in subexpressions(expr):
        if type(node) is Call and _is_capture(node.operator) and _only_escapes(node.operands):
            count -= 1
        count += _is_capture(node)
    return count > 0


def _is_capture(expr: Expr) -> bool:
    return type(expr) is PrimRef and expr.primitive.has(Flag.CAPTURES)


def _only_escapes(operands: Sequence[Expr]) -> bool:
    """Is the operand of a `call/cc` a lambda that lets nothing keep the continuation?"""
    match operands:
        case [Lambda(clauses=[clause])] if len(clause.params) == 1:
            return clause.params[0] not in _kept(clause.body)
    return False


def _kept(expr: Expr) -> set[Variable]:
    """The variables whose values may still be called once `expr` has returned.

    A variable that is only called is not kept, unless the call is in a lambda that may be kept.
    """
    if type(expr) is Ref or type(expr) is Lambda:
        return mentioned_in(expr)
    if type(expr) is Letrec:
        return _kept_by_letrec(expr, _kept(expr.body))
    if type(expr) is not Call:
        return set().union(*[_kept(part) for part in children(expr)])
    of_operand = _kept_by_callee if called_primitive(expr) in _ONLY_CALL else _kept
    return _kept_by_callee(expr.operator).union(*[of_operand(each) for each in expr.operands])


def _kept_by_callee(procedure: Expr) -> set[Variable]:
    """Like `_kept`, for an expression whose value is only called."""
    if type(procedure) is Ref:
        return set()
    if type(procedure) is Lambda:
        return set().union(*[_kept(clause.body) for clause in procedure.clauses])
    if type(procedure) is Letrec:
        return _kept_by_letrec(procedure, _kept_by_callee(procedure.body))
    return _kept(procedure)


def _kept_by_letrec(letrec: Letrec, by_body: set[Variable]) -> set[Variable]:
    """Its variables' values are only called, unless one of them is kept. Then any may be."""
    kept = by_body.union(*[_kept_by_callee(value) for _, value in letrec.bindings])
    return mentioned_in(letrec) if any(name in kept for name, _ in letrec.bindings) else kept
