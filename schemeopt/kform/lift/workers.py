"""Moves a clause's body into a new procedure, which the clause then calls."""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.base.source import Site
from schemeopt.kform.ir import Block, Call, Clause, Procedure, Var
from schemeopt.primitives.types import PROCEDURE


def renamed(variables: Sequence[Var]) -> list[Var]:
    return [Var(variable.name, variable.type, variable.hint) for variable in variables]


def extract_worker(procedure: Procedure, extra: Sequence[tuple[Var, Var]] = ()) -> Procedure:
    """The procedure keeps its one clause, which calls through other variables may name.

    Each of `extra` is a free variable that becomes a first parameter, and what to pass for it.
    """
    (clause,) = procedure.clauses
    params = [*[param for param, _ in extra], *clause.params]
    body = Clause(params, False, clause.body, clause.result, clause.result_hint)
    variable = Var(procedure.variable.name, PROCEDURE)
    clause.params = renamed(clause.params)
    args = (*[arg for _, arg in extra], *clause.params)
    clause.body = Block([], Call(variable, args, Site(procedure.position, procedure.name), body))
    return Procedure(variable, [body], procedure.name, procedure.position, procedure.inner)


def redirect(call: Call, worker: Procedure) -> None:
    call.operator, call.callee = worker.variable, worker.clauses[0]
