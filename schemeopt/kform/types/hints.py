"""Hints for the numbers of which the flow has no evidence, such as those that `read` returns.

Numbers that meet in arithmetic or in a call form a group, and the group's uses vote. A group of
flonums gives its hint to the flow, which carries it on.
"""

from __future__ import annotations

from collections import Counter

from schemeopt.kform.ir import Atom, Const, Op, Var
from schemeopt.kform.types import values
from schemeopt.kform.types.arithmetic import ARITHMETIC
from schemeopt.kform.types.conditions import OPPOSITE, SIGN_TESTS
from schemeopt.kform.types.flow import Flow
from schemeopt.kform.types.graph import Node
from schemeopt.kform.types.numeric import integer_of
from schemeopt.primitives import types
from schemeopt.primitives.types import FIXNUM, FLONUM, NUMBER, Type

_ADDING = frozenset(("+", "-", "min", "max", "abs", "%negate", *OPPOSITE))
_SCALING = frozenset(("*", "square", "/"))
_OF_FLONUMS = frozenset(("sqrt", "exp", "log", "sin", "cos", "tan", "asin", "acos", "atan"))
_OF_INTEGERS = frozenset(("quotient", "remainder", "modulo", "even?", "odd?", "gcd", "inexact"))
_TAKING_NUMBERS = ARITHMETIC | _OF_INTEGERS | {*OPPOSITE, *SIGN_TESTS}

# Integers are often scaled by flonums, while a flonum is never an index.
_FLONUM_VOTE, _FIXNUM_VOTE, _VETO = 1, -2, -1000


class Hints:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._leaders: dict[Node, Node] = {}
        self._votes: Counter[Node] = Counter()
        self._operands: set[Atom] = set()
        self._poll()
        totals: Counter[Node] = Counter()
        for node, votes in self._votes.items():
            totals[self._leader(node)] += votes
        for node in self._leaders:
            if totals[self._leader(node)] > 0:
                flow.graph.include(node, FLONUM)
        flow.graph.solve()

    def of(self, node: Node, type_: Type, variable: Var | None = None) -> Type:
        """Other kinds than numbers are left out for an operand of arithmetic."""
        hint = node.value & NUMBER & type_
        if node.value & values.OTHER_HINT and variable not in self._operands:
            hint |= type_ & ~NUMBER
        return hint or type_ & FIXNUM or type_ & FLONUM or type_

    def _evidence(self, atom: Atom) -> Type:
        if isinstance(atom, Const):
            return types.type_of(atom.value) & NUMBER
        return self._flow.nodes[atom].value & NUMBER if isinstance(atom, Var) else 0

    def _leader(self, node: Node) -> Node:
        leaders = self._leaders
        leaders.setdefault(node, node)
        while leaders[node] is not node:
            leaders[node] = leaders[leaders[node]]
            node = leaders[node]
        return node

    def _meet(self, atoms: list[Atom], vote: int) -> None:
        nodes = [
            self._flow.nodes[atom]
            for atom in atoms
            if isinstance(atom, Var) and not self._evidence(atom)
        ]
        if nodes:
            self._votes[nodes[0]] += vote
        for node in nodes:
            self._leaders[self._leader(node)] = self._leader(nodes[0])

    def _poll(self) -> None:
        for op in self._flow.operations:
            if op.primitive.name in _TAKING_NUMBERS:
                self._operands.update(op.args)
                self._poll_operation(op)
        for check in self._flow.failures:
            if check.predicate.tests == FIXNUM:
                self._meet([check.args[0]], _VETO)
        for call, clause in self._flow.calls:
            for arg, param in zip(call.args, clause.params, strict=False):
                if param in self._operands:
                    self._meet([arg, param], _FLONUM_VOTE * (self._evidence(param) == FLONUM))

    def _poll_operation(self, op: Op) -> None:
        name, atoms = op.primitive.name, list(op.args)
        if name in _OF_FLONUMS or name in _OF_INTEGERS:
            self._meet(atoms, _FLONUM_VOTE if name in _OF_FLONUMS else _VETO)
        elif name in _ADDING or name in _SCALING:
            # Zero is written 0 even among flonums.
            beside = {self._evidence(arg) for arg in atoms if integer_of(arg) != 0}
            vote = _FLONUM_VOTE * (FLONUM in beside)
            vote += _FIXNUM_VOTE * (FIXNUM in beside and name in _ADDING)
            if op.target and op.primitive.result & NUMBER and name != "/":
                atoms.append(op.target)
            self._meet(atoms, vote)
