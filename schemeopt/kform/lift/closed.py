"""Calls a closed procedure by name, even where it arrived as a value.

    (define (each f n) ... (f n) ...)  (each (lambda (x) (write x)) 9)
 => (define (g x) (write x))  (define (each f n) ... (g n) ...)  (each g 9)

Type inference has shown that only one lambda reaches the call. That lambda is closed (see
`Census.closed`), so all its closures behave alike, and it does not matter which one is called.
The value is then often unused, so that no closure or frame holds it and it does not escape.

To be in scope at the call, the procedure moves to the top of the program, along with the closed
procedures that it refers to. Making a procedure has no effect, so nothing changes its order. The
lambda is then evaluated only once; R7RS allows procedures that behave alike to be `eqv?`.
"""

from __future__ import annotations

from collections import defaultdict

from schemeopt.base.graphs import reachable
from schemeopt.base.remarks import Remarks
from schemeopt.kform.ir import Fix, Procedure, Program
from schemeopt.kform.lift.census import Census


def lift_closed(program: Program, census: Census, remarks: Remarks) -> bool:
    """Rewrite every known call of a closed procedure through another variable than its own."""
    indirect = [known for known in census.known_calls if known.call.operator not in census.named]
    closed = census.closed() if indirect else set()
    called = set()
    for call, clause, _ in indirect:
        if (callee := census.with_clause[clause]) in closed:
            call.operator = callee.variable
            called.add(callee)
    if not called:
        return False

    moved = reachable(called, _references_to(closed, census))
    # In the program's order, so that the same source always gives the same C.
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


def _references_to(closed: set[Procedure], census: Census) -> dict[Procedure, set[Procedure]]:
    """For each procedure, the closed procedures whose names are free in it."""
    references: defaultdict[Procedure, set[Procedure]] = defaultdict(set)
    for procedure in closed:
        for use in census.uses.get(procedure.variable, ()):
            for user in census.capturing(procedure.variable, use):
                references[user].add(procedure)
    return references
