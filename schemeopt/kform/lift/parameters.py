"""Drops the parameters that are at most handed on to other such parameters.

    (define (each f n) ... (g n) (each f (- n 1)))  =>  (define (each n) ... (g n) (each (- n 1)))

Only a procedure that is never used as a value loses parameters, so all its calls are known and are
changed to match. Arguments are atoms, so dropping one drops no effect. If the operation that made
it is harmless, `sweep` removes that. A value can only become garbage sooner.

The specializer does the same earlier, but type inference and closed.py leave further ones unused.
"""

from __future__ import annotations

from collections import defaultdict

from schemeopt.base.graphs import reachable
from schemeopt.kform.ir import Var
from schemeopt.kform.lift.census import Census, receiving_parameter


def drop_unused_parameters(census: Census) -> bool:
    """Remove them from the clauses of fixed arity, and their arguments from the calls."""
    clauses = [
        clause
        for procedure in census.homes
        if not census.value_uses(procedure)
        for clause in procedure.clauses
        if not clause.rest
    ]
    unused = _unused({param for clause in clauses for param in clause.params}, census)
    if not unused:
        return False
    for call, clause, _ in census.known_calls:
        pairs = zip(call.args, clause.params, strict=True)
        call.args = tuple([arg for arg, param in pairs if param not in unused])
    for clause in clauses:
        clause.params = [param for param in clause.params if param not in unused]
    return True


def _unused(candidates: set[Var], census: Census) -> set[Var]:
    """The candidates whose values are only ever passed to candidates that are unused too.

    Any other use makes a candidate used, and that spreads back to those that are passed to it.
    """
    used: set[Var] = set()
    sources: defaultdict[Var, list[Var]] = defaultdict(list)
    for param in candidates:
        for use in census.uses.get(param, ()):
            receiver = receiving_parameter(use)
            if receiver and receiver in candidates:
                sources[receiver].append(param)
            else:
                used.add(param)
    return candidates - reachable(used, sources)
