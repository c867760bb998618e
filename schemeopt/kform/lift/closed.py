"""Calls a closed procedure by name, even where it arrived as a value.

    call f(x), where only `double` reaches f  =>  call double(x)

For that the procedure moves to the top of the program, with those it refers to. The value is then
often unused, so that no closure or frame holds it and the procedure no longer escapes.
"""

from __future__ import annotations

from collections import defaultdict

from schemeopt.base.remarks import Remarks
from schemeopt.kform.ir import Fix, Procedure, Program
from schemeopt.kform.lift.census import Census, reachable


def lift_closed(program: Program, census: Census, remarks: Remarks) -> bool:
    indirect = [entry for entry in census.known_calls if entry[0].operator not in census.named]
    closed = census.closed() if indirect else set()
    called = set()
    for call, clause, _ in indirect:
        if (callee := census.with_clause[clause]) in closed:
            call.operator = callee.variable
            called.add(callee)
    if not called:
        return False
    refers_to: defaultdict[Procedure, set[Procedure]] = defaultdict(set)
    for procedure in closed:
        for use in census.uses.get(procedure.variable, ()):
            for user in census.capturing(procedure.variable, use):
                refers_to[user].add(procedure)
    moved = reachable(called, refers_to)
    lifted = [procedure for procedure in census.homes if procedure in moved]
    for procedure in lifted:
        fix, block = census.homes[procedure]
        fix.procedures.remove(procedure)
        if not fix.procedures:
            block.steps.remove(fix)
        if procedure in called:
            text = f"{procedure.name or 'this lambda'} is closed, so its callers need not hold it"
            remarks.add(procedure.position, "lifted", text)
    program.body.steps.insert(0, Fix(lifted))
    return True
