"""Moves a procedure's body into a new procedure, its *worker*, which the old one then calls."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from schemeopt.base.source import Site
from schemeopt.kform.ir import Block, Call, Clause, Procedure, Var
from schemeopt.primitives.types import PROCEDURE


def renamed(variables: Sequence[Var]) -> list[Var]:
    return [Var(variable.name, variable.type, variable.hint) for variable in variables]


def extract_worker(procedure: Procedure, extra: Mapping[Var, Var]) -> Procedure:
    """Return the worker of a procedure of one clause. The caller must add it to a Fix.

        (lambda (x) body)  =>  (lambda (x2) (worker a2 x2)), where worker is (lambda (a x) body)

    `extra` maps each free variable that becomes a parameter, such as `a`, to what is passed for it.
    The procedure keeps its Clause object, so the known calls that point to that stay valid.
    """
    (clause,) = procedure.clauses
    body = Clause([*extra, *clause.params], False, clause.body, clause.result, clause.result_hint)
    variable = Var(procedure.variable.name, PROCEDURE)
    clause.params = renamed(clause.params)
    args = (*extra.values(), *clause.params)
    clause.body = Block([], Call(variable, args, Site(procedure.position, procedure.name), body))
    return Procedure(variable, [body], procedure.name, procedure.position, procedure.inner)


def redirect(call: Call, worker: Procedure) -> None:
    call.operator, call.callee = worker.variable, worker.clauses[0]
