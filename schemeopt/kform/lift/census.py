"""Where each procedure is defined and each variable used, and which procedures are closed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from schemeopt.base.graphs import reachable
from schemeopt.kform.ir import Atom, Block, Call, Clause, Fix, Procedure, Program, Var
from schemeopt.kform.walk import Fold, Reader
from schemeopt.primitives.row import Flag


class Use(NamedTuple):
    """One occurrence of a variable as an operand, and the innermost block around it."""

    node: Reader
    # The index among the node's arguments; None for a call's operator.
    position: int | None
    block: Block


class Home(NamedTuple):
    """The Fix that defines a procedure, and the block of which that is a step."""

    fix: Fix
    block: Block


class KnownCall(NamedTuple):
    call: Call
    callee: Clause
    block: Block


class Census(Fold):
    """Tables that describe the program as it was when the census was taken."""

    def __init__(self, program: Program) -> None:
        """The program's body has no parent, so it is entered here and not by `visit_block`."""
        self.uses: defaultdict[Var, list[Use]] = defaultdict(list)
        self.known_calls: list[KnownCall] = []
        self.homes: dict[Procedure, Home] = {}
        # Each procedure by its own variable, and by each of its clauses.
        self.named: dict[Atom | None, Procedure] = {}
        self.with_clause: dict[Clause, Procedure] = {}
        # The block around each block; None for the program's body.
        self.parents: dict[Block, Block | None] = {program.body: None}
        # The innermost procedure around each block and each variable's binding; None at top level.
        self.owners: dict[Block | Var, Procedure | None] = {program.body: None}
        # Does the program capture continuations? Only then can a call return twice.
        self.captures = False

        # Where the visit is.
        self._block = program.body
        self._owner: Procedure | None = None
        super().visit_block(program.body)

    def visit_block(self, block: Block) -> None:
        parent = self._block
        self.parents[block], self.owners[block] = parent, self._owner
        self._block = block
        super().visit_block(block)
        self._block = parent

    def visit_fix(self, fix: Fix) -> None:
        owner = self._owner
        for procedure in fix.procedures:
            self.bind(procedure.variable)
            self.homes[procedure] = Home(fix, self._block)
            self.named[procedure.variable] = procedure
            self.with_clause.update(dict.fromkeys(procedure.clauses, procedure))
            self._owner = procedure
            self.visit_procedure(procedure)
            self._owner = owner

    def visit_call(self, call: Call) -> None:
        self.use(call, call.args)
        if isinstance(call.operator, Var):
            self.uses[call.operator].append(Use(call, None, self._block))
        if isinstance(call.callee, Clause):
            self.known_calls.append(KnownCall(call, call.callee, self._block))
        elif call.callee and call.callee.has(Flag.CAPTURES):
            self.captures = True

    def bind(self, variable: Var) -> None:
        self.owners[variable] = self._owner

    def use(self, node: Reader, atoms: tuple[Atom, ...]) -> None:
        for position, atom in enumerate(atoms):
            if isinstance(atom, Var):
                self.uses[atom].append(Use(node, position, self._block))

    def capturing(self, variable: Var, use: Use) -> Iterator[Procedure]:
        """The procedures in which this use makes the variable free, from the inside out."""
        owner = self.owners[use.block]
        while owner and owner is not self.owners[variable]:
            yield owner
            owner = self.owners[owner.variable]

    def free_variables(self, procedures: Iterable[Procedure]) -> dict[Procedure, set[Var]]:
        """The free variables of each of `procedures`. Those of a recursive one include its name."""
        free: dict[Procedure, set[Var]] = {procedure: set() for procedure in procedures}
        for variable, uses in self.uses.items():
            for use in uses:
                for procedure in self.capturing(variable, use):
                    if procedure in free:
                        free[procedure].add(variable)
        return free

    def value_uses(self, procedure: Procedure) -> list[Use]:
        """The uses of its variable other than as the operator of a known call."""
        return [use for use in self.uses.get(procedure.variable, ()) if not known_callee(use)]

    def closed(self) -> set[Procedure]:
        """The *closed* procedures: those that need no value from the scope around them.

        Each free variable of a closed procedure is either the name of a closed procedure, or is
        used only to make known calls of one, which can be made by name instead. Every other
        procedure is *open*. Openness spreads from each procedure to those that need it, so a
        recursive group that needs nothing else is closed.
        """
        open_: set[Procedure] = set()
        # For each procedure, those that are open if it is.
        dependents: defaultdict[Procedure, list[Procedure]] = defaultdict(list)
        for variable, uses in self.uses.items():
            for use in uses:
                if self.owners[use.block] is self.owners[variable]:
                    continue
                callee = known_callee(use)
                needed = self.with_clause[callee] if callee else self.named.get(variable)
                if needed:
                    dependents[needed] += self.capturing(variable, use)
                else:
                    open_.update(self.capturing(variable, use))
        return self.homes.keys() - reachable(open_, dependents)


def known_callee(use: Use) -> Clause | None:
    """The clause called, if the use is as the operator of a known call."""
    if use.position is None and isinstance(use.node, Call) and isinstance(use.node.callee, Clause):
        return use.node.callee
    return None


def receiving_parameter(use: Use) -> Var | None:
    """The parameter that gets the value, if the use is as an argument of a known call."""
    node, position, _ = use
    if position is not None and isinstance(node, Call) and isinstance(node.callee, Clause):
        return node.callee.params[position]
    return None
