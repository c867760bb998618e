"""Find each procedure's free variables, and the stages at which they are used.

A procedure's *stage* is its depth of nesting. A closure must exist before the closures inside it
can be made, so stages estimate the order in which things happen:

    (lambda () (f a) (lambda () (g b)))     ; `a` is dead once the inner closure exists; `b` is not

The sets of free variables are exact. The stages only guide the choice of records in layout.py.
"""

from __future__ import annotations

from typing import NamedTuple

from schemeopt.cps.graph import continuations, definitions, nodes, variables_read
from schemeopt.cps.ir import Fix, Procedure
from schemeopt.kform.ir import Var


class Lifetime(NamedTuple):
    """The earliest and the latest stage at which a procedure, or one inside it, reads a variable.

    The layout consults only `last`.
    """

    first: int
    last: int


class FreeVariables(NamedTuple):
    stage: int
    # These include the variables of the procedures that it names, and its own if it is recursive.
    uses: dict[Var, Lifetime]
    # The procedures defined directly inside it.
    children: list[Procedure]


def find_free_variables(main: Procedure) -> dict[Procedure, FreeVariables]:
    found: dict[Procedure, FreeVariables] = {}
    _visit(main, 0, found)
    return found


def _visit(procedure: Procedure, stage: int, found: dict[Procedure, FreeVariables]) -> None:
    """A variable is free if the procedure or a child uses it, and the procedure doesn't bind it."""
    order = [block for function in procedure.functions for block in continuations(function)]
    children: list[Procedure] = []
    read: set[Var] = set()
    for block in order:
        for node in nodes(block):
            read.update(variables_read(node))
            if type(node) is Fix:
                children += node.procedures
    bound = definitions(order).union([child.variable for child in children])
    uses = dict.fromkeys(read - bound, Lifetime(stage, stage))
    for child in children:
        _visit(child, stage + 1, found)
        for variable, inner in found[child].uses.items():
            if variable not in bound:
                first, last = uses.get(variable, inner)
                uses[variable] = Lifetime(min(first, inner.first), max(last, inner.last))
    found[procedure] = FreeVariables(stage, uses, children)
