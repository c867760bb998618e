"""Hints for the numbers of which the flow has no evidence, such as those that `read` returns.

    (define (f x) (* x 0.5))      x is probably a flonum, as it meets one
    (f (read))

Such variables form a group when they meet in arithmetic or in a call. Each use of a member is a
vote for or against flonums. If the votes for them win, the group's nodes get the flonum hint, and
the graph carries it on to whatever is computed from them. A number that is still without a hint is
taken for a fixnum.

A hint may be wrong. It only chooses the kinds for which the `numbers` pass makes a fast version of
some arithmetic, and that version tests its guess. No node gains a value here, so no type changes.
"""

from __future__ import annotations

from collections import Counter

from schemeopt.kform.ir import Atom, Const, Op, Var
from schemeopt.kform.types import values
from schemeopt.kform.types.arithmetic import integer_of
from schemeopt.kform.types.flow import Flow
from schemeopt.kform.types.graph import Node
from schemeopt.primitives import types
from schemeopt.primitives.kinds import Operands
from schemeopt.primitives.types import FIXNUM, FLONUM, NOTHING, NUMBER, Type

# Integers are often multiplied by flonums, so a flonum operand is the weakest evidence. A use that
# is meant for integers, such as an index, outweighs all others.
_FLONUM_VOTE, _FIXNUM_VOTE, _VETO = 1, -2, -1000


class Hints:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        # The groups, as a union-find forest: each node's parent. A group's leader is its own.
        self._parents: dict[Node, Node] = {}
        self._votes: Counter[Node] = Counter()
        # Every atom that is an operand of arithmetic or of a test on numbers.
        self._operands: set[Atom] = set()
        self._collect_votes()
        self._hint_flonums()

    def of(self, node: Node, type_: Type, variable: Var | None = None) -> Type:
        """The kinds, among those of `type_`, that a variable or result probably has.

        An operand of arithmetic is taken to be a number, even if other values reach it too.
        """
        hint = values.number_hint(node.value) & type_
        if node.value & values.OTHER_HINT and variable not in self._operands:
            hint |= type_ & ~NUMBER
        return hint or type_ & FIXNUM or type_ & FLONUM or type_

    def _collect_votes(self) -> None:
        for op in self._flow.operations:
            row = op.primitive
            if row.kinds or row.operands or row.sign:
                self._operands.update(op.args)
                self._vote_on_operation(op)
        for check in self._flow.failures:
            if check.predicate.tests == FIXNUM:
                self._meet([check.args[0]], _VETO)
        for call, clause in self._flow.calls:
            for arg, param in zip(call.args, clause.params, strict=False):
                if param in self._operands:
                    self._meet([arg, param], _FLONUM_VOTE if self._evidence(param) == FLONUM else 0)

    def _vote_on_operation(self, op: Op) -> None:
        """Groups the operands, with the result if it is of their kind, and votes on them."""
        usual, atoms = op.primitive.operands, list(op.args)
        if usual is Operands.FLONUMS:
            self._meet(atoms, _FLONUM_VOTE)
        elif usual is Operands.INTEGERS:
            self._meet(atoms, _VETO)
        elif usual is not None:
            # The constant 0 is no evidence, since programs write it even among flonums.
            beside = {self._evidence(arg) for arg in atoms if integer_of(arg) != 0}
            vote = _FLONUM_VOTE if FLONUM in beside else 0
            if FIXNUM in beside and usual is Operands.ALIKE:
                vote += _FIXNUM_VOTE
            if op.target and op.primitive.result & NUMBER and usual is not Operands.DIVIDED:
                atoms.append(op.target)
            self._meet(atoms, vote)

    def _hint_flonums(self) -> None:
        totals: Counter[Node] = Counter()
        for node, votes in self._votes.items():
            totals[self._leader(node)] += votes
        for node in self._parents:
            if totals[self._leader(node)] > 0:
                self._flow.graph.include(node, values.hint_for(FLONUM))
        self._flow.solve()

    def _evidence(self, atom: Atom) -> Type:
        """The kinds of number that the flow already expects of the atom."""
        if isinstance(atom, Var):
            return values.number_hint(self._flow.nodes[atom].value)
        return types.type_of(atom.value) & NUMBER if isinstance(atom, Const) else NOTHING

    def _meet(self, atoms: list[Atom], vote: int) -> None:
        """Puts the variables that have no evidence in one group, and gives that group the vote."""
        nodes = [
            self._flow.nodes[atom]
            for atom in atoms
            if isinstance(atom, Var) and not self._evidence(atom)
        ]
        if nodes:
            self._votes[nodes[0]] += vote
        for node in nodes:
            self._parents[self._leader(node)] = self._leader(nodes[0])

    def _leader(self, node: Node) -> Node:
        parents = self._parents
        parents.setdefault(node, node)
        while parents[node] is not node:
            parents[node] = parents[parents[node]]
            node = parents[node]
        return node
