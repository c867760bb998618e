"""Keep flonums raw from the operation that makes them to the use that needs a tagged value.

Each flonum variable gets a raw twin. Either may be out of date, and is converted from the other
only when it is needed. At a join, a variable that is sure to be a flonum stays raw.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from schemeopt.cps.graph import (
    definitions,
    find_loops,
    in_order,
    nodes,
    predecessors,
    successors,
)
from schemeopt.cps.ir import Abort, Branch, Call, Continuation, Function, Jump, Return, Step
from schemeopt.cps.unbox.refine import Refinement, type_in
from schemeopt.kform.ir import Atom, Check, Const, Op, Var
from schemeopt.primitives import lowered
from schemeopt.primitives.types import ANY, DOUBLE, FLONUM, Type
from schemeopt.primitives.unboxed import BOX_FLONUM, COPY_DOUBLE, UNBOX_FLONUM

# The representations that each function's parameters will have.
Signatures = dict[Function, list[Type]]
_User = Op | Check | Branch | Call | Return | Abort


class _Currency(NamedTuple):
    """The variables whose twin is up to date, and those of them whose tagged self is not."""

    raw: set[Var]
    only_raw: set[Var]

    def copy(self) -> _Currency:
        return _Currency(set(self.raw), set(self.only_raw))

    def define(self, variable: Var, is_raw: bool) -> None:
        for variables in self:
            (variables.add if is_raw else variables.discard)(variable)


def unbox_flonums(function: Function, refinement: Refinement, signatures: Signatures) -> None:
    """The function's edges must be split."""
    _Unboxer(function, refinement, signatures).run()


def _wanted_types(node: _User, function: Function, signatures: Signatures) -> Sequence[Type]:
    """The representation in which a node takes each operand."""
    if isinstance(node, Return):
        return function.results
    if isinstance(node, Call):
        return signatures[node.callee] if type(node.callee) is Function else [ANY] * len(node.args)
    row = node.primitive if isinstance(node, (Op, Abort)) else node.predicate
    return [row.param_type(index) for index in range(len(node.args))]


class _Unboxer:
    def __init__(self, function: Function, refinement: Refinement, signatures: Signatures) -> None:
        self.function = function
        self.refinement = refinement
        self.signatures = signatures
        self.order = refinement.order
        self.sources = predecessors(self.order, successors)
        self.loops = find_loops(self.order)
        self.twins: dict[Var, Var] = {}
        self.on_entry: dict[Continuation, _Currency] = {}
        self.on_exit: dict[Continuation, _Currency] = {}
        self.changing = {header: definitions(body) for header, body in self.loops.items()}
        self.computed = {
            atom
            for block in self.order
            for node in nodes(block)
            if isinstance(node, _User)
            for atom in self.raw_atoms(node)
        }

    def raw_atoms(self, node: _User) -> list[Atom]:
        wanted = _wanted_types(node, self.function, self.signatures)
        atoms = [arg for arg, type_ in zip(node.args, wanted, strict=True) if type_ == DOUBLE]
        if type(node) is Op and node.primitive is lowered.COPY:
            atoms += node.args
        return atoms

    def twin(self, variable: Var) -> Var:
        if variable not in self.twins:
            self.twins[variable] = Var(variable.name, DOUBLE)
        return self.twins[variable]

    def run(self) -> None:
        for block in self.order:
            sources = self.sources[block]
            if sources and type(sources[0].end) is Jump:
                state = self.agree(block)
                self.on_entry[block] = state.copy()
            else:
                state = self.on_exit[sources[0]].copy() if sources else _Currency(set(), set())
                for param, type_ in zip(block.params, self.received(block), strict=True):
                    state.define(param, type_ == DOUBLE)
            block.params = [self.twin(p) if p in state.only_raw else p for p in block.params]
            self.rewrite(block, state)
            self.on_exit[block] = state
        for block, wanted in self.on_entry.items():
            for source in self.sources[block]:
                self.conform(source, block, wanted)

    def received(self, block: Continuation) -> Sequence[Type]:
        if block is self.function.entry:
            return self.signatures[self.function]
        end = self.sources[block][0].end
        if type(end) is Call and type(end.callee) is Function:
            return end.callee.results
        return [ANY] * len(block.params)

    def agree(self, join: Continuation) -> _Currency:
        arrived = [source for source in self.sources[join] if source in self.on_exit]
        states = [self.on_exit[source] for source in arrived]
        known = self.refinement.on_entry.get(join, {})
        live = self.refinement.live_in[join]
        candidates = live.intersection(set().union(*[state.raw for state in states]))
        if join in self.loops:
            candidates |= live & self.computed
        raw = {variable for variable in candidates if type_in(known, variable) == FLONUM}
        stale = set().union(*[state.only_raw for state in states], self.changing.get(join, ()))
        agreed = _Currency(raw, raw & stale)
        for index, param in enumerate(join.params):
            arrives_raw = any(
                type(source.end) is Jump and source.end.args[index] in state.only_raw
                for source, state in zip(arrived, states, strict=True)
            )
            is_wanted = arrives_raw or (join in self.loops and param in self.computed)
            agreed.define(param, is_wanted and type_in(known, param) == FLONUM)
        return agreed

    def conform(self, source: Continuation, join: Continuation, wanted: _Currency) -> None:
        state, jump = self.on_exit[source], source.end
        assert type(jump) is Jump
        live = self.refinement.live_in[join]
        for variable in in_order(live & wanted.raw):
            self.operand(variable, DOUBLE, state, source.steps)
        for variable in in_order(live & state.only_raw - wanted.only_raw):
            self.operand(variable, ANY, state, source.steps)
        pairs = zip(jump.args, join.params, strict=True)
        jump.args = tuple(
            [self.operand(arg, param.type, state, source.steps) for arg, param in pairs]
        )

    def operand(self, atom: Atom, wanted: Type, state: _Currency, steps: list[Step]) -> Atom:
        site = self.function.site
        if wanted != DOUBLE:
            if type(atom) is Var and atom in state.only_raw:
                state.only_raw.remove(atom)
                steps.append(Op(atom, BOX_FLONUM, (self.twin(atom),), site))
            return atom
        if type(atom) is not Var:
            # Anything but a flonum is in code that inference found unreachable.
            return atom if type(atom) is Const and isinstance(atom.value, float) else Const(0.0)
        if atom.type == DOUBLE:
            return atom
        if atom not in state.raw:
            state.raw.add(atom)
            steps.append(Op(self.twin(atom), UNBOX_FLONUM, (atom,), site))
        return self.twin(atom)

    def rewrite(self, block: Continuation, state: _Currency) -> None:
        steps: list[Step] = []
        for step in block.steps:
            if type(step) is Op and step.primitive is lowered.COPY and step.args[0] in state.raw:
                step.primitive = COPY_DOUBLE
            assert isinstance(step, (Op, Check))
            self.convert_operands(step, state, steps)
            if type(step) is Op and step.target is not None and step.target.type != DOUBLE:
                is_raw = step.primitive.result == DOUBLE
                state.define(step.target, is_raw)
                step.target = self.twin(step.target) if is_raw else step.target
            steps.append(step)
        if not isinstance(block.end, Jump):
            self.convert_operands(block.end, state, steps)
        block.steps = steps

    def convert_operands(self, node: _User, state: _Currency, steps: list[Step]) -> None:
        pairs = zip(node.args, _wanted_types(node, self.function, self.signatures), strict=True)
        node.args = tuple([self.operand(arg, type_, state, steps) for arg, type_ in pairs])
        if type(node) is Call and node.operator is not None:
            self.operand(node.operator, ANY, state, steps)
