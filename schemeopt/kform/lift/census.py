"""Where each procedure is defined and each variable used, and which procedures are closed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeVar

from schemeopt.kform.ir import (
    Abort,
    Atom,
    Block,
    Call,
    Check,
    Clause,
    End,
    Fix,
    If,
    Let,
    Op,
    Procedure,
    Program,
    Return,
    Var,
)

Item = TypeVar("Item")


class Use(NamedTuple):
    """`position` counts among the node's arguments; for a call's operator it is None."""

    node: Op | Check | Call | Return
    position: int | None
    block: Block


class Home(NamedTuple):
    fix: Fix
    block: Block


class Census:
    def __init__(self, program: Program) -> None:
        self.uses: defaultdict[Var, list[Use]] = defaultdict(list)
        self.homes: dict[Procedure, Home] = {}
        self.named: dict[Atom | None, Procedure] = {}
        self.with_clause: dict[Clause, Procedure] = {}
        self.parents: dict[Block, Block | None] = {}
        # The innermost procedure around each block and variable; None at top level.
        self.owners: dict[Block | Var, Procedure | None] = {}
        self.known_calls: list[tuple[Call, Clause, Block]] = []
        self._block(program.body, None, None)

    def _block(self, block: Block, parent: Block | None, owner: Procedure | None) -> None:
        self.parents[block], self.owners[block] = parent, owner
        for step in block.steps:
            if isinstance(step, Fix):
                self._fix(step, block, owner)
                continue
            if isinstance(step, Let):
                self._end(step.value, block, owner)
            else:
                self._use(step, step.args, block)
            if not isinstance(step, Check) and step.target:
                self.owners[step.target] = owner
        self._end(block.end, block, owner)

    def _fix(self, fix: Fix, block: Block, owner: Procedure | None) -> None:
        for procedure in fix.procedures:
            self.homes[procedure] = Home(fix, block)
            self.named[procedure.variable] = procedure
            self.owners[procedure.variable] = owner
            for clause in procedure.clauses:
                self.with_clause[clause] = procedure
                self.owners.update(dict.fromkeys(clause.params, procedure))
                self._block(clause.body, block, procedure)

    def _end(self, end: End, block: Block, owner: Procedure | None) -> None:
        if isinstance(end, If):
            for part in (end.test, end.then, end.otherwise):
                self._block(part, block, owner)
        elif isinstance(end, Return):
            self._use(end, (end.value,), block)
        elif isinstance(end, Abort):
            self._use(end.op, end.op.args, block)
        else:
            self._use(end, end.args, block)
            if isinstance(end.operator, Var):
                self.uses[end.operator].append(Use(end, None, block))
            if isinstance(end.callee, Clause):
                self.known_calls.append((end, end.callee, block))

    def _use(self, node: Op | Check | Call | Return, atoms: Iterable[Atom], block: Block) -> None:
        for position, atom in enumerate(atoms):
            if isinstance(atom, Var):
                self.uses[atom].append(Use(node, position, block))

    def capturing(self, variable: Var, use: Use) -> Iterator[Procedure]:
        """The procedures in which this use makes the variable free, from the inside out."""
        owner = self.owners[use.block]
        while owner and owner is not self.owners[variable]:
            yield owner
            owner = self.owners[owner.variable]

    def free_variables(self, procedures: Iterable[Procedure]) -> dict[Procedure, set[Var]]:
        free: dict[Procedure, set[Var]] = {procedure: set() for procedure in procedures}
        for variable, uses in self.uses.items():
            for use in uses:
                for procedure in self.capturing(variable, use):
                    if procedure in free:
                        free[procedure].add(variable)
        return free

    def value_uses(self, procedure: Procedure) -> list[Use]:
        return [use for use in self.uses.get(procedure.variable, ()) if not known_callee(use)]

    def closed(self) -> set[Procedure]:
        """Those that need nothing from outside but other closed procedures.

        To call a closed procedure takes no value, whatever variable holds it.
        """
        open_: set[Procedure] = set()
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


def reachable(roots: Iterable[Item], edges: Mapping[Item, Iterable[Item]]) -> set[Item]:
    found = set(roots)
    pending = list(found)
    while pending:
        for item in edges.get(pending.pop(), ()):
            if item not in found:
                found.add(item)
                pending.append(item)
    return found
