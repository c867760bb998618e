"""Free variables, with the first and the last stage at which each is used.

A function's stage is its depth of nesting: deeper functions run later.
"""

from __future__ import annotations

from typing import NamedTuple

from schemeopt.cps.graph import continuations, definitions, nodes, variables_read
from schemeopt.cps.ir import Fix, Procedure
from schemeopt.kform.ir import Var


class Lifetime(NamedTuple):
    first: int
    last: int


class FreeVariables(NamedTuple):
    stage: int
    uses: dict[Var, Lifetime]
    children: list[Procedure]


def find_free_variables(main: Procedure) -> dict[Procedure, FreeVariables]:
    found: dict[Procedure, FreeVariables] = {}

    def visit(procedure: Procedure, stage: int) -> dict[Var, Lifetime]:
        order = [block for function in procedure.functions for block in continuations(function)]
        bound = definitions(order)
        children: list[Procedure] = []
        read: set[Var] = set()
        for block in order:
            for node in nodes(block):
                read.update(variables_read(node))
                if type(node) is Fix:
                    children += node.procedures
        bound.update([child.variable for child in children])
        uses = dict.fromkeys(read - bound, Lifetime(stage, stage))
        for child in children:
            for variable, inner in visit(child, stage + 1).items():
                if variable not in bound:
                    first, last = uses.get(variable, inner)
                    uses[variable] = Lifetime(min(first, inner.first), max(last, inner.last))
        found[procedure] = FreeVariables(stage, uses, children)
        return uses

    visit(main, 0)
    return found
