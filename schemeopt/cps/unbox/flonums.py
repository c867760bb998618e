"""Keep flonums raw from the operation that makes them to the use that needs a tagged value.

    y = %fl-add(x, x); z = %fl-multiply(y, y); return z
    =>  x' = %flonum-value(x); y' = %fl-add(x', x'); z' = %fl-multiply(y', y'); return %flonum(z')

So far the fast operations name tagged variables. Here each such variable gets a *twin* that holds
it as a raw double. The invariant is that at least one of the two has the current value, and the
pass knows which. The other is made from it only when a use needs it, and then serves later uses.

Unboxing tests nothing. It is right because a raw operand is either behind its guard or proved to
be a flonum, and because a variable is raw at a join only if it is a flonum on every path there.
A loop header's choice is made before its body is seen, and each jump to a join then gets the
conversions that it lacks, so one pass is enough.
"""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.base.plain import plain
from schemeopt.cps.graph import (
    definitions,
    find_loops,
    in_order,
    nodes,
    predecessors,
    successors,
)
from schemeopt.cps.ir import Abort, Branch, Call, Continuation, Function, Jump, Return, Step
from schemeopt.cps.unbox.refine import Knowledge, Refinement
from schemeopt.kform.ir import Atom, Check, Const, Op, Var
from schemeopt.primitives import lowered
from schemeopt.primitives.types import ANY, DOUBLE, FLONUM, Type
from schemeopt.primitives.unboxed import BOX_FLONUM, COPY_DOUBLE, UNBOX_FLONUM

# The representation that each parameter of each function will have: DOUBLE, or ANY for tagged.
Signatures = dict[Function, list[Type]]
# A node that says for itself how it takes its operands. A Jump's target decides that for it.
_User = Op | Check | Branch | Call | Return | Abort


@plain
class _Forms:
    """Which form of each variable is current at one point. A variable in neither set is tagged."""

    # The twin is current.
    raw: set[Var]
    # The twin is current, and the tagged variable is not. This is a subset of `raw`.
    only_raw: set[Var]

    def copy(self) -> _Forms:
        return _Forms(set(self.raw), set(self.only_raw))

    def define(self, variable: Var, representation: Type) -> None:
        """The variable has a new value, which exists in only one form."""
        if representation == DOUBLE:
            self.raw.add(variable)
            self.only_raw.add(variable)
        else:
            self.raw.discard(variable)
            self.only_raw.discard(variable)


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
        """Loops are surveyed here, before any variable has been replaced by its twin."""
        self.function = function
        self.refinement = refinement
        self.signatures = signatures
        self.order = refinement.order
        self.sources = predecessors(self.order, successors)
        self.twins: dict[Var, Var] = {}
        self.on_exit: dict[Continuation, _Forms] = {}
        self.loops = find_loops(self.order)
        self.assigned_in = {header: definitions(body) for header, body in self.loops.items()}
        self.used_raw = {
            atom
            for block in self.order
            for node in nodes(block)
            if isinstance(node, _User)
            for atom in self.raw_operands(node)
        }

    def raw_operands(self, node: _User) -> Sequence[Atom]:
        """The operands that the node would take raw. A copy takes whichever form there is."""
        if type(node) is Op and node.primitive is lowered.COPY:
            return node.args
        wanted = _wanted_types(node, self.function, self.signatures)
        return [arg for arg, type_ in zip(node.args, wanted, strict=True) if type_ == DOUBLE]

    def twin(self, variable: Var) -> Var:
        if variable not in self.twins:
            self.twins[variable] = Var(variable.name, DOUBLE)
        return self.twins[variable]

    def run(self) -> None:
        """Rewrite each continuation in turn, then make every jump fit what its target expects."""
        at_joins: dict[Continuation, _Forms] = {}
        for block in self.order:
            sources = self.sources[block]
            if sources and type(sources[0].end) is Jump:
                at_joins[block] = self.agree(block)
                state = at_joins[block].copy()
            else:
                state = self.on_exit[sources[0]].copy() if sources else _Forms(set(), set())
                for param, type_ in zip(block.params, self.received(block), strict=True):
                    state.define(param, type_)
            block.params = [self.twin(p) if p in state.only_raw else p for p in block.params]
            self.rewrite(block, state)
            self.on_exit[block] = state
        for join, wanted in at_joins.items():
            for source in self.sources[join]:
                self.conform(source, join, wanted)

    def received(self, block: Continuation) -> Sequence[Type]:
        """The representations of the parameters of a continuation that no jump reaches."""
        if block is self.function.entry:
            return self.signatures[self.function]
        end = self.sources[block][0].end
        if type(end) is Call and type(end.callee) is Function:
            return end.callee.results
        return [ANY] * len(block.params)

    def agree(self, join: Continuation) -> _Forms:
        """Choose the forms of the variables at the target of jumps.

        Unboxing is cheap and boxing may allocate, so a variable that is sure to be a flonum is raw
        if any forward path has it raw. At a loop header it is also raw if the function uses it raw
        anywhere, so that it is unboxed before the loop. Its tagged form stays current too, if every
        forward path has that and the loop does not assign it.
        """
        known = self.refinement.on_entry.get(join, Knowledge({}))
        live = self.refinement.live_in[join]
        arrived = [source for source in self.sources[join] if source in self.on_exit]
        better_raw = live & set().union(*[self.on_exit[source].raw for source in arrived])
        lacking_tagged = set().union(*[self.on_exit[source].only_raw for source in arrived])
        if join in self.loops:
            better_raw |= live & self.used_raw
            lacking_tagged |= self.assigned_in[join]
        raw = {variable for variable in better_raw if known.type_of(variable) == FLONUM}
        forms = _Forms(raw, only_raw=raw & lacking_tagged)
        for index, param in enumerate(join.params):
            is_raw = known.type_of(param) == FLONUM and self.is_better_raw(join, index, arrived)
            forms.define(param, DOUBLE if is_raw else ANY)
        return forms

    def is_better_raw(self, join: Continuation, index: int, arrived: list[Continuation]) -> bool:
        """A parameter has one form: raw if that spares a jump from boxing, or a loop unboxing."""
        if join in self.loops and join.params[index] in self.used_raw:
            return True
        return any(
            type(source.end) is Jump and source.end.args[index] in self.on_exit[source].only_raw
            for source in arrived
        )

    def conform(self, source: Continuation, join: Continuation, wanted: _Forms) -> None:
        """Before a jump, make each form that the join expects and that this path lacks."""
        state, jump = self.on_exit[source], source.end
        assert type(jump) is Jump
        live = self.refinement.live_in[join]
        for variable in in_order(live & wanted.raw):
            self.as_raw(variable, state, source.steps)
        for variable in in_order((live & state.only_raw) - wanted.only_raw):
            self.as_tagged(variable, state, source.steps)
        jump.args = self.convert(
            jump.args, [each.type for each in join.params], state, source.steps
        )

    def rewrite(self, block: Continuation, state: _Forms) -> None:
        """Give each node its operands in the form it takes, and put each raw result in a twin."""
        steps: list[Step] = []
        for step in block.steps:
            if type(step) is Op and step.primitive is lowered.COPY and step.args[0] in state.raw:
                step.primitive = COPY_DOUBLE
            assert isinstance(step, (Op, Check))
            self.convert_operands(step, state, steps)
            if type(step) is Op and step.target is not None and step.target.type != DOUBLE:
                state.define(step.target, step.primitive.result)
                if step.primitive.result == DOUBLE:
                    step.target = self.twin(step.target)
            steps.append(step)
        if not isinstance(block.end, Jump):
            self.convert_operands(block.end, state, steps)
        block.steps = steps

    def convert_operands(self, node: _User, state: _Forms, steps: list[Step]) -> None:
        wanted = _wanted_types(node, self.function, self.signatures)
        node.args = self.convert(node.args, wanted, state, steps)
        if type(node) is Call and node.operator is not None:
            self.as_tagged(node.operator, state, steps)

    def convert(
        self, atoms: Sequence[Atom], wanted: Sequence[Type], state: _Forms, steps: list[Step]
    ) -> tuple[Atom, ...]:
        """The atoms in the wanted representations. Any conversions are added to `steps`."""
        converted = []
        for atom, type_ in zip(atoms, wanted, strict=True):
            if type_ == DOUBLE:
                converted.append(self.as_raw(atom, state, steps))
            else:
                converted.append(self.as_tagged(atom, state, steps))
        return tuple(converted)

    def as_tagged(self, atom: Atom, state: _Forms, steps: list[Step]) -> Atom:
        if type(atom) is Var and atom in state.only_raw:
            state.only_raw.remove(atom)
            steps.append(Op(atom, BOX_FLONUM, (self.twin(atom),), self.function.site))
        return atom

    def as_raw(self, atom: Atom, state: _Forms, steps: list[Step]) -> Atom:
        if type(atom) is not Var:
            # A flonum constant serves as either form. Any other is in code that inference found
            # unreachable, so any double will do.
            return atom if type(atom) is Const and isinstance(atom.value, float) else Const(0.0)
        if atom.type == DOUBLE:
            return atom
        if atom not in state.raw:
            state.raw.add(atom)
            steps.append(Op(self.twin(atom), UNBOX_FLONUM, (atom,), self.function.site))
        return self.twin(atom)
