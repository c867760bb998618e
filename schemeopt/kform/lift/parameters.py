"""Drops the parameters that are at most handed on, of procedures whose calls are all in sight."""

from __future__ import annotations

from collections import defaultdict

from schemeopt.kform.ir import Call, Clause, Var
from schemeopt.kform.lift.census import Census, reachable


def drop_unused_parameters(census: Census) -> bool:
    clauses = [
        clause
        for procedure in census.homes
        if not census.value_uses(procedure)
        for clause in procedure.clauses
        if not clause.rest
    ]
    candidates = {param for clause in clauses for param in clause.params}
    used: set[Var] = set()
    passed: defaultdict[Var, list[Var]] = defaultdict(list)
    for param in candidates:
        for node, position, _ in census.uses.get(param, ()):
            callee = node.callee if isinstance(node, Call) else None
            receiver = None
            if isinstance(callee, Clause) and position is not None:
                receiver = callee.params[position]
            if receiver and receiver in candidates:
                passed[receiver].append(param)
            else:
                used.add(param)
    unused = candidates - reachable(used, passed)
    if not unused:
        return False
    for call, clause, _ in census.known_calls:
        pairs = zip(call.args, clause.params, strict=True)
        call.args = tuple([arg for arg, param in pairs if param not in unused])
    for clause in clauses:
        clause.params = [param for param in clause.params if param not in unused]
    return True
