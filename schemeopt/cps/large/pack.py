"""The `pack` pass: where very many variables are live at once, keep most of them in records.

    x1 = ...; x16 = ...; ...; f(x7)  =>  r = %environment(x1, ... x16); ...; t = %shared(r, 6); f(t)

Each call and each poll lists every live variable, so without a bound the time of the later passes
and of the C compiler grows with the square of a function's length. The records never change, so a
continuation may return to one twice. A record is itself a variable, and may be packed in its turn.

The variables whose next use is furthest away are packed first. A record keeps all of its variables
alive until the last use of any. Assumes closed functions that bind each variable once.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import replace
from typing import NamedTuple

from schemeopt.base.options import Build
from schemeopt.cps.graph import (
    continuations,
    definitions,
    dominators,
    find_loops,
    fresh,
    nodes,
    reverse_postorder,
    substitute,
    successors,
    variables_read,
)
from schemeopt.cps.ir import Continuation, End, Function, Program, Step
from schemeopt.kform.ir import Atom, Const, Op, Var
from schemeopt.primitives import lowered, types

# Packing starts above the first of these. A function that needs it is then held to the second.
_MOST_LIVE = 100
_MOST_LEFT = 32
_RECORD_SIZE = 16
# The loads here have rows of their own, so that closure/fields.py leaves them where they are.
_IN_PLACE = {row: replace(row, name=f"{row.name}-here") for row in (lowered.FREE, lowered.SHARED)}


def pack_variables(program: Program, build: Build) -> Program:
    for function in program.functions:
        order = continuations(function)
        if len(definitions(order)) > _MOST_LIVE:
            _Packer(function, order).run()
    return program


class _Packed(NamedTuple):
    """How to get a variable back, in the nodes up to the place `until`."""

    load: Op
    until: int


class _Packer:
    """A *place* counts the nodes in preorder of the dominator tree, so a subtree's are a range."""

    def __init__(self, function: Function, order: list[Continuation]) -> None:
        self.function = function
        self.parents = dominators(order, successors)
        children: dict[Continuation, list[Continuation]] = defaultdict(list)
        for block in order[1:]:
            children[self.parents[block]].append(block)
        self.preorder = reverse_postorder(function.entry, children.__getitem__)
        self.starts: dict[Continuation, int] = {}
        self.ends: dict[Continuation, int] = {}
        self.uses: dict[Var, list[int]] = defaultdict(list)
        place = 0
        for block in self.preorder:
            self.starts[block] = place
            for place, node in enumerate(nodes(block), start=place + 1):  # noqa: B020
                for variable in variables_read(node):
                    self.uses[variable].append(place)
            self.ends[block] = place
        for block in reversed(self.preorder):
            parent = self.parents[block]
            self.ends[parent] = max(self.ends[parent], self.ends[block])
        # Where the innermost loop around each block starts. Outer loops come first.
        self.loop_starts = {
            block: self.starts[header]
            for header, body in find_loops(order).items()
            for block in body
        }
        self.limit = _MOST_LIVE
        self.packed: dict[Var, _Packed] = {}
        # How many records deep the values in a variable lie.
        self.depths: Counter[Var] = Counter()

    def run(self) -> None:
        """Each block starts with the variables that its dominator left, by where they are bound."""
        left: dict[Continuation, dict[Var, int]] = {}
        fields = self.find_fields()
        for block in self.preorder:
            place = self.starts[block]
            loose = left[block] = dict(left.get(self.parents[block], {}))
            loose.update(dict.fromkeys(block.params, place))
            steps: list[Step] = []
            for node in nodes(block):
                if len(loose) > self.limit:
                    self.relieve(loose, block, place, steps)
                place += 1
                if type(node) is Op and node.target in fields:
                    assert node.target is not None
                    if len(fields) > _MOST_LIVE:
                        self.packed[node.target] = _Packed(node, self.ends[block])
                        continue
                elif type(node) is Op and node.target is not None:
                    loose[node.target] = place
                self.unpack_operands(node, place, steps)
                if not isinstance(node, End):
                    steps.append(node)
            block.steps = steps

    def find_fields(self) -> set[Var | None]:
        """The free variables are in records already, so if they are many each use loads its own."""
        loads = [step for step in self.function.entry.steps if type(step) is Op]
        return {load.target for load in loads if load.primitive in _IN_PLACE}

    def uses_ahead(self, variable: Var, place: int, block: Continuation) -> range:
        """The indexes of the variable's uses that this place dominates."""
        uses = self.uses[variable]
        return range(bisect_right(uses, place), bisect_right(uses, self.ends[block]))

    def relieve(
        self, loose: dict[Var, int], block: Continuation, place: int, steps: list[Step]
    ) -> None:
        """Forgets the variables with no use ahead, and packs others until few enough are left.

        One that is bound outside the current loop stays, since the next turn needs it anyway.
        """
        next_uses = {}
        for variable, bound in list(loose.items()):
            if not (ahead := self.uses_ahead(variable, place, block)):
                del loose[variable]
            elif bound >= self.loop_starts.get(block, 0):
                next_uses[variable] = self.uses[variable][ahead[0]]
        movable = sorted(next_uses, key=next_uses.__getitem__)
        while len(movable) > self.limit:
            self.limit = _MOST_LEFT
            # Records of one depth go together, or each would hold the one before.
            [(depth, _)] = Counter([self.depths[each] for each in movable]).most_common(1)
            members = [each for each in movable if self.depths[each] == depth][-_RECORD_SIZE:]
            movable = [each for each in movable if each not in members]
            record, site = Var("packed", types.OTHER), self.function.site
            self.depths[record] = depth + 1
            steps.append(Op(record, lowered.ENVIRONMENT, tuple(members), site))
            for index, member in enumerate(members):
                load = Op(member, lowered.SHARED, (record, Const(index)), site)
                self.packed[member] = _Packed(load, self.ends[block])
                self.uses[record] += self.uses[member]
                del loose[member]
            self.uses[record].sort()
            loose[record] = place

    def unpack_operands(self, node: Step | End, place: int, steps: list[Step]) -> None:
        loaded: dict[Atom, Atom] = {}
        for variable in variables_read(node):
            packed = self.packed.get(variable)
            if packed and place <= packed.until and variable not in loaded:
                copy = loaded[variable] = fresh(variable)
                load = Op(
                    copy, _IN_PLACE[packed.load.primitive], packed.load.args, packed.load.site
                )
                self.unpack_operands(load, place, steps)
                steps.append(load)
        if loaded:
            substitute(node, loaded)
